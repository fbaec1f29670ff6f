// The vocabulary for describing pictures. Coordinates start at the top left.
#pragma once

#include <cstdint>

namespace stillframe {

struct Size {
    std::uint32_t width = 0;
    std::uint32_t height = 0;

    bool operator==(const Size&) const = default;
};

struct Rect {
    std::int32_t x = 0;
    std::int32_t y = 0;
    std::uint32_t width = 0;
    std::uint32_t height = 0;

    Size size() const { return {width, height}; }
    bool operator==(const Rect&) const = default;
};

/// sRGB-encoded, as a colour picker gives it. On an HDR target, white is 203 nits.
struct Color {
    float r = 0;
    float g = 0;
    float b = 0;
    float a = 1;
};

/// How a picture meets a target of another shape.
enum class Fit : std::uint8_t {
    cover,   ///< Fills the target and crops the excess.
    contain, ///< Shows all of it, between bars.
    stretch,
};

/// Which row of a picture comes first in its image.
enum class Origin : std::uint8_t { top_left, bottom_left };

/// What the stored numbers mean.
enum class ColorSpace : std::uint8_t {
    automatic, ///< `linear` for float RGB, `srgb` for other RGB, `data` for the rest.
    srgb,      ///< Display-encoded, BT.709 primaries.
    linear,    ///< Linear light, BT.709 primaries, 1.0 at SDR white.
    pq,        ///< HDR10: the ST 2084 curve, BT.2020 primaries.
    data,      ///< Not a colour: no curve is ever applied.
};

/// Memory layouts. Channels of whole bytes are named in memory order; packed ones from the lowest bit up.
enum class Format : std::uint8_t {
    unknown,
    rgba8,
    rgba8_srgb,
    bgra8,
    bgra8_srgb,
    rgb10a2,
    bgr10a2,
    rg11b10f,
    rgba16,
    rgba16f,
    rgba32f,
    r8,
    rg8,
    r16,
    rg16,
    r16f,
    rg16f,
    r32f,
    rg32f,
    r32ui,
    d16,
    d24,   ///< In the low bits of 32; the rest are undefined.
    d24s8, ///< Sources only.
    d32f,
    d32fs8, ///< Sources only.
    s8,
    rgb8, ///< Results only.
    nv12, ///< Results only: BT.709 limited range, a Y plane and then interleaved U and V at half size.
    i420, ///< Results only: as nv12, with U and V in planes of their own.
};

/// The enumerator's name, as a static string.
const char* name(Format format);
const char* name(ColorSpace space);

/// For nv12 and i420, of the Y plane.
std::uint32_t bytes_per_pixel(Format format);

} // namespace stillframe
