#pragma once

#include "common/device.hpp"

#include <filesystem>

namespace demo {

struct Options {
    bool headless = false;
    std::filesystem::path folder = "out";
};

/// `stillframe demo`. Throws on failure.
void run(const Options& options, const host::DeviceOptions& device_options);

} // namespace demo
