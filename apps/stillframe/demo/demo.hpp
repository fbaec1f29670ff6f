#pragma once

#include "graphics/graphics.hpp"

#include <filesystem>

namespace demo {

struct Options {
    bool headless = false;
    std::filesystem::path folder = "out";
    stillframe::Size size{960, 540};
};

/// `stillframe demo`. Throws on failure.
void run(const Options& options, const cli::GraphicsOptions& graphics_options);

} // namespace demo
