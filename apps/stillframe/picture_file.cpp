#include "picture_file.hpp"

#include "picture_damage.hpp"

#include <algorithm>
#include <array>
#include <cerrno>
#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <memory>
#include <optional>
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

std::optional<Bytes> find_png_chunk(Bytes bytes, Bytes name) {
    constexpr std::size_t framing = 12;
    for (std::size_t chunk = 8; chunk + framing <= bytes.size(); chunk += framing + big_endian(bytes, chunk, 4)) {
        if (bytes.substr(chunk + 4, 4) == name) {
            return bytes.substr(chunk + 8, big_endian(bytes, chunk, 4));
        }
    }
    return std::nullopt;
}

std::optional<Bytes> find_webp_chunk(Bytes bytes, Bytes name) {
    constexpr std::size_t framing = 8;
    for (std::size_t chunk = 12, size = 0; chunk + framing <= bytes.size(); chunk += framing + size + size % 2) {
        size = little_endian(bytes, chunk + 4, 4);
        if (bytes.substr(chunk, 4) == name) {
            return bytes.substr(chunk + framing, size);
        }
    }
    return std::nullopt;
}

/// EXIF is a TIFF file, whose first directory has the tag. 0 if it is absent or makes no sense.
int orientation_in(Bytes exif) {
    constexpr Bytes jpeg_prefix("Exif\0\0", 6);
    constexpr std::uint64_t orientation_tag = 0x112;
    constexpr std::size_t entry_size = 12;
    exif.remove_prefix(exif.starts_with(jpeg_prefix) ? jpeg_prefix.size() : 0);
    const auto number = exif.starts_with("II") ? little_endian : big_endian;
    const std::size_t directory = number(exif, 4, 4);
    for (std::size_t index = 0; index < number(exif, directory, 2); ++index) {
        const std::size_t entry = directory + 2 + index * entry_size;
        if (const std::uint64_t value = number(exif, entry + 8, 2); number(exif, entry, 2) == orientation_tag) {
            return value <= 8 ? static_cast<int>(value) : 0;
        }
    }
    return 0;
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

void inspect_png(PictureFile& file) {
    file.truncated = !find_png_chunk(file.bytes, "IEND");
    file.find_damage = find_png_damage;
    file.orientation = orientation_in(find_png_chunk(file.bytes, "eXIf").value_or(""));
}

void inspect_jpeg(PictureFile& file) {
    file.truncated = !jpeg_is_whole(file.bytes);
    file.find_damage = find_jpeg_damage;
}

void inspect_webp(PictureFile& file) {
    file.truncated = file.bytes.size() < 8 + little_endian(file.bytes, 4, 4);
    file.find_damage = find_webp_damage;
    file.orientation = orientation_in(find_webp_chunk(file.bytes, "EXIF").value_or(""));
}

void inspect_bmp(PictureFile& file) {
    file.truncated = !bmp_is_whole(file.bytes);
}

/// Its decoder notices by itself where the file ends early.
void inspect_tga(PictureFile& file) {
    const std::uint64_t alpha_bits = byte_at(file.bytes, 17) & 0xfU;
    file.alpha_is_padding = byte_at(file.bytes, 16) == 32 && alpha_bits == 0;
}

struct Container {
    const char* format;
    bool (*matches)(Bytes);
    void (*inspect)(PictureFile&);
};

constexpr std::array containers{
    Container{"png", [](Bytes bytes) { return bytes.starts_with("\x89PNG"); }, inspect_png},
    Container{"jpeg", [](Bytes bytes) { return bytes.starts_with("\xff\xd8\xff"); }, inspect_jpeg},
    Container{"webp", [](Bytes bytes) { return bytes.starts_with("RIFF") && bytes.find("WEBP") == 8; }, inspect_webp},
    Container{"bmp", [](Bytes bytes) { return bytes.starts_with("BM"); }, inspect_bmp},
    Container{"tga", looks_like_tga, inspect_tga}};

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
    container->inspect(file);
    return file;
}

} // namespace cli
