// Facts about pixel formats.
#pragma once

#include <stillframe/pixels.hpp>

#include <cstdint>

namespace stillframe::base {

enum class Numeric : std::uint8_t { unorm, floating, integer, depth, yuv };

struct FormatFacts {
    const char* name;
    std::uint32_t bytes;
    std::uint32_t channels;
    Numeric numeric;
};

const FormatFacts& facts(Format format);

/// Whether the hardware applies the sRGB curve when it samples or draws this format.
bool is_srgb(Format format);
/// The format with the same bits and no hardware curve.
Format without_srgb(Format format);
/// Whether it holds something that can be filtered and drawn: not ids, depth or stencil.
bool is_color(Format format);
bool has_stencil(Format format);

/// Whether `bytes` hold the first plane of a picture that is not empty. Its last row needs no padding, so that a
/// rectangle of a larger picture can be viewed in place.
bool holds_rows(std::size_t bytes, const PixelLayout& layout);

/// Resolves ColorSpace::automatic.
ColorSpace resolve(ColorSpace space, Format format);

} // namespace stillframe::base
