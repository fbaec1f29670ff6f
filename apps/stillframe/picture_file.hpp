// What the decoders leave undone: they cannot tell TGA by its content, show a file that was cut short as if it were
// whole, and miss some of what a header says. This looks at containers only, and decodes nothing.
#pragma once

#include <string>
#include <string_view>

namespace cli {

struct PictureFile {
    std::string bytes;
    /// gdk-pixbuf's name for the format.
    const char* format = nullptr;
    bool truncated = false;
    /// Null, or one of picture_damage.hpp. It costs as much as decoding, so check the picture's size first.
    std::string (*find_damage)(std::string_view bytes) = nullptr;
    /// EXIF's, from 1 to 8, where the decoder does not read it. Otherwise 0.
    int orientation = 0;
    /// The pixels have room for alpha, but the header says that they hold none.
    bool alpha_is_padding = false;
};

/// Throws the cause, without the file's name, if it cannot be read or is in none of the formats.
PictureFile read_picture_file(const std::string& path);

} // namespace cli
