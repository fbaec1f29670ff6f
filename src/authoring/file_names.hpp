// How one file names another: relative to its own folder, in UTF-8.
#pragma once

#include <filesystem>
#include <string>
#include <string_view>

namespace stillframe::authoring {

/// Whether a value is a file's name rather than a keyword or a colour.
bool is_file_name(std::string_view text);

/// The path to open for `name` as written in `file`. Either kind of slash separates folders.
std::filesystem::path resolve_name(std::string_view name, const std::filesystem::path& file);

/// What to write in `file` so that it names `target`.
std::string relative_name(const std::filesystem::path& target, const std::filesystem::path& file);

} // namespace stillframe::authoring
