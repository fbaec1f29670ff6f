// What the pack shader is told. Both structs mirror render/shaders/pack.glsl.
#pragma once

#include <array>
#include <cstdint>

namespace stillframe::render {

/// The fixed choices of one pack pipeline. Each field is a constant of the shader, in this order.
struct Conversion {
    /// Word-sized, like the shader's constants.
    // NOLINTBEGIN(performance-enum-size)
    enum class Encoding : std::uint32_t {
        unorm8,
        unorm16,
        float16,
        float32,
        rgb10a2,
        rg11b10f,
        unorm24,
        integer,
        luma,
        chroma_pairs,  ///< NV12's second plane.
        chroma_planes, ///< I420's U plane and V plane, one below the other.
    };
    enum class Channels : std::uint32_t { rgba, bgra, grey };
    /// `back_to_srgb`, only for `decode`, undoes what the sampler did to an sRGB format that holds data.
    enum class Curve : std::uint32_t { none, srgb, pq, back_to_srgb };
    enum class Gamut : std::uint32_t { same, to_bt709, to_bt2020 };
    /// `unpremultiply_light` is for the encoded values of an sRGB format, whose blending saw them decoded.
    enum class AlphaStep : std::uint32_t { keep, opaque, unpremultiply, unpremultiply_light };
    enum class Scaling : std::uint32_t { none, nearest, tent, tent_by_alpha };
    enum class Depth : std::uint32_t { stored, perspective, orthographic };
    // NOLINTEND(performance-enum-size)

    Encoding encoding = Encoding::unorm8;
    std::uint32_t pixel_bytes = 4;
    std::uint32_t whole_words = 1; ///< Whether every row starts on a word.
    Channels channels = Channels::rgba;
    std::uint32_t one_channel = 0; ///< Whether the source's only channel is to be spread over RGB.
    Curve decode = Curve::none;
    Gamut gamut = Gamut::same;
    std::uint32_t roll_off = 0;
    Curve encode = Curve::none;
    AlphaStep alpha = AlphaStep::keep;
    Scaling scaling = Scaling::none;
    Depth depth = Depth::stored;
    std::uint32_t samples = 1;      ///< How many of the source's samples are averaged.
    std::uint32_t multisampled = 0; ///< These two pick the type of the sampler.
    std::uint32_t integer_source = 0;

    bool operator==(const Conversion&) const = default;
};

struct PackUniforms {
    /// Where the picture's top left is stored, and then the picture's size.
    std::array<std::int32_t, 4> source{};
    /// The size that the source is scaled to, and then the pitch and row count of this plane.
    std::array<std::int32_t, 4> result{};
    /// The width and height of this pass in words, its first row, and the index of its first word in the bound range.
    std::array<std::int32_t, 4> grid{};
    /// The step from one picture row to the next in the source, 1 or -1; the number of words in this plane; and 1 if
    /// the result is flipped.
    std::array<std::int32_t, 4> rows{};
    /// Distance, or for a perspective camera its reciprocal, at depth 0 and at depth 1.
    std::array<float, 4> depth{};
};

} // namespace stillframe::render
