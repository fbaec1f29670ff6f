// What the editor's buttons and keys do. editor_panels.cpp lays them out.
#include "editor.hpp"

#include "messages.hpp"

#include <stillframe/authoring.hpp>

#include <algorithm>
#include <format>

namespace view {
namespace {

/// Adds the extension, unless the name has it.
Path named(Path path, const char* extension) {
    return extension_of(path) == extension ? path : path += extension;
}

void lay_out_gif_options(GifOptions& options) {
    row("Width");
    ImGui::SliderInt("##width", &options.width, 64, 1920, "%d pixels", ImGuiSliderFlags_AlwaysClamp);
    row("Rate");
    ImGui::SliderInt("##fps", &options.fps, 5, 50, "%d frames a second", ImGuiSliderFlags_AlwaysClamp);
    row("Rest");
    ImGui::SliderFloat("##rest", &options.rest, 0, 2, "%.1f s on each end", ImGuiSliderFlags_AlwaysClamp);
}

} // namespace

void Editor::open(const Path& path) {
    require_file(path);
    if (stillframe::is_preset_name(path)) {
        confirm_discarding([this, path] { document_.open_preset(path); });
    } else if (stillframe::is_shader_name(path)) {
        document_.open_shader(path);
    } else {
        throw std::runtime_error(std::format("'{}' is neither a .glsl shader nor a .toml preset", path.string()));
    }
    filter_.clear();
    wants_chosen_in_view_ = true;
}

bool Editor::work_in_background() {
    bool changed = false;
    if (const auto now = std::chrono::steady_clock::now(); now > next_look_at_files_) {
        next_look_at_files_ = now + std::chrono::milliseconds(80);
        if (document_.reload_changed()) {
            news_ = document_.problem().empty() ? "Reloaded" : "";
            changed = true;
        }
        changed = stage_.reload_changed() || changed;
    }
    if (!export_) {
        return changed;
    }
    try {
        if (!export_->advance()) {
            return changed;
        }
        report("Exported " + export_->path().string());
    } catch (const std::exception& error) {
        fail(error.what());
    }
    export_.reset();
    return true;
}

std::string Editor::title() const {
    const Path& preset = document_.preset_path();
    const Path& file = preset.empty() ? document_.shader_path() : preset;
    return file.empty() ? "Stillframe"
                        : std::format("{}{} - Stillframe", file.filename().string(), document_.unsaved() ? "*" : "");
}

void Editor::press(Key key) {
    if ((key.mods & GLFW_MOD_CONTROL) != 0) {
        switch (key.code) {
        case GLFW_KEY_O: ask_to_open(); break;
        case GLFW_KEY_S: (key.mods & GLFW_MOD_SHIFT) != 0 ? ask_to_save() : save(); break;
        case GLFW_KEY_E: ask_to_export(); break;
        case GLFW_KEY_F: wants_filter_ = true; break;
        case GLFW_KEY_Q: close(); break;
        default: break;
        }
        return;
    }
    const double step = (key.mods & GLFW_MOD_SHIFT) != 0 ? 0.1 : 0.01;
    switch (key.code) {
    case GLFW_KEY_SPACE: transport_.toggle(); break;
    case GLFW_KEY_LEFT: transport_.seek(transport_.time() - step); break;
    case GLFW_KEY_RIGHT: transport_.seek(transport_.time() + step); break;
    case GLFW_KEY_HOME: transport_.seek(0); break;
    case GLFW_KEY_END: transport_.seek(1); break;
    case GLFW_KEY_UP: step_effect(-1); break;
    case GLFW_KEY_DOWN: step_effect(1); break;
    case GLFW_KEY_L: transport_.loops = !transport_.loops; break;
    case GLFW_KEY_A: aspect_ = (aspect_ + 1) % static_cast<int>(aspect_ratios.size()); break;
    case GLFW_KEY_ESCAPE: failure_.clear(); break;
    default:
        if (key.code >= GLFW_KEY_0 && key.code <= GLFW_KEY_9) {
            transport_.seek((key.code - GLFW_KEY_0) / 10.0);
        }
    }
}

void Editor::drop(const Drop& dropped) {
    const auto& [paths, x] = dropped;
    const bool is_pair = std::ranges::count_if(paths, is_picture_name) > 1;
    const bool on_right = x > preview_.corner.x + preview_.size.x / 2;
    Side side = on_right && !is_pair ? to_side : from_side;
    for (const Path& path : paths) {
        if (is_picture_name(path)) {
            stage_.stand_in(std::exchange(side, to_side)) = path;
            continue;
        }
        try {
            open(path);
        } catch (const std::exception& error) {
            fail(error.what());
        }
    }
}

void Editor::ask_to_open() {
    std::vector<std::string> extensions(stillframe::shader_extensions.begin(), stillframe::shader_extensions.end());
    extensions.emplace_back(".toml");
    const Path& preset = document_.preset_path();
    dialog_.ask(PathQuestion{.title = "Open a shader or a preset",
                             .button = "Open",
                             .path = preset.empty() ? document_.shader_path() : preset,
                             .extensions = extensions,
                             .on_answer = [this](const Path& path) { open(path); }});
}

void Editor::save() {
    const Path path = document_.preset_path();
    if (!document_.owns(path)) {
        ask_to_save();
        return;
    }
    try {
        document_.save(path);
        report("Saved " + path.string());
    } catch (const std::exception& error) {
        fail(error.what());
    }
}

Path Editor::suggested_name(const char* extension) const {
    const Path& preset = document_.preset_path();
    if (document_.owns(preset)) {
        return Path(preset).replace_extension(extension);
    }
    const Path folder = (preset.empty() ? document_.shader_path() : preset).parent_path();
    return folder / (std::string(document_.current().preset.effect->name) + extension);
}

void Editor::ask_to_save() {
    const auto on_answer = [this](const Path& typed) {
        const Path path = named(typed, ".toml");
        const auto write = [this, path] {
            document_.save(path);
            report("Saved " + path.string());
        };
        document_.owns(path) ? write() : confirm_replacing(path, write);
    };
    dialog_.ask(PathQuestion{"Save the preset", "Save", suggested_name(".toml"), {".toml"}, on_answer});
}

void Editor::ask_to_export() {
    if (export_) {
        return;
    }
    const auto on_answer = [this](const Path& typed) {
        const Path path = named(typed, ".gif");
        confirm_replacing(path, [this, path] {
            export_ = std::make_unique<GifExport>(stage_, document_.current(), path, gif_options_, aspect());
        });
    };
    dialog_.ask(PathQuestion{"Export a GIF", "Export", suggested_name(".gif"), {".gif"}, on_answer, [this] {
                                 lay_out_gif_options(gif_options_);
                             }});
}

void Editor::confirm_replacing(const Path& path, std::function<void()> write) {
    if (!is_taken(path)) {
        write();
        return;
    }
    dialog_.ask(Confirmation{std::format("Replace {}?", path.string()),
                             "A file of this name is already there. What it holds now will be lost.", "Replace",
                             std::move(write)});
}

void Editor::confirm_discarding(std::function<void()> proceed) {
    if (!document_.unsaved()) {
        proceed();
        return;
    }
    dialog_.ask(Confirmation{std::format("Discard the changes to {}?", document_.preset_path().string()),
                             "They have not been saved.", "Discard", std::move(proceed)});
}

void Editor::close() {
    const auto close_preset = [this] { confirm_discarding([this] { closed_ = true; }); };
    if (!export_) {
        close_preset();
        return;
    }
    dialog_.ask(Confirmation{std::format("Quit before {} is finished?", export_->path().string()),
                             "The GIF will not be written.", "Quit", close_preset});
}

std::vector<Editor::Choice> Editor::choices() const {
    std::vector<Choice> all;
    for (const Path& shader : document_.shaders()) {
        all.push_back({shader.filename(), shader, shader});
    }
    for (const stillframe::CompiledEffect& effect : stillframe::effects::all()) {
        all.push_back({std::string(effect.name), {}, std::string(effect.description)});
    }
    std::erase_if(all, [&](const Choice& choice) { return !has_part(choice.name, filter_); });
    return all;
}

bool Editor::is_chosen(const Choice& choice) {
    return choice.shader == document_.shader_path() &&
           (!choice.shader.empty() || choice.name == document_.draft().preset.effect->name);
}

void Editor::choose(const Choice& choice) {
    if (choice.shader.empty()) {
        document_.choose_effect(stillframe::effects::find(choice.name));
    } else {
        document_.open_shader(choice.shader);
    }
}

void Editor::step_effect(int steps) {
    const std::vector<Choice> all = choices();
    if (all.empty()) {
        return;
    }
    const auto chosen = std::ranges::find_if(all, [&](const Choice& choice) { return is_chosen(choice); });
    choose(all[chosen == all.end() ? 0 : (chosen - all.begin() + steps + std::ssize(all)) % std::ssize(all)]);
    wants_chosen_in_view_ = true;
}

float Editor::aspect() const {
    return aspect_ratios.at(aspect_);
}

void Editor::report(const std::string& news) {
    news_ = news;
    failure_.clear();
    cli::tell("{}", news);
}

void Editor::fail(const std::string& message) {
    news_.clear();
    failure_ = message;
    cli::tell("{}", message);
}

} // namespace view
