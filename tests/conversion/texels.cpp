#include "conversion/texels.hpp"

#include <algorithm>
#include <cmath>
#include <cstring>
#include <random>

namespace test {
namespace {

using stillframe::Format;

/// IEEE 754 singles and halves, and the unsigned floats of 11 and 10 bits.
struct FloatBits {
    explicit FloatBits(std::uint32_t bits)
        : has_sign(bits >= 16), exponent(bits == 32 ? 8 : 5),
          mantissa(static_cast<int>(bits) - exponent - (has_sign ? 1 : 0)), bias((1 << (exponent - 1)) - 1) {}

    /// Denormals share the power of the smallest normal number.
    int power_of(double value) const { return value == 0 ? 1 - bias : std::clamp(std::ilogb(value), 1 - bias, bias); }

    double decode(std::uint64_t code) const {
        const auto fraction = static_cast<double>(code % (1U << mantissa));
        const auto field = static_cast<int>((code >> mantissa) % (1U << exponent));
        const double sign = (code >> (mantissa + exponent)) != 0 ? -1 : 1;
        if (field == 2 * bias + 1) {
            return fraction == 0 ? sign * HUGE_VAL : std::nan("");
        }
        return sign * std::ldexp(fraction + (field == 0 ? 0 : 1 << mantissa), std::max(field, 1) - bias - mantissa);
    }

    std::uint64_t encode(double value) const {
        const std::uint64_t infinity = std::uint64_t{2U * bias + 1} << mantissa;
        if (std::isnan(value)) {
            return infinity + (1U << (mantissa - 1));
        }
        if (value < 0) {
            return has_sign ? encode(-value) + (std::uint64_t{1} << (mantissa + exponent)) : 0;
        }
        if (std::isinf(value)) {
            return infinity;
        }
        const int power = power_of(value);
        return (static_cast<std::uint64_t>(power + bias - 1) << mantissa) +
               std::llround(std::ldexp(value, mantissa - power));
    }

