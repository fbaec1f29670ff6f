// What the decoders leave undone: they cannot tell TGA by its content, and show a file that was cut short as if it
// were whole. This looks at containers only, and decodes nothing.
#pragma once

#include <string>

namespace cli {

struct PictureFile {
    std::string bytes;
    /// gdk-pixbuf's name for the format.
    const char* format = nullptr;
    bool truncated = false;
};

/// Throws the cause, without the file's name, if it cannot be read or is in none of the formats.
PictureFile read_picture_file(const std::string& path);

} // namespace cli
