// The way from pixels to a file on the disk. Errors give the cause; callers add the file's name.
#pragma once

#include <stillframe/encode.hpp>

#include <chrono>
#include <optional>
#include <string>

namespace stillframe::media {

/// Lets go of `pixels` before it touches the disk. With a time, the file gets an automatic name, which `path` becomes.
Status save_pixels(Pixels pixels, std::string& path, const EncodeOptions& options,
                   std::optional<std::chrono::system_clock::time_point> auto_name_time = {});

} // namespace stillframe::media
