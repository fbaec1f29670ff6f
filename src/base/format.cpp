#include "base/format.hpp"

#include "base/hot_code.hpp"

#include <stillframe/pixels.hpp>

#include <array>

namespace stillframe {
namespace base {

STILLFRAME_EACH_FRAME const FormatFacts& facts(Format format) {
    using enum Numeric;
    // In the order of the enumerators.
    static constexpr auto table = std::to_array<FormatFacts>({
        {"unknown", 0, 0, integer},  {"rgba8", 4, 4, unorm},       {"rgba8_srgb", 4, 4, unorm},
        {"bgra8", 4, 4, unorm},      {"bgra8_srgb", 4, 4, unorm},  {"rgb10a2", 4, 4, unorm},
        {"bgr10a2", 4, 4, unorm},    {"rg11b10f", 4, 3, floating}, {"rgba16", 8, 4, unorm},
        {"rgba16f", 8, 4, floating}, {"rgba32f", 16, 4, floating}, {"r8", 1, 1, unorm},
        {"rg8", 2, 2, unorm},        {"r16", 2, 1, unorm},         {"rg16", 4, 2, unorm},
        {"r16f", 2, 1, floating},    {"rg16f", 4, 2, floating},    {"r32f", 4, 1, floating},
        {"rg32f", 8, 2, floating},   {"r32ui", 4, 1, integer},     {"d16", 2, 1, depth},
        {"d24", 4, 1, depth},        {"d24s8", 4, 1, depth},       {"d32f", 4, 1, depth},
        {"d32fs8", 8, 1, depth},     {"s8", 1, 1, integer},        {"rgb8", 3, 3, unorm},
        {"nv12", 1, 3, yuv},         {"i420", 1, 3, yuv},
    });
    static_assert(table.size() == static_cast<std::size_t>(Format::i420) + 1);
    const auto index = static_cast<std::size_t>(format);
    return table[index < table.size() ? index : 0];
}

STILLFRAME_EACH_FRAME bool is_srgb(Format format) {
    return without_srgb(format) != format;
}

STILLFRAME_EACH_FRAME Format without_srgb(Format format) {
    switch (format) {
    case Format::rgba8_srgb: return Format::rgba8;
    case Format::bgra8_srgb: return Format::bgra8;
    default: return format;
    }
}

STILLFRAME_EACH_FRAME bool is_color(Format format) {
    const Numeric numeric = facts(format).numeric;
    return numeric == Numeric::unorm || numeric == Numeric::floating;
}

STILLFRAME_EACH_FRAME bool has_stencil(Format format) {
    return format == Format::d24s8 || format == Format::d32fs8 || format == Format::s8;
}

bool holds_rows(std::size_t bytes, const PixelLayout& layout) {
    const std::size_t row_bytes = std::size_t{layout.size.width} * bytes_per_pixel(layout.format);
    const std::size_t gaps = layout.size.height - 1;
    return layout.pitch >= row_bytes && bytes >= row_bytes && (gaps == 0 || layout.pitch <= (bytes - row_bytes) / gaps);
}

STILLFRAME_EACH_FRAME ColorSpace resolve(ColorSpace space, Format format) {
    if (space != ColorSpace::automatic) {
        return space;
    }
    if (facts(format).channels < 3) {
        return ColorSpace::data;
    }
    return facts(format).numeric == Numeric::floating ? ColorSpace::linear : ColorSpace::srgb;
}

} // namespace base

const char* name(Format format) {
    return base::facts(format).name;
}

STILLFRAME_EACH_FRAME std::uint32_t bytes_per_pixel(Format format) {
    return base::facts(format).bytes;
}

} // namespace stillframe
