#pragma once

#include <glm/vec2.hpp>
#include <glm/vec4.hpp>

#include <string_view>
#include <vector>

namespace demo {

/// A line with round ends, in pixels. Letters and panels are both made of them.
struct Stroke {
    glm::vec4 ends;
    glm::vec4 ink;
    glm::vec4 shape; ///< The radius, nothing, and the size of the screen.
};

/// A title and a progress bar at the top left of the screen, and the keys at the bottom left.
std::vector<Stroke> lay_out_hud(glm::vec2 screen, std::string_view title, float progress);

} // namespace demo
