// The bits of each format, as the Vulkan specification defines them. Nothing here asks the library.
#pragma once

#include "support/picture.hpp"

namespace test {

/// Red, green, blue and alpha; or one depth, id or stencil value.
using Values = std::array<double, 4>;

enum class Family : std::uint8_t { color, depth, ids, stencil };
enum class Number : std::uint8_t { unorm, floating, integer };

struct Channel {
    std::uint32_t first_bit = 0;
    std::uint32_t bits = 0;
};

struct Texel {
    stillframe::Format format{};
    Family family{};
    Number number{};
    std::uint32_t bytes = 0;
    /// In the order of Values. Of a depth-stencil format, the depth.
    std::vector<Channel> channels;
    bool srgb = false;
    bool has_stencil = false;

    /// The stored numbers, with no curve. Missing channels are 0.
    Values load(std::span<const std::byte> texel) const;
    /// Rounds to the nearest. `texel` must be all zeros.
    void store(const Values& values, std::span<std::byte> texel) const;
    /// The distance between the numbers that `channel` can hold near `value`.
    double step(std::size_t channel, double value) const;
    /// Of its finite numbers.
    double largest(std::size_t channel) const;
};

/// Every format that a source may have.
std::span<const Texel> source_texels();
const Texel& texel_of(stillframe::Format format);

/// Rows of `size.width` pixels, from the top. Values that run out start again.
Picture picture_of(stillframe::Format format, stillframe::Size size, const std::vector<Values>& values);

/// Random finite values, with both ends of the range among them. Float colour goes below 0 and well above 1.
Picture noise(stillframe::Format format, stillframe::Size size, std::uint32_t seed = 1);

} // namespace test
