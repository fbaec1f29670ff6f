// What file names say. Errors give the cause; callers add the file's name.
#pragma once

#include <stillframe/encode.hpp>

#include <chrono>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

namespace stillframe::media {

enum class VideoType : std::uint8_t { mp4, webm, gif };

/// Neither of these allocates.
std::optional<FileType> picture_type(std::string_view path);
std::optional<VideoType> video_type(std::string_view path);

/// Refuses what the operating system would take for another name.
Status check_name(std::string_view path);

/// The type of a picture that can be saved under this name.
Result<FileType> check_picture_name(std::string_view path);

/// All after the last slash.
std::string_view file_name(std::string_view path);

/// As `sequence_path`.
Result<std::string> numbered_path(std::string_view pattern, std::uint64_t index);

/// `path` with the time before its extension, and `attempt` too from 2 on.
std::string dated_path(std::string_view path, std::chrono::system_clock::time_point time, std::uint64_t attempt);

} // namespace stillframe::media
