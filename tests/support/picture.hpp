// Reference pictures on the CPU, made and compared without the library.
#pragma once

#include <stillframe/pixels.hpp>

#include <gtest/gtest.h>

#include <array>
#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

namespace test {

using Rgba = std::array<std::uint8_t, 4>;

/// Tightly packed rows, from the top.
struct Picture {
    Picture() = default;
    /// All zeros.
    explicit Picture(stillframe::Size dimensions, std::uint32_t bytes_each = 4);
    /// Copies the rows of a result's first plane, by the pitch that it reports.
    Picture(const stillframe::PixelView& view);
    Picture(const stillframe::Pixels& pixels) : Picture(pixels.view()) {}

    std::span<std::byte> pixel(std::uint32_t x, std::uint32_t y);
    std::span<const std::byte> pixel(std::uint32_t x, std::uint32_t y) const;
    /// The first four bytes of a pixel, in memory order.
    Rgba at(std::uint32_t x, std::uint32_t y) const;
    void set(std::uint32_t x, std::uint32_t y, Rgba color);

    stillframe::Size size{};
    std::uint32_t pixel_bytes = 4;
    std::vector<std::byte> bytes;
};

/// RGBA8 whose every pixel is unique up to 8192x8192 and 64 frames. That takes all four channels; RGB alone is unique
/// up to 8192x2048 in one frame, and changes in every pixel from frame to frame.
Picture pattern(stillframe::Size size, std::uint32_t frame = 0);
Picture solid(stillframe::Size size, Rgba color);

Picture opaque(Picture picture);
Picture red_and_blue_swapped(Picture picture);
Picture upside_down(const Picture& picture);
Picture cropped(const Picture& picture, stillframe::Rect rect);

/// `EXPECT_TRUE(same_picture(actual, expected))`. No byte may differ by more than `tolerance`.
testing::AssertionResult same_picture(const Picture& actual, const Picture& expected, int tolerance = 0);

} // namespace test