    bool has_sign;
    int exponent;
    int mantissa;
    int bias;
};

std::uint64_t mask(Channel channel) {
    return (std::uint64_t{1} << channel.bits) - 1;
}

/// No channel crosses a 32-bit word.
std::size_t word_start(Channel channel) {
    return std::size_t{channel.first_bit} / 32 * 4;
}

std::vector<Channel> even(std::uint32_t count, std::uint32_t bits) {
    std::vector<Channel> channels(count);
    for (std::uint32_t index = 0; index < count; ++index) {
        channels[index] = {index * bits, bits};
    }
    return channels;
}

const std::vector<Texel>& all_texels() {
    using enum Format;
    using enum Family;
    using enum Number;
    static const std::vector<Channel> bgra{{16, 8}, {8, 8}, {0, 8}, {24, 8}};
    static const std::vector<Texel> texels{
        {rgb8, color, unorm, 3, even(3, 8)},
        {rgba8, color, unorm, 4, even(4, 8)},
        {rgba8_srgb, color, unorm, 4, even(4, 8), true},
        {bgra8, color, unorm, 4, bgra},
        {bgra8_srgb, color, unorm, 4, bgra, true},
        {rgb10a2, color, unorm, 4, {{0, 10}, {10, 10}, {20, 10}, {30, 2}}},
        {bgr10a2, color, unorm, 4, {{20, 10}, {10, 10}, {0, 10}, {30, 2}}},
        {rg11b10f, color, floating, 4, {{0, 11}, {11, 11}, {22, 10}}},
        {rgba16, color, unorm, 8, even(4, 16)},
        {rgba16f, color, floating, 8, even(4, 16)},
        {rgba32f, color, floating, 16, even(4, 32)},
        {r8, color, unorm, 1, even(1, 8)},
        {rg8, color, unorm, 2, even(2, 8)},
        {r16, color, unorm, 2, even(1, 16)},
        {rg16, color, unorm, 4, even(2, 16)},
        {r16f, color, floating, 2, even(1, 16)},
        {rg16f, color, floating, 4, even(2, 16)},
        {r32f, color, floating, 4, even(1, 32)},
        {rg32f, color, floating, 8, even(2, 32)},
        {r32ui, ids, integer, 4, even(1, 32)},
        {d16, depth, unorm, 2, even(1, 16)},
        {d24, depth, unorm, 4, even(1, 24)},
        {d24s8, depth, unorm, 4, even(1, 24), false, true},
        {d32f, depth, floating, 4, even(1, 32)},
        {d32fs8, depth, floating, 4, even(1, 32), false, true},
        {s8, stencil, integer, 1, even(1, 8)},
    };
    return texels;
}

} // namespace

Values Texel::load(std::span<const std::byte> texel) const {
    Values values{};
    for (std::size_t index = 0; index < channels.size(); ++index) {
        const Channel channel = channels[index];
        std::uint32_t word = 0;
        std::memcpy(&word, &texel[word_start(channel)], std::min(bytes, 4U));
        const std::uint64_t code = (word >> channel.first_bit % 32) & mask(channel);
        values[index] = number == Number::floating ? FloatBits(channel.bits).decode(code)
                                                   : static_cast<double>(code) * step(index, 0);
    }
    return values;
}

void Texel::store(const Values& values, std::span<std::byte> texel) const {
    for (std::size_t index = 0; index < channels.size(); ++index) {
        const Channel channel = channels[index];
        const std::uint64_t code = number == Number::floating ? FloatBits(channel.bits).encode(values[index])
                                                              : std::llround(values[index] / step(index, 0));
        for (std::uint32_t byte = 0; byte < std::min(bytes, 4U); ++byte) {
            texel[word_start(channel) + byte] |= static_cast<std::byte>(code << channel.first_bit % 32 >> 8 * byte);
        }
    }
}

double Texel::step(std::size_t channel, double value) const {
    if (number == Number::floating) {
        const FloatBits bits(channels[channel].bits);
        return std::ldexp(1, bits.power_of(value) - bits.mantissa);
    }
    return number == Number::unorm ? 1 / static_cast<double>(mask(channels[channel])) : 1;
}

double Texel::largest(std::size_t channel) const {
    if (number == Number::floating) {
        const FloatBits bits(channels[channel].bits);
        return bits.decode(bits.encode(HUGE_VAL) - 1);
    }
    return number == Number::unorm ? 1 : static_cast<double>(mask(channels[channel]));
}

std::span<const Texel> source_texels() {
    return std::span(all_texels()).subspan(1);
}

const Texel& texel_of(Format format) {
    return all_texels().at(std::ranges::find(all_texels(), format, &Texel::format) - all_texels().begin());
}

Picture picture_of(Format format, stillframe::Size size, const std::vector<Values>& values) {
    const Texel& texel = texel_of(format);
    Picture picture(size, texel.bytes);
    std::size_t next = 0;
    for (std::uint32_t y = 0; y < size.height; ++y) {
        for (std::uint32_t x = 0; x < size.width; ++x) {
            texel.store(values[next++ % values.size()], picture.pixel(x, y));
        }
    }
    return picture;
}

Picture noise(Format format, stillframe::Size size, std::uint32_t seed) {
    const Texel& texel = texel_of(format);
    std::mt19937 random(seed);
    const auto pick = [&](std::size_t channel) {
        const double unit = static_cast<double>(random()) / std::mt19937::max();
        const double top = texel.number == Number::integer ? texel.largest(channel) : 1;
        const bool unbounded = texel.family == Family::color && texel.number == Number::floating && channel < 3;
        switch (random() % 16) {
        case 0: return 0.0;
        case 1: return top;
        case 2: return unit * top / 100;
        case 3: return unbounded ? -unit / 4 : unit * top;
        case 4: return unbounded ? unit * 8 : unit * top;
        default: return unit * top;
        }
    };
    std::vector<Values> values(std::size_t{size.width} * size.height);
    for (Values& pixel : values) {
        for (std::size_t channel = 0; channel < texel.channels.size(); ++channel) {
            pixel[channel] = pick(channel);
        }
    }
    return picture_of(format, size, values);
}

} // namespace test
