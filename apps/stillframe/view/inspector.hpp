#pragma once

#include "dialog.hpp"
#include "document.hpp"
#include "easing_editor.hpp"

#include <array>

namespace view {

/// The parameter's setting if it has one that applies, or else its default.
std::array<double, 4> value_of(const stillframe::Preset& preset, const stillframe::Parameter& parameter);

bool is_picture_name(const Path& path);
/// Asks for a picture's file, starting from `current`.
void ask_for_picture(Dialog& dialog, const Path& current, std::function<void(const Path&)> on_answer);

/// Widgets for every field of the preset.
class Inspector {
public:
    Inspector(Document& document, Dialog& dialog) : document_(document), dialog_(dialog) {}

    /// `time` is the preview's.
    void lay_out(double time);

private:
    void lay_out_parameters();
    void lay_out_texture(const std::string& name, std::string_view about);
    void lay_out_end(const char* label, stillframe::End& end, Path& picture);
    void lay_out_picture();
    void lay_out_game();

    Document& document_;
    Dialog& dialog_;
    EasingEditor easing_;
};

} // namespace view
