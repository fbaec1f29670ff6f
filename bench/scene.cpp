#include "scene.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <cstring>

namespace bench {
namespace {

/// A prime, so that offsets repeat only after its square.
constexpr std::uint32_t margin = 251;
constexpr std::size_t spots = 64;

std::pair<std::uint32_t, std::uint32_t> offset_of(std::uint64_t picture) {
    // Long strides, so that neighbouring pictures differ even after lossy video coding.
    return {picture * 37 % margin, (picture * 59 + picture / margin) % margin};
}

std::pair<std::uint32_t, std::uint32_t> place_of(std::size_t spot, Size size) {
    const std::size_t index = spot * (rgba_bytes(size) / 4 - 1) / (spots - 1);
    return {index % size.width, index / size.width};
}

template <class Number>
Number number_at(Bytes bytes, std::size_t index) {
    Number number{};
    std::memcpy(&number, &bytes[index * sizeof(number)], sizeof(number));
    return number;
}

/// A channel of one pixel, as an encoded level from 0 to 255.
double level(const sf::PixelLayout& layout, Bytes pixel, std::size_t channel) {
    double value = 0;
    switch (layout.format) {
    case sf::Format::r16:
    case sf::Format::rgba16: return number_at<std::uint16_t>(pixel, channel) / 257.0;
    case sf::Format::r32f:
    case sf::Format::rgba32f: value = number_at<float>(pixel, channel); break;
    case sf::Format::rgba16f: {
        const int half = number_at<std::uint16_t>(pixel, channel);
        value = std::ldexp((half & 1023) + (half >= 1024 ? 1024 : 0), std::max(half >> 10, 1) - 25);
        break;
    }
    case sf::Format::bgra8: return int(pixel[channel < 3 ? 2 - channel : 3]);
    default: return int(pixel[channel]);
    }
    return 255 * (value <= 0.0031308 ? 12.92 * value : 1.055 * std::pow(value, 1 / 2.4) - 0.055);
}

double luma(Bytes rgba) {
    return 0.2126 * int(rgba[0]) + 0.7152 * int(rgba[1]) + 0.0722 * int(rgba[2]);
}

/// Whether the chroma of a video picture at `x` and `y` is that of the 2x2 pixels `block`.
bool has_chroma(const sf::PixelView& view, std::uint32_t x, std::uint32_t y, const std::array<Bytes, 4>& block) {
    std::array<double, 2> expected{128, 128};
    for (const Bytes pixel : block) {
        expected[0] += (int(pixel[2]) - luma(pixel)) / 1.8556 * 224 / 255 / 4;
        expected[1] += (int(pixel[0]) - luma(pixel)) / 1.5748 * 224 / 255 / 4;
    }
    const bool paired = view.layout.format == sf::Format::nv12;
    for (std::uint32_t i = 0; i < 2; ++i) {
        const sf::Plane plane = view.layout.plane(paired ? 1 : 1 + i);
        const std::byte sample = view.bytes[plane.offset + y / 2 * plane.pitch + (paired ? x / 2 * 2 + i : x / 2)];
        if (std::abs(int(sample) - expected[i]) > 1) {
            return false;
        }
    }
    return true;
}

} // namespace

std::string label(Size size) {
    for (const auto& [known, name] :
         {std::pair{Size{1920, 1080}, "1080p"}, {Size{3840, 2160}, "4K"}, {Size{7680, 4320}, "8K"}}) {
        if (size == known) {
            return name;
        }
    }
    return std::to_string(size.width) + "x" + std::to_string(size.height);
}

Shot rgba_shot(Size size, Bytes bytes, sf::Origin origin) {
    return {{{size, sf::Format::rgba8, rgba_bytes({size.width, 1})}, bytes}, origin};
}

Pattern::Pattern(Size size, const Picture& tile) : whole_{{size.width + margin, size.height + margin}}, size_(size) {
    whole_.bytes.resize(rgba_bytes(whole_.size));
    for (std::size_t y = 0, at = 0; y < whole_.size.height; ++y) {
        for (std::size_t x = 0; x < whole_.size.width; ++x, at += 4) {
            std::array texel{std::byte(x), std::byte(y), std::byte(x / 256 * 15 + y / 256), std::byte{255}};
            if (!tile.bytes.empty()) {
                std::memcpy(texel.data(),
                            &tile.bytes[(y % tile.size.height * tile.size.width + x % tile.size.width) * 3], 3);
            }
            std::ranges::copy(texel, &whole_.bytes[at]);
        }
    }
}

Bytes Pattern::row(std::uint64_t picture, std::uint32_t y) const {
    const auto [left, top] = offset_of(picture);
    const std::size_t first = (std::size_t{y} + top) * whole_.size.width + left;
    return Bytes(whole_.bytes).subspan(first * 4, rgba_bytes({size_.width, 1}));
}

std::vector<std::byte> Pattern::pixels(std::uint64_t picture) const {
    std::vector<std::byte> all;
    all.reserve(rgba_bytes(size_));
    for (std::uint32_t y = 0; y < size_.height; ++y) {
        const Bytes line = row(picture, y);
        all.insert(all.end(), line.begin(), line.end());
    }
    return all;
}

bool Pattern::fits(const Shot& shot) const {
    return shot.view.layout.size == size_ && shot.view.bytes.size() == shot.view.layout.byte_size();
}

bool Pattern::shows_at(const Shot& shot, std::uint64_t picture, std::uint32_t x, std::uint32_t y) const {
    const sf::PixelLayout& layout = shot.view.layout;
    const auto expected = [&](std::uint32_t column, std::uint32_t line) {
        return row(picture, shot.origin == sf::Origin::top_left ? line : size_.height - 1 - line)
            .subspan(std::size_t{column} * 4, 4);
    };
    const Bytes rgba = expected(x, y);
    const Bytes pixel = shot.view.row(y).subspan(std::size_t{x} * sf::bytes_per_pixel(layout.format));
    const auto near = [&](std::size_t channel, double wanted, double tolerance) {
        return std::abs(level(layout, pixel, channel) - wanted) <= tolerance;
    };
    const auto has_rgb = [&](double tolerance) {
        return near(0, int(rgba[0]), tolerance) && near(1, int(rgba[1]), tolerance) && near(2, int(rgba[2]), tolerance);
    };
    switch (layout.format) {
    case sf::Format::nv12:
    case sf::Format::i420:
        return near(0, 16 + luma(rgba) * 219 / 255, 1) &&
               has_chroma(shot.view, x, y, {rgba, expected(x ^ 1, y), expected(x, y ^ 1), expected(x ^ 1, y ^ 1)});
    case sf::Format::r8:
    case sf::Format::r16: return near(0, luma(rgba), 1);
    case sf::Format::r32f: return near(0, int(rgba[0]), 1);
    case sf::Format::rgb8: return has_rgb(0);
    case sf::Format::rgba8:
    case sf::Format::bgra8: return has_rgb(0) && near(3, 255, 0);
    default: return has_rgb(1) && near(3, 255, 1);
    }
}

bool Pattern::shows(const Shot& shot, std::uint64_t picture) const {
    bool same = fits(shot);
    for (std::uint32_t y = 0; same && y < size_.height; ++y) {
        if (shot.view.layout.format == sf::Format::rgba8) {
            const Bytes line = row(picture, shot.origin == sf::Origin::top_left ? y : size_.height - 1 - y);
            same = std::memcmp(shot.view.row(y).data(), line.data(), line.size()) == 0;
            continue;
        }
        for (std::uint32_t x = 0; same && x < size_.width; ++x) {
            same = shows_at(shot, picture, x, y);
        }
    }
    return same;
}

bool Pattern::shows_at_spots(const Shot& shot, std::uint64_t picture) const {
    bool same = fits(shot);
    for (std::size_t spot = 0; same && spot < spots; ++spot) {
        const auto [x, y] = place_of(spot, size_);
        same = shows_at(shot, picture, x, y);
    }
    return same;
}

bool Pattern::shows_halved(const Shot& shot, std::uint64_t picture) const {
    const Size half{size_.width / 2, size_.height / 2};
    std::size_t right = 0;
    for (std::size_t spot = 0; shot.view.layout.size == half && spot < spots; ++spot) {
        const auto [x, y] = place_of(spot, half);
        const Bytes pixel = shot.view.row(y).subspan(std::size_t{x} * 4);
        const Bytes rgba = row(picture, y * 2).subspan(std::size_t{x} * 8);
        right += std::abs(int(pixel[0]) - int(rgba[0])) <= 2 && std::abs(int(pixel[1]) - int(rgba[1])) <= 2 ? 1 : 0;
    }
    // The other spots lie on the pattern's edges, which scaling blurs.
    return right >= spots * 3 / 4;
}

Scene::Scene(Api& api, Size size, sf::Format format, const Picture& tile)
    : Pattern(size, tile), api_(api), whole_image_(api.make_image(whole_.size, format, whole_.bytes)),
      target_(api.make_image(size, format, {})) {
    api.run([&] { draw(0); });
}

void Scene::draw(Image& target, std::uint64_t picture, Use next) const {
    const auto [left, top] = offset_of(picture);
    api_.copy(*whole_image_, left, top, target, next);
}

} // namespace bench
