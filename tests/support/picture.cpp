#include "support/picture.hpp"

#include <algorithm>
#include <cstdlib>
#include <cstring>
#include <stdexcept>
#include <string>

namespace test {
namespace {

std::size_t offset_of(const Picture& picture, std::uint32_t x, std::uint32_t y) {
    if (x >= picture.size.width || y >= picture.size.height) {
        throw std::out_of_range("the pixel is outside the picture");
    }
    return (std::size_t{y} * picture.size.width + x) * picture.pixel_bytes;
}

/// `row_at(y)` points at the bytes for row `y`.
template <class RowAt>
void copy_rows(Picture& picture, RowAt row_at) {
    for (std::uint32_t y = 0; y < picture.size.height; ++y) {
        std::memcpy(picture.pixel(0, y).data(), row_at(y), std::size_t{picture.size.width} * picture.pixel_bytes);
    }
}

template <class ColorAt>
Picture painted(stillframe::Size size, ColorAt color_at) {
    Picture picture(size);
    std::byte* next = picture.bytes.data();
    for (std::uint32_t y = 0; y < size.height; ++y) {
        for (std::uint32_t x = 0; x < size.width; ++x, next += sizeof(Rgba)) {
            const Rgba color = color_at(x, y);
            std::memcpy(next, color.data(), sizeof color);
        }
    }
    return picture;
}

std::string shape_of(const Picture& picture) {
    return std::to_string(picture.size.width) + "x" + std::to_string(picture.size.height) + " of " +
           std::to_string(picture.pixel_bytes) + " bytes";
}

std::string describe(std::span<const std::byte> pixel) {
    std::string text;
    for (const std::byte value : pixel) {
        text += text.empty() ? "(" : ", ";
        text += std::to_string(std::to_integer<int>(value));
    }
    return text + ")";
}

} // namespace

Picture::Picture(stillframe::Size dimensions, std::uint32_t bytes_each)
    : size(dimensions), pixel_bytes(bytes_each), bytes(std::size_t{size.width} * size.height * pixel_bytes) {}

Picture::Picture(const stillframe::PixelView& view)
    : Picture(view.layout.size, stillframe::bytes_per_pixel(view.layout.format)) {
    copy_rows(*this, [&](std::uint32_t y) { return view.row(y).data(); });
}

std::span<std::byte> Picture::pixel(std::uint32_t x, std::uint32_t y) {
    return std::span(bytes).subspan(offset_of(*this, x, y), pixel_bytes);
}

std::span<const std::byte> Picture::pixel(std::uint32_t x, std::uint32_t y) const {
    return std::span(bytes).subspan(offset_of(*this, x, y), pixel_bytes);
}

Rgba Picture::at(std::uint32_t x, std::uint32_t y) const {
    Rgba color{};
    std::memcpy(color.data(), pixel(x, y).data(), std::min<std::size_t>(pixel_bytes, color.size()));
    return color;
}

void Picture::set(std::uint32_t x, std::uint32_t y, Rgba color) {
    std::memcpy(pixel(x, y).data(), color.data(), std::min<std::size_t>(pixel_bytes, color.size()));
}

Picture pattern(stillframe::Size size, std::uint32_t frame) {
    return painted(size, [frame](std::uint32_t x, std::uint32_t y) {
        const auto low = [](std::uint32_t value) { return static_cast<std::uint8_t>(value); };
        // The odd factor and the flipped bit keep neighbouring frames far apart, and frame 0 half visible.
        return Rgba{low(x), low(y + 37 * frame), low((x >> 8 & 31U) | (y >> 8) << 5),
                    low(((y >> 11 & 3U) | frame << 2) ^ 128U)};
    });
}

Picture solid(stillframe::Size size, Rgba color) {
    return painted(size, [color](std::uint32_t /*x*/, std::uint32_t /*y*/) { return color; });
}

Picture opaque(Picture picture) {
    for (std::size_t alpha = 3; alpha < picture.bytes.size(); alpha += picture.pixel_bytes) {
        picture.bytes[alpha] = std::byte{255};
    }
    return picture;
}

Picture red_and_blue_swapped(Picture picture) {
    for (std::size_t blue = 2; blue < picture.bytes.size(); blue += picture.pixel_bytes) {
        std::swap(picture.bytes[blue - 2], picture.bytes[blue]);
    }
    return picture;
}

Picture upside_down(const Picture& picture) {
    Picture result(picture.size, picture.pixel_bytes);
    copy_rows(result, [&](std::uint32_t y) { return picture.pixel(0, picture.size.height - 1 - y).data(); });
    return result;
}

Picture cropped(const Picture& picture, stillframe::Rect rect) {
    if (rect.x + rect.width > picture.size.width) {
        throw std::out_of_range("the rectangle is outside the picture");
    }
    Picture result(rect.size(), picture.pixel_bytes);
    copy_rows(result, [&](std::uint32_t y) { return picture.pixel(rect.x, rect.y + y).data(); });
    return result;
}

testing::AssertionResult same_picture(const Picture& actual, const Picture& expected, int tolerance) {
    if (actual.size != expected.size || actual.pixel_bytes != expected.pixel_bytes) {
        return testing::AssertionFailure() << "the picture is " << shape_of(actual) << ", not " << shape_of(expected);
    }
    if (actual.bytes.empty()) {
        return testing::AssertionFailure() << "both pictures are empty";
    }
    if (std::memcmp(actual.bytes.data(), expected.bytes.data(), actual.bytes.size()) == 0) {
        return testing::AssertionSuccess();
    }
    const auto close = [tolerance](std::byte a, std::byte b) {
        return std::abs(std::to_integer<int>(a) - std::to_integer<int>(b)) <= tolerance;
    };
    const auto differing = std::ranges::mismatch(actual.bytes, expected.bytes, close).in1;
    if (differing == actual.bytes.end()) {
        return testing::AssertionSuccess();
    }
    const auto index = static_cast<std::uint32_t>((differing - actual.bytes.begin()) / actual.pixel_bytes);
    const std::uint32_t x = index % actual.size.width;
    const std::uint32_t y = index / actual.size.width;
    return testing::AssertionFailure() << "pixel " << x << "," << y << " is " << describe(actual.pixel(x, y))
                                       << ", not " << describe(expected.pixel(x, y)) << " within " << tolerance;
}

} // namespace test
