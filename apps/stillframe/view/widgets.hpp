// The window's look, and the small parts that its panels share.
#pragma once

#include <imgui.h>

#include <span>
#include <string>
#include <string_view>

// ImGui leaves these to its users.
inline ImVec2 operator+(ImVec2 first, ImVec2 second) {
    return {first.x + second.x, first.y + second.y};
}
inline ImVec2 operator-(ImVec2 first, ImVec2 second) {
    return {first.x - second.x, first.y - second.y};
}
inline ImVec2 operator*(ImVec2 vector, float factor) {
    return {vector.x * factor, vector.y * factor};
}

namespace view {

namespace palette {
inline constexpr ImU32 backdrop = IM_COL32(16, 17, 21, 255);
inline constexpr ImU32 panel = IM_COL32(28, 30, 36, 255);
inline constexpr ImU32 field = IM_COL32(42, 45, 54, 255);
inline constexpr ImU32 hovered = IM_COL32(56, 60, 72, 255);
inline constexpr ImU32 pressed = IM_COL32(68, 73, 88, 255);
inline constexpr ImU32 text = IM_COL32(226, 229, 236, 255);
inline constexpr ImU32 quiet = IM_COL32(146, 152, 166, 255);
inline constexpr ImU32 accent = IM_COL32(104, 168, 255, 255);
inline constexpr ImU32 chosen = IM_COL32(44, 92, 164, 255);
inline constexpr ImU32 alarm = IM_COL32(255, 150, 140, 255);
inline constexpr ImU32 alarm_panel = IM_COL32(72, 22, 26, 255);
} // namespace palette

/// The bytes of a TrueType file, which the build embeds.
std::span<const unsigned char> font_file();

/// `density` is 1 on an ordinary display.
void apply_theme(float density, float pixels_per_point);

/// `count` heights of the font, in whole points.
float em(float count);

void heading(const char* title);
/// Starts a row with a label, and sizes the next widget to fill it but for `spare`.
void row(const std::string& label, float spare = 0);
/// A tooltip for the last widget, unless `text` is empty.
void hint(const std::string& text);
/// Nothing if it is empty.
void show_problem(const std::string& problem);
/// Cut at the front to fit `width`, since the end of a path says most.
std::string shortened(const std::string& text, float width);
/// In any letter case, and with a space for an underscore.
bool has_part(std::string_view name, std::string_view part);

/// A button that stands out while it is `on`.
bool toggle_button(const char* label, bool on, ImVec2 size = {});
/// One button for each of `labels`, `width` wide together. Returns whether `chosen` was changed.
bool segments(std::span<const char* const> labels, int& chosen, float width);

enum class Icon : unsigned char { play, pause, reset };
bool icon_button(const char* id, Icon icon);

} // namespace view
