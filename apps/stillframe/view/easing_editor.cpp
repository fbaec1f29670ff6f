#include "easing_editor.hpp"

#include "widgets.hpp"

#include <stillframe/notation.hpp>

#include <imgui_stdlib.h>

#include <algorithm>
#include <array>
#include <cmath>

namespace view {
namespace {

using stillframe::CubicBezier;
using stillframe::Ease;
using stillframe::Easing;
using stillframe::Keyframe;
using stillframe::Keyframes;

/// Dragged points land on a grid this fine, which keeps their text short.
constexpr double snaps_per_unit = 100;

/// Maps the curve to the screen, with room for overshoot.
struct Plot {
    static constexpr double lowest = -0.4;
    static constexpr double highest = 1.4;

    ImVec2 corner;
    ImVec2 size;

    ImVec2 to_screen(Keyframe point) const {
        const double height = (highest - std::clamp(point.value, lowest, highest)) / (highest - lowest);
        return corner + ImVec2(static_cast<float>(point.time) * size.x, static_cast<float>(height) * size.y);
    }

    Keyframe to_curve(ImVec2 position) const {
        const ImVec2 offset = position - corner;
        // Adding 0 turns -0 into 0.
        const auto snap = [](double number) { return std::round(number * snaps_per_unit) / snaps_per_unit + 0.0; };
        return {snap(std::clamp(double{offset.x / size.x}, 0.0, 1.0)),
                snap(std::clamp(highest - offset.y / size.y * (highest - lowest), lowest, highest))};
    }
};

/// The points that can be moved, so not the first and last keys.
std::vector<Keyframe> handles_of(const Easing& easing) {
    if (const auto* curve = std::get_if<CubicBezier>(&easing)) {
        return {{curve->x1, curve->y1}, {curve->x2, curve->y2}};
    }
    if (const auto* curve = std::get_if<Keyframes>(&easing)) {
        return {curve->keys().begin() + 1, curve->keys().end() - 1};
    }
    return {};
}

Easing through(std::vector<Keyframe> keys) {
    keys.insert(keys.begin(), {0, 0});
    keys.push_back({1, 1});
    return Keyframes(std::move(keys));
}

/// Refuses what is not valid, such as a key that has passed its neighbour.
void set_handles(Easing& easing, const std::vector<Keyframe>& handles) {
    const Easing changed = std::holds_alternative<CubicBezier>(easing)
                               ? CubicBezier{handles[0].time, handles[0].value, handles[1].time, handles[1].value}
                               : through(handles);
    if (stillframe::validate(changed)) {
        easing = changed;
    }
}

/// Keys start out on the curve that they replace.
Easing converted(const Easing& easing, int kind) {
    if (kind < 2) {
        return kind == 0 ? Easing(Ease::linear) : CubicBezier{};
    }
    std::vector<Keyframe> keys;
    for (const double time : {0.25, 0.5, 0.75}) {
        keys.push_back({time, std::round(stillframe::ease(easing, time) * snaps_per_unit) / snaps_per_unit});
    }
    return through(keys);
}

void choose_named(Ease& chosen) {
    row("Curve");
    if (ImGui::BeginCombo("##curve", name(chosen), ImGuiComboFlags_HeightLarge)) {
        for (std::uint8_t index = 0; index < stillframe::ease_count; ++index) {
            const auto curve = static_cast<Ease>(index);
            if (ImGui::Selectable(name(curve), curve == chosen)) {
                chosen = curve;
            }
            if (curve == chosen) {
                ImGui::SetItemDefaultFocus();
            }
        }
        ImGui::EndCombo();
    }
}

void draw_curve(const Plot& plot, const Easing& easing, double time) {
    ImDrawList& list = *ImGui::GetWindowDrawList();
    for (const double quarter : {0.25, 0.5, 0.75}) {
        list.AddLine(plot.to_screen({quarter, 0}), plot.to_screen({quarter, 1}), palette::panel);
    }
    list.AddRect(plot.to_screen({0, 1}), plot.to_screen({1, 0}), palette::field);
    if (const auto* curve = std::get_if<CubicBezier>(&easing)) {
        list.AddLine(plot.to_screen({0, 0}), plot.to_screen({curve->x1, curve->y1}), palette::quiet);
        list.AddLine(plot.to_screen({1, 1}), plot.to_screen({curve->x2, curve->y2}), palette::quiet);
    }
    const auto on_curve = [&](double at) { return plot.to_screen({at, stillframe::ease(easing, at)}); };
    constexpr int pieces = 200;
    for (int piece = 0; piece <= pieces; ++piece) {
        list.PathLineTo(on_curve(static_cast<double>(piece) / pieces));
    }
    list.PathStroke(palette::accent, 0, em(0.12F));
    list.AddCircleFilled(on_curve(time), em(0.25F), palette::accent);
}

} // namespace

void EasingEditor::lay_out(Easing& easing, double time) {
    constexpr std::array kinds{"Named", "Bézier", "Keys"};
    row("Easing");
    if (auto kind = static_cast<int>(easing.index()); segments(kinds, kind, ImGui::GetContentRegionAvail().x)) {
        easing = converted(easing, kind);
    }
    if (auto* named = std::get_if<Ease>(&easing)) {
        choose_named(*named);
    } else {
        lay_out_text(easing);
    }
    lay_out_plot(easing, time);
}

void EasingEditor::lay_out_text(Easing& easing) {
    if (!typing_) {
        text_ = stillframe::format_easing(easing);
        problem_.clear();
    }
    ImGui::SetNextItemWidth(-1);
    if (ImGui::InputText("##easing", &text_)) {
        const auto parsed = stillframe::parse_easing(text_);
        problem_ = parsed.error().message();
        // A name would take this field away in mid-word.
        if (parsed && !std::holds_alternative<Ease>(*parsed)) {
            easing = *parsed;
        }
    }
    if (ImGui::IsItemDeactivatedAfterEdit()) {
        const auto parsed = stillframe::parse_easing(text_);
        easing = parsed ? *parsed : easing;
    }
    typing_ = ImGui::IsItemActive();
    show_problem(problem_);
}

void EasingEditor::lay_out_plot(Easing& easing, double time) {
    const ImVec2 corner = ImGui::GetCursorScreenPos();
    const ImVec2 size(std::max(ImGui::GetContentRegionAvail().x, em(4)), em(9));
    const ImVec2 margin(em(0.8F), em(0.4F));
    const Plot plot{corner + margin, size - margin * 2};
    ImGui::InvisibleButton("plot", size);

    const ImVec2 mouse = ImGui::GetMousePos();
    std::vector<Keyframe> handles = handles_of(easing);
    const auto distance = [&](Keyframe handle) {
        const ImVec2 offset = plot.to_screen(handle) - mouse;
        return std::hypot(offset.x, offset.y);
    };
    const auto nearest = std::ranges::min_element(handles, {}, distance);
    const bool on_handle = ImGui::IsItemHovered() && nearest != handles.end() && distance(*nearest) < em(0.8F);
    const bool has_keys = std::holds_alternative<Keyframes>(easing);
    if (!ImGui::IsItemActive()) {
        held_.reset();
    }
    if (on_handle && ImGui::IsItemActivated()) {
        held_ = nearest - handles.begin();
    } else if (held_ && *held_ < handles.size() && ImGui::IsMouseDragging(ImGuiMouseButton_Left, 1)) {
        handles[*held_] = plot.to_curve(mouse);
        set_handles(easing, handles);
    } else if (has_keys && ImGui::IsItemActivated()) {
        const Keyframe key = plot.to_curve(mouse);
        handles.insert(std::ranges::lower_bound(handles, key.time, {}, &Keyframe::time), key);
        set_handles(easing, handles);
    } else if (has_keys && on_handle && ImGui::IsItemClicked(ImGuiMouseButton_Right)) {
        handles.erase(nearest);
        set_handles(easing, handles);
    }

    ImDrawList& list = *ImGui::GetWindowDrawList();
    list.AddRectFilled(corner, corner + size, palette::backdrop, ImGui::GetStyle().FrameRounding);
    if (has_keys) {
        list.AddText(corner + ImVec2(margin.x, em(0.3F)), palette::quiet, "Click adds a key, right-click removes it");
    }
    draw_curve(plot, easing, time);
    for (const Keyframe handle : handles_of(easing)) {
        list.AddCircleFilled(plot.to_screen(handle), em(0.3F), palette::text);
    }
}

} // namespace view
