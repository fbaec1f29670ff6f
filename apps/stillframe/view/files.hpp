// Watching, reading and writing the text files that a designer also has open in an editor.
#pragma once

#include <array>
#include <cstdint>
#include <filesystem>
#include <string>
#include <string_view>

namespace view {

using Path = std::filesystem::path;

/// Follows a name rather than a file, so it also sees an editor save by renaming.
class FileWatch {
public:
    FileWatch() = default;
    explicit FileWatch(Path path);

    const Path& path() const { return path_; }

    /// True once for each change, and only after two calls have seen the same, so that a save is not caught halfway.
    bool changed();

private:
    using Stamp = std::array<std::int64_t, 4>;

    Stamp stamp() const;

    Path path_;
    Stamp reported_{};
    Stamp latest_{};
};

/// In lower case, with its dot.
std::string extension_of(const Path& path);

/// Whether the name is taken, be it by a broken link.
bool is_taken(const Path& path);

/// These three throw errors that name the file. A folder is no file, and nor is a pipe, which would block the window.
void require_file(const Path& path);
std::string read_text(const Path& path, std::size_t most_bytes);
/// The file appears whole or not at all. One that was there keeps its permissions, and the links to it.
void write_text(const Path& path, const std::string& text);

/// The TOML text `fresh`, with each comment of `old` at the key that it had there. Those whose key is gone come last.
std::string with_comments_of(std::string_view old, std::string_view fresh);

/// Puts the line of `source` that each `file:line:` in `message` refers to under it.
std::string with_quoted_lines(std::string_view message, const Path& file, std::string_view source);

} // namespace view
