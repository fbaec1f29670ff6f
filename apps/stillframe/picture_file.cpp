#include "picture_file.hpp"

#include <algorithm>
#include <array>
#include <cerrno>
#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <memory>
#include <string_view>
#include <system_error>

namespace cli {
namespace {

using Bytes = std::string_view;

/// Twice the largest picture of most devices, uncompressed.
constexpr std::size_t most_bytes = std::size_t{2} << 30;

/// Bytes past the end count as 0.
std::uint64_t byte_at(Bytes bytes, std::size_t at) {
    return at < bytes.size() ? static_cast<unsigned char>(bytes[at]) : 0;
}

std::uint64_t big_endian(Bytes bytes, std::size_t at, std::size_t size) {
    std::uint64_t number = 0;
    for (std::size_t i = 0; i < size; ++i) {
        number = number << 8U | byte_at(bytes, at + i);
    }
    return number;
}

std::uint64_t little_endian(Bytes bytes, std::size_t at, std::size_t size) {
    std::uint64_t number = 0;
    for (std::size_t i = 0; i < size; ++i) {
        number |= byte_at(bytes, at + i) << (8 * i);
    }
    return number;
}

bool png_is_whole(Bytes bytes) {
    constexpr std::size_t framing = 12;
    for (std::size_t chunk = 8; chunk + framing <= bytes.size(); chunk += framing + big_endian(bytes, chunk, 4)) {
        if (bytes.substr(chunk + 4, 4) == "IEND") {
            return true;
        }
    }
    return false;
}

/// Skips segments by their length, as a thumbnail inside one has an end marker of its own.
bool jpeg_is_whole(Bytes bytes) {
    constexpr std::uint64_t end_of_image = 0xd9;
    for (std::size_t at = bytes.find('\xff'); at != Bytes::npos; at = bytes.find('\xff', at)) {
        const std::uint64_t marker = byte_at(bytes, ++at);
        if (marker == end_of_image) {
            return true;
        }
        const bool has_length = marker >= 0xc0 && marker != 0xff && (marker < 0xd0 || marker > 0xd8);
        if (has_length) {
            at += 1 + big_endian(bytes, at + 1, 2);
        }
    }
    return false;
}

bool webp_is_whole(Bytes bytes) {
    return bytes.size() >= 8 + little_endian(bytes, 4, 4);
}

/// Goes by the rows, since writers often get the header's file size wrong.
bool bmp_is_whole(Bytes bytes) {
    const std::uint64_t header_size = little_endian(bytes, 14, 4);
    const std::uint64_t pixels_at = little_endian(bytes, 10, 4);
    if (header_size == 0 || bytes.size() <= std::max(14 + header_size, pixels_at)) {
        return false;
    }
    const std::uint64_t present = bytes.size() - pixels_at;
    const bool from_os2 = header_size == 12;
    const std::uint64_t compression = from_os2 ? 0 : little_endian(bytes, 30, 4);
    if (compression == 1 || compression == 2) {
        return present >= little_endian(bytes, 34, 4);
    }
    const std::size_t field = from_os2 ? 2 : 4;
    const std::uint64_t row_bits = little_endian(bytes, 18, field) * little_endian(bytes, 20 + 2 * field, 2);
    const std::int64_t signed_rows = static_cast<std::int32_t>(little_endian(bytes, 18 + field, field));
    return signed_rows == 0 || present / std::abs(signed_rows) >= (row_bits + 31) / 32 * 4;
}

/// TGA has no signature, so this asks whether the header makes sense.
bool looks_like_tga(Bytes bytes) {
    const std::uint64_t type = byte_at(bytes, 2) & ~8U;
    const std::uint64_t bits = byte_at(bytes, 16);
    return byte_at(bytes, 1) <= 1 && type >= 1 && type <= 3 &&
           (bits == 8 || bits == 15 || bits == 16 || bits == 24 || bits == 32);
}

struct Container {
    const char* format;
    bool (*matches)(Bytes);
    /// Null where the decoder notices by itself.
    bool (*is_whole)(Bytes);
};

constexpr std::array containers{
    Container{"png", [](Bytes bytes) { return bytes.starts_with("\x89PNG"); }, png_is_whole},
    Container{"jpeg", [](Bytes bytes) { return bytes.starts_with("\xff\xd8\xff"); }, jpeg_is_whole},
    Container{"webp", [](Bytes bytes) { return bytes.starts_with("RIFF") && bytes.find("WEBP") == 8; }, webp_is_whole},
    Container{"bmp", [](Bytes bytes) { return bytes.starts_with("BM"); }, bmp_is_whole},
    Container{"tga", looks_like_tga, nullptr}};

/// Returns false at the end of the file.
bool read_more(std::FILE* file, std::string& bytes) {
    constexpr std::size_t block = 1 << 18;
    const std::size_t had = bytes.size();
    bytes.resize(had + block);
    bytes.resize(had + std::fread(&bytes[had], 1, block, file));
    if (std::ferror(file) != 0) {
        throw std::system_error(errno, std::generic_category());
    }
    if (bytes.size() > most_bytes) {
        throw std::runtime_error("the file is larger than 2 GiB");
    }
    return std::feof(file) == 0;
}

} // namespace

PictureFile read_picture_file(const std::string& path) {
    const auto close = [](std::FILE* file) { std::fclose(file); };
    const std::unique_ptr<std::FILE, decltype(close)> stream(std::fopen(path.c_str(), "rb"));
    if (!stream) {
        throw std::system_error(errno, std::generic_category());
    }
    PictureFile file;
    bool more = read_more(stream.get(), file.bytes);
    const auto* container =
        std::ranges::find_if(containers, [&](const auto& kind) { return kind.matches(file.bytes); });
    if (container == containers.end()) {
        throw std::runtime_error(file.bytes.empty() ? "the file is empty"
                                                    : "it is not a PNG, JPEG, WebP, BMP or TGA picture");
    }
    while (more) {
        more = read_more(stream.get(), file.bytes);
    }
    file.format = container->format;
    file.truncated = container->is_whole != nullptr && !container->is_whole(file.bytes);
    return file;
}

} // namespace cli
