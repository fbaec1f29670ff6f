#pragma once

#include "graphics/graphics.hpp"

#include <string>

namespace view {

/// Each may be empty.
struct Options {
    /// A shader or a preset.
    std::string file;
    /// Pictures that stand in for the game's frames.
    std::string from;
    std::string to;
};

/// `stillframe view`. Returns when the window is closed.
void run(const Options& options, const cli::GraphicsOptions& graphics_options);

} // namespace view
