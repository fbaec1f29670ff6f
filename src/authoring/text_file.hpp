#pragma once

#include <stillframe/result.hpp>

#include <filesystem>
#include <string>

namespace stillframe::authoring {

/// Refuses what is not a regular file, without opening it, since a pipe or a device might never end.
/// Errors start with the file's name.
Result<std::string> read_text_file(const std::filesystem::path& file, std::size_t most_bytes);

/// `path::string` is in the system's code page on Windows.
std::string to_utf8(const std::filesystem::path& path);

} // namespace stillframe::authoring
