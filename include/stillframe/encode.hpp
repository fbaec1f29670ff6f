// Turning pixels into picture files, on the calling thread. A Saver does the same off the frame thread.
#pragma once

#include <stillframe/pixels.hpp>
#include <stillframe/result.hpp>

#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <string>
#include <string_view>
#include <vector>

namespace stillframe {

/// Refers to a file name in UTF-8, without copying it. Only for parameters.
class PathRef {
public:
    PathRef(const char* text) : text_(text != nullptr ? text : "") {}
    PathRef(std::string_view text) : text_(text) {}
    PathRef(const std::string& text) : text_(text) {}
    PathRef(const std::filesystem::path& path) : text_(path.native()) {}

    std::string_view text() const { return text_; }

private:
    std::string_view text_;
};

/// docs/saving.md lists the formats that each takes.
enum class FileType : std::uint8_t { png, jpeg, exr };

/// From the extension, in either case: .png, .jpg, .jpeg or .exr. The error names the file.
Result<FileType> file_type(PathRef path);

/// Zero means the default.
struct EncodeOptions {
    /// 1 to 100. Default 90. Above 90, colour is kept at full resolution.
    std::uint32_t jpeg_quality = 0;
    /// Names the channel of a one-channel float EXR `Z`, which compositors take for depth, and not `Y`.
    bool exr_depth = false;
    /// The most threads that share one PNG, the calling one included. Default: half of the cores, at most 8.
    /// The file is the same for any number.
    std::uint32_t threads = 0;
};

/// The bytes of a file that holds `pixels`, tagged with their colour space. AlphaKind::opaque leaves out the alpha
/// channel. No curve is applied and no bits are rounded away: a format that `type` cannot hold is refused.
/// Blocks and allocates. Any thread.
Result<std::vector<std::byte>> encode(const PixelView& pixels, FileType type, const EncodeOptions& options = {});

/// Encodes by the extension, and writes the file whole or not at all. Blocks. Any thread.
Status write_picture(const PixelView& pixels, PathRef path, const EncodeOptions& options = {});

} // namespace stillframe
