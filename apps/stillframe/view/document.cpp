#include "document.hpp"

#include "common/failure.hpp"
#include "messages.hpp"

#include <stillframe/authoring.hpp>
#include <stillframe/notation.hpp>

#include <algorithm>
#include <cstdio>
#include <tuple>

namespace view {
namespace {

using host::require;
using stillframe::Preset;
using stillframe::PresetFile;
using stillframe::Setting;

std::string effect_key(const PresetFile& file) {
    return file.sources.effect.empty() ? std::string(file.preset.effect->name) : file.sources.effect.string();
}

// What tells one value of a field from another.
template <class Plain>
Plain essence(const Plain& value) {
    return value;
}
auto essence(const stillframe::Color& color) {
    return std::array{color.r, color.g, color.b, color.a};
}
auto essence(const stillframe::End& end) {
    const auto* color = std::get_if<stillframe::Color>(&end);
    return std::pair(end.index(), essence(color != nullptr ? *color : stillframe::Color{}));
}
auto essence(const stillframe::Easing& easing) {
    return stillframe::format_easing(easing);
}
auto essence(const stillframe::Sound& sound) {
    return std::tie(sound.name, sound.volume, sound.pitch);
}
auto essence(const Setting* setting) {
    return setting != nullptr ? std::optional(setting->value.numbers) : std::nullopt;
}

/// The file has gone from `before` to `after`. Where it has not changed, the edits in `draft` stand.
PresetFile merge(const PresetFile& draft, const PresetFile& before, const PresetFile& after) {
    PresetFile merged = after;
    const auto keep_edits = [&](auto part, auto... fields) {
        const auto keep = [&](auto field) {
            if (essence(before.*part.*field) == essence(after.*part.*field)) {
                merged.*part.*field = draft.*part.*field;
            }
        };
        (keep(fields), ...);
    };
    using Sources = stillframe::PresetSources;
    keep_edits(&PresetFile::preset, &Preset::from, &Preset::to, &Preset::seconds, &Preset::capture_size, &Preset::fit,
               &Preset::color, &Preset::easing, &Preset::blocks_input, &Preset::runs_while_paused, &Preset::sound);
    keep_edits(&PresetFile::sources, &Sources::from, &Sources::to);
    if (effect_key(draft) != effect_key(after)) {
        if (effect_key(before) == effect_key(after)) {
            merged.preset.effect = draft.preset.effect;
            merged.preset.settings = draft.preset.settings;
            merged.sources.effect = draft.sources.effect;
            merged.sources.textures = draft.sources.textures;
        }
        return merged;
    }
    keep_edits(&PresetFile::sources, &Sources::textures);
    for (const stillframe::Parameter& parameter : after.preset.effect->parameters) {
        const auto in = [&](const PresetFile& file) { return find_setting(file.preset, parameter.name); };
        if (essence(in(before)) == essence(in(after))) {
            const Setting* edited = in(draft);
            set_parameter(merged.preset, parameter.name,
                          edited != nullptr ? std::optional(edited->value) : std::nullopt);
        }
    }
    return merged;
}

/// Runs `load`, which fills in the text that it read, and leaves what went wrong in `problem`.
template <class Load>
void attempt(const Path& path, std::string& problem, Load load) {
    std::string text;
    try {
        load(text);
        problem.clear();
        cli::tell("Loaded {}", path.string());
    } catch (const std::exception& error) {
        if (std::string message = with_quoted_lines(error.what(), path, text); message != problem) {
            problem = std::move(message);
            cli::tell("{}", problem);
        }
    }
}

} // namespace

const Setting* find_setting(const Preset& preset, std::string_view name) {
    const auto found = std::ranges::find(preset.settings, name, &Setting::name);
    return found != preset.settings.end() ? &*found : nullptr;
}

void set_parameter(Preset& preset, std::string_view name, const std::optional<stillframe::Value>& value) {
    std::erase_if(preset.settings, [&](const Setting& setting) { return setting.name == name; });
    if (value) {
        preset.settings.push_back({std::string(name), *value});
    }
}

Document::Document() : draft_{stillframe::presets::shatter()} {}

PresetFile Document::current() const {
    PresetFile file = draft_;
    const stillframe::Effect& effect = file.preset.effect;
    std::erase_if(file.preset.settings, [&](const Setting& setting) {
        return !stillframe::validate(Preset{.effect = effect, .settings = {setting}});
    });
    // In the shader's order, whichever was edited last.
    std::ranges::sort(file.preset.settings, {}, [&](const Setting& setting) {
        return std::ranges::find(effect->parameters, setting.name, &stillframe::Parameter::name);
    });
    std::erase_if(file.sources.textures,
                  [&](const auto& texture) { return !std::ranges::contains(effect->textures, texture.first); });
    return file;
}

void Document::switch_effect(const stillframe::Effect& effect, const Path& source) {
    tunings_[effect_key(draft_)] = {draft_.preset.settings, draft_.sources.textures};
    draft_.preset.effect = effect;
    draft_.sources.effect = source;
    const Tuning& tuning = tunings_[effect_key(draft_)];
    draft_.preset.settings = tuning.settings;
    draft_.sources.textures = tuning.textures;
}

void Document::follow_shader(const Path& path) {
    shader_ = FileWatch(path);
    shader_problem_.clear();
    // Moving on to another effect gives up on a preset that never loaded.
    if (!saved_) {
        preset_ = {};
        preset_problem_.clear();
    }
    if (!path.empty() && !std::ranges::contains(shaders_, path)) {
        shaders_.push_back(path);
    }
}

void Document::choose_effect(const stillframe::Effect& built_in) {
    follow_shader({});
    switch_effect(built_in, {});
}

void Document::open_shader(const Path& path) {
    follow_shader(path);
    load_shader();
}

void Document::open_preset(const Path& path) {
    preset_ = FileWatch(path);
    preset_problem_.clear();
    saved_.reset();
    load_preset();
}

void Document::load_shader() {
    const Path& path = shader_.path();
    attempt(path, shader_problem_, [&](std::string& text) {
        text = read_text(path, stillframe::max_effect_source_bytes);
        switch_effect(require(stillframe::load_effect(path)), path);
    });
}

void Document::load_preset() {
    const Path& path = preset_.path();
    next_retry_ = std::chrono::steady_clock::now() + std::chrono::seconds(1);
    attempt(path, preset_problem_, [&](std::string& text) {
        text = read_text(path, stillframe::max_preset_file_bytes);
        const PresetFile loaded = require(stillframe::parse_preset(text, path));
        draft_ = saved_ ? merge(draft_, saved_->file, loaded) : loaded;
        saved_ = {text, loaded};
        follow_shader(draft_.sources.effect);
    });
}

bool Document::reload_changed() {
    bool changed = false;
    if (shader_.changed()) {
        load_shader();
        changed = true;
    }
    if (preset_.changed()) {
        load_preset();
        changed = true;
    } else if (!preset_problem_.empty() && std::chrono::steady_clock::now() > next_retry_) {
        // The fault may lie in a shader that it names, which is not known until it loads.
        const std::string earlier = preset_problem_;
        load_preset();
        changed = changed || preset_problem_ != earlier;
    }
    return changed;
}

bool Document::owns(const Path& path) const {
    try {
        return saved_ && effect_key(saved_->file) == effect_key(draft_) &&
               std::filesystem::equivalent(path, preset_.path()) &&
               read_text(path, stillframe::max_preset_file_bytes) == saved_->text;
    } catch (const std::exception&) {
        return false;
    }
}

void Document::save(const Path& path) {
    const PresetFile file = current();
    const std::string text = with_comments_of(saved_ ? saved_->text : "", require(stillframe::to_toml(file, path)));
    write_text(path, text);
    preset_ = FileWatch(path);
    preset_problem_.clear();
    saved_ = {text, file};
}

bool Document::unsaved() const {
    if (!saved_) {
        return false;
    }
    PresetFile file = saved_->file;
    // A shader that was reloaded is still the one that the file names.
    if (effect_key(file) == effect_key(draft_)) {
        file.preset.effect = draft_.preset.effect;
    }
    return *stillframe::to_toml(current(), preset_.path()) != *stillframe::to_toml(file, preset_.path());
}

} // namespace view
