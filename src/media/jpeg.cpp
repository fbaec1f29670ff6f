#include "media/codecs.hpp"

#include "base/format.hpp"
#include "base/text.hpp"

#include <turbojpeg.h>

#include <limits>
#include <memory>

namespace stillframe::media {
namespace {

using namespace std::string_view_literals;

/// An APP1 segment with the least Exif that says "sRGB".
constexpr std::string_view srgb_tag = "\xFF\xE1\0\x34"
                                      "Exif\0\0"
                                      "MM\0\x2A\0\0\0\x08"                          // Big-endian TIFF.
                                      "\0\1\x87\x69\0\4\0\0\0\1\0\0\0\x1A\0\0\0\0"  // One entry: where Exif's are.
                                      "\0\1\xA0\x01\0\3\0\0\0\1\0\1\0\0\0\0\0\0"sv; // One entry: ColorSpace is 1.

TJPF pixel_format(Format format) {
    switch (base::without_srgb(format)) {
    case Format::rgb8: return TJPF_RGB;
    case Format::rgba8: return TJPF_RGBX;
    case Format::bgra8: return TJPF_BGRX;
    case Format::r8: return TJPF_GRAY;
    default: return TJPF_UNKNOWN;
    }
}

} // namespace

Result<Bytes> encode_jpeg(const PixelView& pixels, const EncodeOptions& options) {
    const PixelLayout& layout = pixels.layout;
    const TJPF format = pixel_format(layout.format);
    if (format == TJPF_UNKNOWN) {
        return unsupported_format("JPEG", layout.format, "rgb8, rgba8, bgra8 and r8");
    }
    const ColorSpace space = base::resolve(layout.color_space, layout.format);
    if (space != ColorSpace::srgb && space != ColorSpace::data) {
        return base::make_error(ErrorCode::unsupported, "JPEG cannot hold ", space, " colour; use PNG or EXR");
    }
    if (layout.pitch > std::numeric_limits<int>::max()) {
        return base::make_error(ErrorCode::too_large, "a pitch of ", layout.pitch, " bytes is too large for JPEG");
    }
    constexpr int default_quality = 90;
    const int quality = options.jpeg_quality != 0 ? static_cast<int>(options.jpeg_quality) : default_quality;
    const TJSAMP color_sampling = quality > default_quality ? TJSAMP_444 : TJSAMP_420;

    const std::unique_ptr<void, int (*)(tjhandle)> encoder(tjInitCompress(), tjDestroy);
    if (!encoder) {
        return Error::fixed(ErrorCode::out_of_memory, "out of memory");
    }
    unsigned char* start = nullptr;
    unsigned long size = 0;
    const int failed = tjCompress2(encoder.get(), reinterpret_cast<const unsigned char*>(pixels.bytes.data()),
                                   static_cast<int>(layout.size.width), static_cast<int>(layout.pitch),
                                   static_cast<int>(layout.size.height), format, &start, &size,
                                   format == TJPF_GRAY ? TJSAMP_GRAY : color_sampling, quality, TJFLAG_ACCURATEDCT);
    const std::unique_ptr<unsigned char, void (*)(unsigned char*)> owner(start, tjFree);
    if (failed != 0) {
        return base::make_error(ErrorCode::io, "libjpeg-turbo failed: ", tjGetErrorStr2(encoder.get()));
    }

    // The JFIF segment has to stay first. It follows the start marker, and its length follows its own marker.
    const auto encoded = std::as_bytes(std::span(start, size));
    const std::size_t after_jfif = 4 + (std::size_t{start[4]} << 8U | start[5]);
    Bytes file;
    file.reserve(size + srgb_tag.size());
    append(file, encoded.first(after_jfif));
    append(file, space == ColorSpace::srgb ? srgb_tag : "");
    append(file, encoded.subspan(after_jfif));
    return file;
}

} // namespace stillframe::media
