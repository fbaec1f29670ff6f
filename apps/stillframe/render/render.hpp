#pragma once

#include "common/device.hpp"

#include <optional>
#include <string>
#include <vector>

namespace cli {

/// As typed.
struct RenderArguments {
    std::string from;
    std::string to;
    std::string effect;
    std::vector<std::string> parameters;
    std::optional<std::string> at;
    std::optional<std::string> duration;
    std::optional<std::string> fps;
    std::optional<std::string> size;
    std::string fit = "cover";
    std::string out;
};

/// `stillframe render`. Throws a UsageError before it touches a file or the device, and other errors after.
void render(const RenderArguments& arguments, const host::DeviceOptions& device_options);

} // namespace cli
