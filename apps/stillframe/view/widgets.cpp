#include "widgets.hpp"

#include <algorithm>
#include <array>
#include <cctype>
#include <cmath>
#include <initializer_list>
#include <numbers>

namespace view {
namespace {

void paint(ImU32 color, std::initializer_list<ImGuiCol> parts) {
    for (const ImGuiCol part : parts) {
        ImGui::GetStyle().Colors[part] = ImGui::ColorConvertU32ToFloat4(color);
    }
}

void draw_icon(Icon icon, ImVec2 centre, float radius) {
    ImDrawList& list = *ImGui::GetWindowDrawList();
    const auto at = [&](float x, float y) { return centre + ImVec2(x, y) * radius; };
    switch (icon) {
    case Icon::play: list.AddTriangleFilled(at(-0.7F, -1), at(1, 0), at(-0.7F, 1), palette::text); break;
    case Icon::pause:
        list.AddRectFilled(at(-0.8F, -1), at(-0.2F, 1), palette::text);
        list.AddRectFilled(at(0.2F, -1), at(0.8F, 1), palette::text);
        break;
    case Icon::reset:
        list.PathArcTo(centre, 0.9F * radius, -0.7F * std::numbers::pi_v<float>, 0.8F * std::numbers::pi_v<float>);
        list.PathStroke(palette::text, 0, radius / 4);
        list.AddTriangleFilled(at(-1.1F, -0.1F), at(-0.95F, -1.25F), at(0, -0.3F), palette::text);
        break;
    }
}

} // namespace

void apply_theme(float density, float pixels_per_point) {
    // Latin, Greek and Cyrillic for file names, and punctuation.
    static constexpr std::array<ImWchar, 7> glyphs{0x20, 0x17F, 0x370, 0x4FF, 0x2010, 0x2027, 0};
    ImFontConfig font;
    font.FontDataOwnedByAtlas = false;
    ImGuiIO& io = ImGui::GetIO();
    io.Fonts->AddFontFromMemoryTTF(const_cast<unsigned char*>(font_file().data()), static_cast<int>(font_file().size()),
                                   std::round(16 * density), &font, glyphs.data());
    io.FontGlobalScale = 1 / pixels_per_point;

    ImGuiStyle& style = ImGui::GetStyle();
    style.WindowPadding = {12, 10};
    style.FramePadding = {8, 4};
    style.ItemSpacing = {8, 5};
    style.WindowBorderSize = 0;
    style.FrameRounding = style.GrabRounding = style.PopupRounding = style.ChildRounding = 4;
    style.ScrollbarSize = 10;
    style.ScaleAllSizes(density / pixels_per_point);
    style.WindowMinSize = {1, 1};

    paint(palette::text, {ImGuiCol_Text});
    paint(palette::quiet, {ImGuiCol_TextDisabled});
    paint(palette::panel, {ImGuiCol_WindowBg, ImGuiCol_PopupBg});
    paint(palette::field, {ImGuiCol_FrameBg, ImGuiCol_Button, ImGuiCol_Separator});
    paint(palette::hovered, {ImGuiCol_FrameBgHovered, ImGuiCol_ButtonHovered, ImGuiCol_HeaderHovered, ImGuiCol_Border,
                             ImGuiCol_ScrollbarGrab});
    paint(palette::pressed, {ImGuiCol_FrameBgActive, ImGuiCol_ButtonActive, ImGuiCol_HeaderActive});
    paint(palette::accent, {ImGuiCol_CheckMark});
    paint(palette::chosen, {ImGuiCol_Header, ImGuiCol_TextSelectedBg, ImGuiCol_PlotHistogram, ImGuiCol_SliderGrab,
                            ImGuiCol_SliderGrabActive});
    paint(IM_COL32_BLACK_TRANS, {ImGuiCol_ScrollbarBg});
    paint(IM_COL32(0, 0, 0, 130), {ImGuiCol_ModalWindowDimBg});
}

float em(float count) {
    return std::round(count * ImGui::GetFontSize());
}

void heading(const char* title) {
    if (ImGui::GetCursorPosY() > em(1)) {
        ImGui::Dummy({0, em(0.1F)});
        ImGui::Separator();
        ImGui::Dummy({0, em(0.1F)});
    }
    ImGui::TextUnformatted(title);
}

void row(const std::string& label, float spare) {
    const float column = em(6.5F);
    const float left = ImGui::GetCursorPosX();
    const std::string shown = shortened(label, column - em(0.3F));
    ImGui::AlignTextToFramePadding();
    ImGui::TextDisabled("%s", shown.c_str());
    if (shown != label) {
        hint(label);
    }
    ImGui::SameLine(left + column);
    ImGui::SetNextItemWidth(std::max(ImGui::GetContentRegionAvail().x - spare, 1.0F));
}

void hint(const std::string& text) {
    if (!text.empty() && ImGui::IsItemHovered() && !ImGui::IsAnyItemActive()) {
        ImGui::BeginTooltip();
        ImGui::PushTextWrapPos(em(24));
        ImGui::TextUnformatted(text.c_str());
        ImGui::PopTextWrapPos();
        ImGui::EndTooltip();
    }
}

void show_problem(const std::string& problem) {
    if (!problem.empty()) {
        ImGui::PushStyleColor(ImGuiCol_Text, palette::alarm);
        ImGui::TextWrapped("%s", problem.c_str());
        ImGui::PopStyleColor();
    }
}

std::string shortened(const std::string& text, float width) {
    std::string shown = text;
    for (std::size_t cut = 1; cut < text.size() && ImGui::CalcTextSize(shown.c_str()).x > width; ++cut) {
        const bool continues_character = (static_cast<unsigned char>(text[cut]) & 0xC0U) == 0x80U;
        if (!continues_character) {
            shown = "…" + text.substr(cut);
        }
    }
    return shown;
}

bool has_part(std::string_view name, std::string_view part) {
    const auto folded = [](unsigned char letter) { return letter == ' ' ? '_' : std::tolower(letter); };
    return part.empty() || !std::ranges::search(name, part, {}, folded, folded).empty();
}

bool toggle_button(const char* label, bool on, ImVec2 size) {
    ImGui::PushStyleColor(ImGuiCol_Button, on ? palette::chosen : palette::field);
    ImGui::PushStyleColor(ImGuiCol_ButtonHovered, on ? palette::chosen : palette::hovered);
    const bool clicked = ImGui::Button(label, size);
    ImGui::PopStyleColor(2);
    return clicked;
}

bool segments(std::span<const char* const> labels, int& chosen, float width) {
    const float gap = em(0.15F);
    const float each = std::floor((width + gap) / static_cast<float>(labels.size()) - gap);
    const int before = chosen;
    ImGui::PushStyleVar(ImGuiStyleVar_FramePadding, {0, ImGui::GetStyle().FramePadding.y});
    for (int index = 0; index < std::ssize(labels); ++index) {
        if (index > 0) {
            ImGui::SameLine(0, gap);
        }
        if (toggle_button(labels[index], index == before, {each, 0})) {
            chosen = index;
        }
    }
    ImGui::PopStyleVar();
    return chosen != before;
}

bool icon_button(const char* id, Icon icon) {
    const float side = ImGui::GetFrameHeight();
    const bool clicked = ImGui::Button(id, {side, side});
    draw_icon(icon, ImGui::GetItemRectMin() + ImVec2(side, side) * 0.5F, side / 4);
    return clicked;
}

} // namespace view
