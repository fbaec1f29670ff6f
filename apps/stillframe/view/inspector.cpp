#include "inspector.hpp"

#include "widgets.hpp"

#include <stillframe/notation.hpp>

#include <imgui_stdlib.h>

#include <algorithm>
#include <cmath>
#include <limits>

namespace view {
namespace {

using stillframe::Parameter;
using stillframe::ScalarType;
using Numbers = std::array<double, 4>;

constexpr std::array picture_extensions{".png", ".jpg", ".jpeg", ".webp", ".bmp", ".tga"};
constexpr ImGuiColorEditFlags color_flags = ImGuiColorEditFlags_DisplayHex | ImGuiColorEditFlags_AlphaBar |
                                            ImGuiColorEditFlags_AlphaPreviewHalf | ImGuiColorEditFlags_NoOptions;

bool edit_color(stillframe::Color& color, ImGuiColorEditFlags flags = 0) {
    std::array channels{color.r, color.g, color.b, color.a};
    const bool changed = ImGui::ColorEdit4("##color", channels.data(), color_flags | flags);
    color = {channels[0], channels[1], channels[2], channels[3]};
    return changed;
}

bool edit_color(Numbers& numbers, bool has_alpha) {
    const auto channel = [&](std::size_t index) { return static_cast<float>(numbers.at(index)); };
    stillframe::Color color{channel(0), channel(1), channel(2), channel(3)};
    if (!edit_color(color, has_alpha ? 0 : ImGuiColorEditFlags_NoAlpha)) {
        return false;
    }
    std::ranges::transform(std::array{color.r, color.g, color.b, color.a}, numbers.begin(),
                           [](double exact) { return std::round(exact * 1000) / 1000; });
    return true;
}

bool edit_flags(std::span<double> numbers) {
    bool changed = false;
    for (std::size_t index = 0; index < numbers.size(); ++index) {
        if (index > 0) {
            ImGui::SameLine();
        }
        ImGui::PushID(static_cast<int>(index));
        if (bool flag = numbers[index] != 0; ImGui::Checkbox("##flag", &flag)) {
            numbers[index] = flag ? 1 : 0;
            changed = true;
        }
        ImGui::PopID();
    }
    return changed;
}

/// Whatever is typed, the numbers stay within their bounds.
bool drag(std::span<double> numbers, double speed, const char* format, double lowest, double highest) {
    const bool changed =
        ImGui::DragScalarN("##drag", ImGuiDataType_Double, numbers.data(), static_cast<int>(numbers.size()),
                           static_cast<float>(speed), nullptr, nullptr, format);
    for (double& number : changed ? numbers : std::span<double>()) {
        number = std::isnan(number) ? 0 : number;
        number = std::clamp(number, lowest, highest);
    }
    return changed;
}

template <class Number>
void drag_row(const char* label, Number& number, double speed, const char* format, double lowest, double highest) {
    ImGui::PushID(label);
    row(label);
    if (double exact = number; drag({&exact, 1}, speed, format, lowest, highest)) {
        number = static_cast<Number>(exact);
    }
    ImGui::PopID();
}

bool edit_numbers(const Parameter& parameter, Numbers& numbers) {
    const std::span used = std::span(numbers).first(parameter.components);
    if (parameter.type == ScalarType::boolean) {
        return edit_flags(used);
    }
    if (stillframe::is_color(parameter)) {
        return edit_color(numbers, parameter.components == 4);
    }
    // A range may be absent or endless, so the default sets the pace.
    const double largest =
        std::abs(std::ranges::max(parameter.default_value, {}, [](double x) { return std::abs(x); }));
    const double scale = largest > 0 ? largest : 0.5;
    constexpr double bound = std::numeric_limits<std::int32_t>::max();
    if (parameter.type == ScalarType::real) {
        return drag(used, scale / 150, scale < 0.1 ? "%.5f" : scale < 10 ? "%.3f" : "%.1f", -bound, bound);
    }
    const bool changed = drag(used, std::max(scale / 150, 0.1), "%.0f", -bound, bound);
    std::ranges::transform(used, used.begin(), [](double number) { return std::round(number) + 0.0; });
    return changed;
}

float reset_width() {
    return ImGui::GetFrameHeight() + em(0.25F);
}

bool reset_button(const std::string& what) {
    ImGui::SameLine(ImGui::GetContentRegionMax().x - ImGui::GetFrameHeight());
    const bool clicked = icon_button("##reset", Icon::reset);
    hint(what);
    return clicked;
}

void edit_parameter(stillframe::Preset& preset, const Parameter& parameter) {
    const std::string name(parameter.name);
    ImGui::PushID(name.c_str());
    row(name, reset_width());
    stillframe::Value value;
    value.numbers = value_of(preset, parameter);
    value.count = parameter.components;
    if (edit_numbers(parameter, value.numbers)) {
        const stillframe::Range range = stillframe::range_of(parameter);
        for (double& number : value.numbers) {
            number = std::clamp(number, range.lowest, range.highest);
        }
        set_parameter(preset, name, value);
    }
    hint(std::string(parameter.description));
    if (find_setting(preset, name) != nullptr && reset_button("Reset to " + stillframe::format_default(parameter))) {
        set_parameter(preset, name, std::nullopt);
    }
    ImGui::PopID();
}

bool file_button(const Path& path) {
    const float width = ImGui::CalcItemWidth();
    const std::string name = path.empty() ? "Choose…" : shortened(path.filename(), width - em(1));
    return ImGui::Button((name + "###file").c_str(), {width, 0});
}

} // namespace

Numbers value_of(const stillframe::Preset& preset, const Parameter& parameter) {
    const stillframe::Setting* setting = find_setting(preset, parameter.name);
    const bool applies =
        setting != nullptr && stillframe::validate(stillframe::Preset{.effect = preset.effect, .settings = {*setting}});
    return applies ? setting->value.numbers : parameter.default_value;
}

bool is_picture_name(const Path& path) {
    return std::ranges::contains(picture_extensions, extension_of(path));
}

void ask_for_picture(Dialog& dialog, const Path& current, std::function<void(const Path&)> on_answer) {
    dialog.ask(PathQuestion{.title = "Choose a picture",
                            .button = "Choose",
                            .path = current,
                            .extensions = {picture_extensions.begin(), picture_extensions.end()},
                            .on_answer = [on_answer = std::move(on_answer)](const Path& path) {
                                require_file(path);
                                on_answer(path);
                            }});
}

void Inspector::lay_out(double time) {
    stillframe::Preset& preset = document_.draft().preset;
    heading("Parameters");
    lay_out_parameters();
    heading("Timing");
    drag_row("Duration", preset.seconds, 0.01, "%.2f s", 0, 3600);
    easing_.lay_out(preset.easing, time);
    heading("Picture");
    lay_out_picture();
    heading("In the game");
    lay_out_game();
}

void Inspector::lay_out_parameters() {
    stillframe::Preset& preset = document_.draft().preset;
    if (preset.effect->parameters.empty() && preset.effect->textures.empty()) {
        ImGui::TextDisabled("This effect has none.");
    }
    // A parameter may share its name with one of the other rows.
    ImGui::PushID("parameters");
    for (const Parameter& parameter : preset.effect->parameters) {
        edit_parameter(preset, parameter);
    }
    const std::span descriptions = preset.effect->texture_descriptions;
    for (std::size_t index = 0; index < preset.effect->textures.size(); ++index) {
        lay_out_texture(std::string(preset.effect->textures[index]),
                        index < descriptions.size() ? descriptions[index] : "");
    }
    ImGui::PopID();
}

void Inspector::lay_out_texture(const std::string& name, std::string_view about) {
    stillframe::TextureFiles& textures = document_.draft().sources.textures;
    const Path file = textures.contains(name) ? textures[name] : Path();
    ImGui::PushID(name.c_str());
    row(name, reset_width());
    if (file_button(file)) {
        ask_for_picture(dialog_, file, [&textures, name](const Path& path) { textures[name] = path; });
    }
    hint(std::string(about));
    if (!file.empty() && reset_button("Use no picture")) {
        textures.erase(name);
    }
    ImGui::PopID();
}

void Inspector::lay_out_end(const char* label, stillframe::End& end, Path& picture) {
    constexpr std::array kinds{"Live", "Frozen", "Colour", "File"};
    const std::array<stillframe::End, 3> plain{stillframe::Live{}, stillframe::Frozen{}, stillframe::Color{}};
    const auto choose_picture = [&] {
        ask_for_picture(dialog_, picture, [&end, &picture](const Path& path) {
            end = stillframe::Color{};
            picture = path;
        });
    };
    ImGui::PushID(label);
    row(label);
    auto kind = static_cast<int>(picture.empty() ? end.index() : plain.size());
    if (segments(kinds, kind, ImGui::GetContentRegionAvail().x)) {
        if (kind < std::ssize(plain)) {
            end = plain.at(kind);
            picture.clear();
        } else {
            choose_picture();
        }
    }
    if (!picture.empty()) {
        row("");
        if (file_button(picture)) {
            choose_picture();
        }
    } else if (auto* color = std::get_if<stillframe::Color>(&end)) {
        row("");
        edit_color(*color);
    }
    ImGui::PopID();
}

void Inspector::lay_out_picture() {
    auto& [preset, sources] = document_.draft();
    lay_out_end("From", preset.from, sources.from);
    lay_out_end("To", preset.to, sources.to);

    constexpr std::array fits{"Cover", "Contain", "Stretch"};
    row("Fit");
    if (auto fit = static_cast<int>(preset.fit); segments(fits, fit, ImGui::GetContentRegionAvail().x)) {
        preset.fit = static_cast<stillframe::Fit>(fit);
    }
    row("Bars");
    edit_color(preset.color);
    hint("Fills the bars of Contain, and stands in for a frame that could not be captured");

    row("Capture size");
    std::array<double, 2> size{static_cast<double>(preset.capture_size.width),
                               static_cast<double>(preset.capture_size.height)};
    if (drag(size, 2, "%.0f", 0, 16384)) {
        preset.capture_size = {static_cast<std::uint32_t>(size[0]), static_cast<std::uint32_t>(size[1])};
    }
    hint("Of the frozen frame. 0 follows the screen, or keeps the proportions");
}

void Inspector::lay_out_game() {
    stillframe::Preset& preset = document_.draft().preset;
    ImGui::Checkbox("Blocks input", &preset.blocks_input);
    ImGui::SameLine(0, em(1.2F));
    ImGui::Checkbox("Runs while paused", &preset.runs_while_paused);
    row("Sound");
    if (std::string name = preset.sound.name;
        ImGui::InputTextWithHint("##sound", "None", &name) && name.size() <= stillframe::max_sound_name_bytes) {
        preset.sound.name = name;
    }
    hint("The game plays the sound of this name");
    if (!preset.sound.name.empty()) {
        drag_row("Volume", preset.sound.volume, 0.01, "%.2f", 0, 16);
        drag_row("Pitch", preset.sound.pitch, 0.01, "%.2f", 0.01, 16);
    }
}

} // namespace view
