#pragma once

#include "gif_export.hpp"
#include "inspector.hpp"
#include "transport.hpp"
#include "widgets.hpp"

#include <memory>

namespace view {

/// A rectangle of the window, in ImGui's points.
struct Area {
    ImVec2 corner;
    ImVec2 size;
};

/// The window's panels, and what their buttons and keys do.
class Editor {
public:
    explicit Editor(Stage& stage) : stage_(stage) {}

    /// A shader or a preset. Throws if it is neither, or cannot be read; errors within it show in the window.
    void open(const Path& path);

    /// Reloads what was saved, and moves an export on. Returns whether there is anything new to show.
    bool work_in_background();
    bool exporting() const { return export_ != nullptr; }
    bool playing() const { return transport_.playing(); }
    bool closed() const { return closed_; }
    std::string title() const;

    /// One frame of widgets, `elapsed` seconds after the last.
    void lay_out(const Input& input, double elapsed);
    /// Draws the pictures for which `lay_out` left room.
    void draw(stillframe::Work& work, const cli::Canvas& screen);

private:
    // Actions.
    void press(Key key);
    void drop(const Drop& dropped);
    void ask_to_open();
    void save();
    void ask_to_save();
    void ask_to_export();
    void confirm_replacing(const Path& path, std::function<void()> write);
    void confirm_discarding(std::function<void()> proceed);
    void close();
    void step_effect(int steps);
    void report(const std::string& news);
    void fail(const std::string& message);

    // Panels.
    void lay_out_top_bar();
    void lay_out_effects();
    void lay_out_stage();
    void lay_out_preview(const Area& room);
    void lay_out_origin();
    void lay_out_transport();
    void lay_out_stand_in(Side side, float width);
    void lay_out_problem(const Area& room);
    void lay_out_status();

    /// An entry of the list: a shader's file, or else a built-in effect.
    struct Choice {
        std::string name;
        Path shader;
        /// For its tooltip.
        std::string about;
    };
    /// Those that pass the filter.
    std::vector<Choice> choices() const;
    bool is_chosen(const Choice& choice);
    void choose(const Choice& choice);
    float aspect() const;
    Path suggested_name(const char* extension) const;

    Stage& stage_;
    Document document_;
    Dialog dialog_;
    Inspector inspector_{document_, dialog_};
    Transport transport_;
    GifOptions gif_options_;
    std::unique_ptr<GifExport> export_;
    std::chrono::steady_clock::time_point next_look_at_files_;

    std::string filter_;
    bool wants_filter_ = false;
    bool wants_chosen_in_view_ = true;
    int aspect_ = 0;
    Area preview_;
    std::array<Area, 2> thumbnails_;

    std::string news_;
    /// Of the latest action, until it is dismissed.
    std::string failure_;
    std::string drawing_problem_;
    bool closed_ = false;
};

/// The shapes of screen that the preview offers.
inline constexpr std::array aspect_names{"16:9", "21:9", "4:3", "1:1", "9:16"};
inline constexpr std::array aspect_ratios{16.0F / 9, 21.0F / 9, 4.0F / 3, 1.0F, 9.0F / 16};

} // namespace view
