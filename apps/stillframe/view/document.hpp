#pragma once

#include "files.hpp"

#include <stillframe/preset_file.hpp>

#include <chrono>
#include <map>
#include <optional>
#include <vector>

namespace view {

/// The preset that is being designed, and the files that it came from.
///
/// A file that does not load changes nothing but `problem`, and is tried again when it is saved.
class Document {
public:
    Document();

    /// Edit it freely, except for its effect. It may hold settings for parameters that the shader has lost, which apply
    /// again if those come back.
    stillframe::PresetFile& draft() { return draft_; }
    /// The draft without such settings.
    stillframe::PresetFile current() const;

    /// Each effect keeps its own settings while others are tried.
    void choose_effect(const stillframe::Effect& built_in);
    void open_shader(const Path& path);
    /// Replaces the whole draft.
    void open_preset(const Path& path);
    /// Loads the files that were saved since the last call. Returns whether there is anything new to show.
    bool reload_changed();

    /// Whether saving to `path` can lose nothing: it is this preset's file, as it was loaded, and for this effect.
    bool owns(const Path& path) const;
    /// Replaces what is there. Throws on failure.
    void save(const Path& path);
    /// Whether it has a file, and differs from it.
    bool unsaved() const;

    /// Empty if there is none.
    const Path& preset_path() const { return preset_.path(); }
    const Path& shader_path() const { return shader_.path(); }
    /// All that have been opened.
    const std::vector<Path>& shaders() const { return shaders_; }
    const std::string& problem() const { return shader_problem_.empty() ? preset_problem_ : shader_problem_; }

private:
    struct Saved {
        std::string text;
        stillframe::PresetFile file;
    };
    struct Tuning {
        std::vector<stillframe::Setting> settings;
        stillframe::TextureFiles textures;
    };

    void switch_effect(const stillframe::Effect& effect, const Path& source);
    void follow_shader(const Path& path);
    void load_shader();
    void load_preset();

    stillframe::PresetFile draft_;
    /// Absent until the preset's file has loaded.
    std::optional<Saved> saved_;
    FileWatch preset_;
    FileWatch shader_;
    std::string preset_problem_;
    std::string shader_problem_;
    std::chrono::steady_clock::time_point next_retry_;
    std::vector<Path> shaders_;
    std::map<std::string, Tuning> tunings_;
};

/// Null if there is no setting of that name.
const stillframe::Setting* find_setting(const stillframe::Preset& preset, std::string_view name);
/// Without a value, the parameter goes back to its default.
void set_parameter(stillframe::Preset& preset, std::string_view name, const std::optional<stillframe::Value>& value);

} // namespace view
