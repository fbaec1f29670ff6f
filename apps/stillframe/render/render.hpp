#pragma once

#include "graphics/graphics.hpp"

#include <optional>
#include <string>
#include <vector>

namespace cli {

/// As typed.
struct RenderArguments {
    std::string from;
    std::string to;
    std::optional<std::string> effect;
    std::optional<std::string> preset;
    std::vector<std::string> parameters;
    std::optional<std::string> at;
    std::optional<std::string> duration;
    std::optional<std::string> fps;
    std::optional<std::string> size;
    std::optional<std::string> fit;
    std::string out;
};

/// `stillframe render`. Throws any UsageError before it opens a picture or the device.
void render(const RenderArguments& arguments, const GraphicsOptions& graphics_options);

} // namespace cli
