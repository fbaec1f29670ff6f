// How the editor looks. editor_actions.cpp has what it does.
#include "editor.hpp"

#include <imgui_stdlib.h>

#include <algorithm>
#include <cmath>

namespace view {
namespace {

constexpr ImGuiWindowFlags no_scrolling = ImGuiWindowFlags_NoScrollbar | ImGuiWindowFlags_NoScrollWithMouse;

template <class Contents>
void panel(const char* id, const Area& area, ImGuiWindowFlags flags, Contents contents) {
    if (area.size.x < 1 || area.size.y < 1) {
        return;
    }
    ImGui::SetNextWindowPos(area.corner);
    ImGui::SetNextWindowSize(area.size);
    if (ImGui::Begin(id, nullptr,
                     flags | ImGuiWindowFlags_NoTitleBar | ImGuiWindowFlags_NoResize | ImGuiWindowFlags_NoMove)) {
        contents();
    }
    ImGui::End();
}

/// The largest area of that shape in the middle of `room`, on whole points.
Area fitted(const Area& room, float aspect) {
    const float height = std::floor(std::min(room.size.y, room.size.x / aspect));
    const ImVec2 size(std::floor(height * aspect), height);
    const ImVec2 corner = room.corner + (room.size - size) * 0.5F;
    return {{std::floor(corner.x), std::floor(corner.y)}, size};
}

/// The part of the screen under `area`. Absent unless all of it is on the screen.
std::optional<cli::Canvas> part_of(const cli::Canvas& screen, const Area& area) {
    const float scale = ImGui::GetIO().DisplayFramebufferScale.x;
    const ImVec2 corner = area.corner * scale;
    const ImVec2 size = area.size * scale;
    if (std::min(corner.x, corner.y) < 0 || std::min(size.x, size.y) < 1 ||
        corner.x + size.x > static_cast<float>(screen.size.width) ||
        corner.y + size.y > static_cast<float>(screen.size.height)) {
        return std::nullopt;
    }
    return screen.part({static_cast<std::int32_t>(corner.x), static_cast<std::int32_t>(corner.y),
                        static_cast<std::uint32_t>(size.x), static_cast<std::uint32_t>(size.y)});
}

bool action_button(const char* label, const char* keys, bool stands_out = false) {
    const bool clicked = toggle_button(label, stands_out, {em(6.5F), 0});
    hint(keys);
    return clicked;
}

/// Returns the share of its length that it is being dragged to.
std::optional<double> scrub_bar(double time, float width) {
    const float knob = em(0.45F);
    const ImVec2 size(std::max(width, 4 * knob), ImGui::GetFrameHeight());
    const ImVec2 start = ImGui::GetCursorScreenPos() + ImVec2(knob, size.y / 2);
    const float length = size.x - 2 * knob;
    ImGui::InvisibleButton("scrub", size);

    ImDrawList& list = *ImGui::GetWindowDrawList();
    const ImVec2 half(0, em(0.15F));
    const ImVec2 now = start + ImVec2(length * static_cast<float>(time), 0);
    list.AddRectFilled(start - half, start + ImVec2(length, 0) + half, palette::hovered, half.y);
    list.AddRectFilled(start - half, now + half, palette::accent, half.y);
    list.AddCircleFilled(now, knob, ImGui::IsItemHovered() || ImGui::IsItemActive() ? IM_COL32_WHITE : palette::text);
    if (!ImGui::IsItemActive() || !ImGui::IsMousePosValid()) {
        return std::nullopt;
    }
    return (ImGui::GetMousePos().x - start.x) / length;
}

bool is_point(const stillframe::Parameter& parameter) {
    return parameter.type == stillframe::ScalarType::real && parameter.components == 2 &&
           (parameter.name == "origin" || parameter.name == "center" || parameter.name == "centre");
}

} // namespace

void Editor::lay_out(const Input& input, double elapsed) {
    transport_.advance(elapsed, document_.draft().preset.seconds);
    if (input.wants_to_close) {
        close();
    } else if (!dialog_.open()) {
        press(input.key);
        drop(input.dropped);
    }

    const ImVec2 window = ImGui::GetIO().DisplaySize;
    const float top = ImGui::GetFrameHeight() + 2 * ImGui::GetStyle().WindowPadding.y;
    const float bottom = em(2.2F);
    const float left = std::min(em(12), std::floor(window.x * 0.18F));
    const float right = std::min(em(22), std::floor(window.x * 0.4F));
    // The gaps show the backdrop, as lines between the panels.
    const float gap = 1;
    const float height = window.y - top - bottom - 2 * gap;
    const Area middle{{left, top + gap}, {window.x - left - right, height}};
    const ImGuiWindowFlags behind = ImGuiWindowFlags_NoBringToFrontOnFocus;

    preview_ = {};
    thumbnails_ = {};
    panel("top", {{}, {window.x, top}}, behind | no_scrolling, [&] { lay_out_top_bar(); });
    panel("effects", {{0, top + gap}, {left, height}}, behind | no_scrolling, [&] { lay_out_effects(); });
    panel("stage", middle, behind | no_scrolling | ImGuiWindowFlags_NoBackground, [&] { lay_out_stage(); });
    panel("inspector", {{window.x - right, top + gap}, {right, height}}, behind,
          [&] { inspector_.lay_out(transport_.time()); });
    panel("status", {{0, window.y - bottom}, {window.x, bottom}}, behind | no_scrolling, [&] { lay_out_status(); });
    dialog_.lay_out(input.key);
}

void Editor::lay_out_top_bar() {
    ImGui::AlignTextToFramePadding();
    ImGui::TextColored(ImColor(palette::accent), "%s", std::string(document_.draft().preset.effect->name).c_str());
    const float buttons = 4 * (em(6.5F) + ImGui::GetStyle().ItemSpacing.x) - ImGui::GetStyle().ItemSpacing.x;
    const float buttons_start = ImGui::GetContentRegionMax().x - buttons;
    ImGui::SameLine(0, em(1));
    const Path& preset = document_.preset_path();
    const std::string about =
        preset.empty() ? "Not saved as a preset" : preset.string() + (document_.unsaved() ? "  ·  edited" : "");
    ImGui::TextDisabled("%s", shortened(about, buttons_start - ImGui::GetCursorPosX() - em(1)).c_str());

    ImGui::SameLine(std::max(buttons_start, 1.0F));
    if (action_button("Open…", "Ctrl+O")) {
        ask_to_open();
    }
    ImGui::SameLine();
    if (action_button("Save", "Ctrl+S", document_.unsaved())) {
        save();
    }
    ImGui::SameLine();
    if (action_button("Save as…", "Ctrl+Shift+S")) {
        ask_to_save();
    }
    ImGui::SameLine();
    ImGui::BeginDisabled(exporting());
    if (action_button("Export GIF…", "Ctrl+E")) {
        ask_to_export();
    }
    ImGui::EndDisabled();
}

void Editor::lay_out_effects() {
    if (std::exchange(wants_filter_, false)) {
        ImGui::SetKeyboardFocusHere();
    }
    ImGui::SetNextItemWidth(-1);
    const bool entered =
        ImGui::InputTextWithHint("##filter", "Filter (Ctrl+F)", &filter_,
                                 ImGuiInputTextFlags_EnterReturnsTrue | ImGuiInputTextFlags_AutoSelectAll);
    const std::vector<Choice> all = choices();
    if (entered && !all.empty() && !filter_.empty()) {
        const auto exact = std::ranges::find(all, filter_, &Choice::name);
        choose(exact != all.end() ? *exact : all.front());
    }

    ImGui::BeginChild("list");
    if (all.empty()) {
        ImGui::TextDisabled("Nothing matches.");
    }
    for (int index = 0; index < std::ssize(all); ++index) {
        const Choice& choice = all[index];
        ImGui::PushID(index);
        if (ImGui::Selectable("", is_chosen(choice))) {
            choose(choice);
        }
        hint(choice.about);
        if (wants_chosen_in_view_ && is_chosen(choice)) {
            ImGui::SetScrollHereY();
        }
        ImGui::SameLine(em(0.5F));
        ImGui::TextUnformatted(choice.name.c_str());
        ImGui::PopID();
    }
    wants_chosen_in_view_ = false;
    ImGui::EndChild();
}

void Editor::lay_out_stage() {
    const float width = ImGui::GetContentRegionAvail().x;
    const float left = ImGui::GetCursorPosX();
    const float choices_width = std::min(em(17), width);
    ImGui::SetCursorPosX(left + std::floor((width - choices_width) / 2));
    segments(aspect_names, aspect_, choices_width);
    ImGui::Dummy({0, em(0.1F)});

    const float below = ImGui::GetFrameHeight() + em(5.4F);
    const Area room{ImGui::GetCursorScreenPos(), {width, ImGui::GetContentRegionAvail().y - below}};
    if (room.size.x < em(2) || room.size.y < em(2)) {
        return;
    }
    lay_out_preview(room);
    lay_out_problem(room);
    ImGui::SetCursorScreenPos(room.corner + ImVec2(0, room.size.y + em(0.7F)));
    lay_out_transport();
    ImGui::Dummy({0, em(0.2F)});
    const float half = std::floor(width / 2);
    lay_out_stand_in(from_side, half);
    ImGui::SameLine(left + half);
    lay_out_stand_in(to_side, half);
}

void Editor::lay_out_preview(const Area& room) {
    preview_ = fitted(room, aspect());
    ImGui::GetWindowDrawList()->AddRect(preview_.corner - ImVec2(1, 1), preview_.corner + preview_.size + ImVec2(1, 1),
                                        palette::field);
    ImGui::SetCursorScreenPos(preview_.corner);
    ImGui::InvisibleButton("preview", preview_.size);
    if ((ImGui::IsItemHovered() || ImGui::IsItemActive()) && ImGui::IsMousePosValid()) {
        lay_out_origin();
    }
}

void Editor::lay_out_origin() {
    stillframe::Preset& preset = document_.draft().preset;
    const auto point = std::ranges::find_if(preset.effect->parameters, is_point);
    if (point == preset.effect->parameters.end()) {
        return;
    }
    // In an effect, y points up.
    const auto [x, y, z, w] = value_of(preset, *point);
    const ImVec2 marker =
        preview_.corner + ImVec2(preview_.size.x * static_cast<float>(x), preview_.size.y * static_cast<float>(1 - y));
    ImGui::GetWindowDrawList()->AddCircle(marker, em(0.5F), IM_COL32(0, 0, 0, 160), 0, em(0.25F));
    ImGui::GetWindowDrawList()->AddCircle(marker, em(0.5F), IM_COL32_WHITE, 0, em(0.12F));
    // A click that only brings the window to the front changes nothing.
    if (ImGui::IsItemActive() && ImGui::IsMouseDragging(ImGuiMouseButton_Left)) {
        const ImVec2 offset = ImGui::GetMousePos() - preview_.corner;
        const auto snap = [](double share) { return std::round(std::clamp(share, 0.0, 1.0) * 1000) / 1000; };
        set_parameter(preset, point->name,
                      stillframe::Value(snap(offset.x / preview_.size.x), snap(1 - offset.y / preview_.size.y)));
    }
}

void Editor::lay_out_transport() {
    if (icon_button("##play", transport_.playing() ? Icon::pause : Icon::play)) {
        transport_.toggle();
    }
    hint("Play or pause (Space)");
    ImGui::SameLine();
    if (toggle_button("Loop", transport_.loops)) {
        transport_.loops = !transport_.loops;
    }
    hint("L");
    ImGui::SameLine();
    const float readout = ImGui::GetContentRegionAvail().x > em(20) ? em(10) : 0;
    if (const auto time = scrub_bar(transport_.time(), ImGui::GetContentRegionAvail().x - readout)) {
        transport_.seek(*time);
    }
    if (readout > 0) {
        const stillframe::Preset& preset = document_.draft().preset;
        ImGui::SameLine();
        ImGui::Text("%.2f s", transport_.time() * preset.seconds);
        ImGui::SameLine();
        ImGui::TextDisabled("progress %.2f", double{progress_at(preset.easing, transport_.time())});
    }
}

void Editor::lay_out_stand_in(Side side, float width) {
    Path& file = stage_.stand_in(side);
    ImGui::PushID(side);
    ImGui::BeginGroup();
    Area& thumbnail = thumbnails_.at(side);
    thumbnail = {ImGui::GetCursorScreenPos(), {std::min(em(6.5F), std::floor(width / 2)), em(3.7F)}};
    if (ImGui::InvisibleButton("thumbnail", thumbnail.size)) {
        ask_for_picture(dialog_, file, [&file](const Path& path) { file = path; });
    }
    ImGui::GetWindowDrawList()->AddRect(thumbnail.corner - ImVec2(1, 1),
                                        thumbnail.corner + thumbnail.size + ImVec2(1, 1),
                                        ImGui::IsItemHovered() ? palette::accent : palette::field);
    hint("Stands in for the game's frame. Click to choose a picture, or drop one on this half of the window");
    ImGui::SameLine();
    ImGui::BeginGroup();
    ImGui::TextUnformatted(side == from_side ? "Scene before" : "Scene after");
    const std::string name = file.empty() ? "Built in" : file.filename();
    ImGui::TextDisabled("%s", shortened(name, width - thumbnail.size.x - em(1)).c_str());
    if (!file.empty() && ImGui::SmallButton("Reset")) {
        file.clear();
    }
    ImGui::EndGroup();
    ImGui::EndGroup();
    ImGui::PopID();
}

void Editor::lay_out_problem(const Area& room) {
    std::string message;
    for (const std::string& part : {failure_, document_.problem(), stage_.problem(), drawing_problem_}) {
        message += message.empty() || part.empty() ? part : '\n' + part;
    }
    // The first errors are those that matter, and the terminal has them all.
    constexpr std::size_t longest_message = 2000;
    message.resize(std::min(message.size(), longest_message));
    if (message.empty()) {
        return;
    }
    // It lies over the preview, which would otherwise jump with each mistake.
    const ImVec2 padding = ImGui::GetStyle().WindowPadding;
    const float text_height = ImGui::CalcTextSize(message.c_str(), nullptr, false, room.size.x - 2 * padding.x).y;
    const float height =
        std::min(text_height + ImGui::GetTextLineHeightWithSpacing() + 2 * padding.y, room.size.y * 0.4F);
    ImGui::SetCursorScreenPos(room.corner + ImVec2(0, room.size.y - height));
    ImGui::PushStyleColor(ImGuiCol_ChildBg, palette::alarm_panel);
    ImGui::BeginChild("problem", {room.size.x, height}, false, ImGuiWindowFlags_AlwaysUseWindowPadding);
    const char* without_failure =
        document_.problem().empty() ? "The preview is incomplete" : "Showing the last version that loaded";
    show_problem(failure_.empty() ? without_failure : "That failed (Escape dismisses this)");
    ImGui::TextWrapped("%s", message.c_str());
    ImGui::EndChild();
    ImGui::PopStyleColor();
}

void Editor::lay_out_status() {
    ImGui::SetCursorPosY(std::floor((ImGui::GetWindowHeight() - ImGui::GetFrameHeight()) / 2));
    ImGui::AlignTextToFramePadding();
    if (export_) {
        ImGui::ProgressBar(export_->progress(), {em(10), 0}, export_->encoding() ? "Encoding" : "Rendering");
        ImGui::SameLine();
        ImGui::TextUnformatted(export_->path().c_str());
        ImGui::SameLine();
        if (ImGui::Button("Cancel")) {
            export_.reset();
            report("The export was cancelled");
        }
        return;
    }
    ImGui::TextUnformatted(news_.c_str());
    const char* keys = "Space  play     Left, Right, 0–9  scrub     Up, Down  effect     A  aspect     L  loop";
    const float start = ImGui::GetContentRegionMax().x - ImGui::CalcTextSize(keys).x;
    if (start > ImGui::GetItemRectMax().x + em(1)) {
        ImGui::SameLine(start);
        ImGui::TextDisabled("%s", keys);
    }
}

void Editor::draw(stillframe::Work& work, const cli::Canvas& screen) {
    stillframe::Status drawn;
    for (const Side side : {from_side, to_side}) {
        if (const auto target = part_of(screen, thumbnails_.at(side))) {
            const stillframe::PresetFile scenes{stillframe::presets::cross_fade()};
            stage_.compose(work, scenes, target->size).draw(work, side == from_side ? 0 : 1, *target);
        }
    }
    if (const auto target = part_of(screen, preview_)) {
        drawn = stage_.compose(work, document_.current(), target->size).draw(work, transport_.time(), *target);
    }
    drawing_problem_ = drawn.error().message();
}

} // namespace view
