#include "conversion/reference.hpp"

#include <algorithm>
#include <cmath>
#include <functional>
#include <sstream>

namespace test {
namespace {

using namespace stillframe;

constexpr double sdr_white_nits = 203;
constexpr double pq_peak_nits = 10000;
constexpr double pq_m1 = 2610.0 / 16384;
constexpr double pq_m2 = 2523.0 / 4096 * 128;
constexpr double pq_c2 = 2413.0 / 4096 * 32;
constexpr double pq_c3 = 2392.0 / 4096 * 32;
constexpr double pq_c1 = pq_c3 - pq_c2 + 1;

// What 32-bit floats may lose: in a few sums and products, in a power or a long sum, and in the powers of PQ.
constexpr double rounding_error = 3e-7;
constexpr double curve_error = 1e-5;
constexpr double pq_light_error = 3e-4;
constexpr double pq_code_error = 4e-5;

using Vector = std::array<double, 3>;
/// Three columns.
using Matrix = std::array<Vector, 3>;

Vector times(const Matrix& m, const Vector& v) {
    Vector product{};
    for (std::size_t row = 0; row < 3; ++row) {
        product[row] = m[0][row] * v[0] + m[1][row] * v[1] + m[2][row] * v[2];
    }
    return product;
}

/// By Cramer's rule.
Vector solve(const Matrix& m, const Vector& v) {
    const auto volume = [](const Vector& a, const Vector& b, const Vector& c) {
        return a[0] * (b[1] * c[2] - b[2] * c[1]) - a[1] * (b[0] * c[2] - b[2] * c[0]) +
               a[2] * (b[0] * c[1] - b[1] * c[0]);
    };
    const double whole = volume(m[0], m[1], m[2]);
    return {volume(v, m[1], m[2]) / whole, volume(m[0], v, m[2]) / whole, volume(m[0], m[1], v) / whole};
}

/// From the chromaticities of the primaries and of D65.
Matrix to_xyz(ColorSpace space) {
    const auto xyz = [](double x, double y) { return Vector{x / y, 1, (1 - x - y) / y}; };
    Matrix primaries = space == ColorSpace::pq ? Matrix{xyz(0.708, 0.292), xyz(0.170, 0.797), xyz(0.131, 0.046)}
                                               : Matrix{xyz(0.640, 0.330), xyz(0.300, 0.600), xyz(0.150, 0.060)};
    const Vector shares = solve(primaries, xyz(0.3127, 0.3290));
    for (std::size_t index = 0; index < 3; ++index) {
        for (double& number : primaries[index]) {
            number *= shares[index];
        }
    }
    return primaries;
}

template <class Function>
Values map_rgb(Values values, Function function) {
    std::transform(values.begin(), values.begin() + 3, values.begin(), function);
    return values;
}

Values plus(Values values, const Values& other) {
    std::ranges::transform(values, other, values.begin(), std::plus());
    return values;
}

/// The eight ways to move red, green and blue up or down by `error`.
std::array<Values, 8> corners(double error) {
    std::array<Values, 8> all{};
    for (std::uint32_t corner = 0; corner < all.size(); ++corner) {
        for (std::uint32_t index = 0; index < 3; ++index) {
            all[corner][index] = (corner >> index & 1U) != 0 ? error : -error;
        }
    }
    return all;
}

double saturate(double value) {
    return std::clamp(value, 0.0, 1.0);
}

double luma(const Values& color) {
    return 0.2126 * saturate(color[0]) + 0.7152 * saturate(color[1]) + 0.0722 * saturate(color[2]);
}

/// Y, Cb and Cr in limited range, as shares of 255.
Values ycbcr(const Values& color) {
    const double y = luma(color);
    return {(16 + 219 * y) / 255, (128 + 224 * (saturate(color[2]) - y) / 1.8556) / 255,
            (128 + 224 * (saturate(color[0]) - y) / 1.5748) / 255};
}

double magnitude(const Values& color) {
    return std::max({std::abs(color[0]), std::abs(color[1]), std::abs(color[2])});
}

/// The least and the greatest right answer for each channel.
struct Range {
    Values low{HUGE_VAL, HUGE_VAL, HUGE_VAL, HUGE_VAL};
    Values high{-HUGE_VAL, -HUGE_VAL, -HUGE_VAL, -HUGE_VAL};

    void include(const Values& values, double error) {
        for (std::size_t index = 0; index < 4; ++index) {
            const double margin = std::isfinite(values[index]) ? error * std::max(std::abs(values[index]), 1.0) : 0;
            // In this order, a NaN among the values becomes the range.
            low[index] = std::min(values[index] - margin, low[index]);
            high[index] = std::max(values[index] + margin, high[index]);
        }
    }
};

bool within(const Texel& texel, std::size_t channel, double actual, double low, double high) {
    if (std::isnan(low) || std::isnan(actual)) {
        return std::isnan(low) && std::isnan(actual);
    }
    const double top = texel.largest(channel);
    if (texel.number != Number::floating) {
        const double half = texel.step(channel, 0) * 0.5001;
        return actual >= std::clamp(low, 0.0, top) - half && actual <= std::clamp(high, 0.0, top) + half;
    }
    if (texel.channels[channel].bits < 16) {
        high = std::max(high, 0.0);
    }
    // Halves and shorter floats are rounded to the nearest, except for their denormals and their very largest.
    const bool rounds = texel.channels[channel].bits < 32 && std::abs(low) > 0x1p-14 && std::max(-low, high) < 64512;
    if (rounds) {
        return actual >= low - texel.step(channel, low) / 2 && actual <= high + texel.step(channel, high) / 2;
    }
    const auto neighbour = [&](double value, double (*direction)(double)) {
        return direction(value / texel.step(channel, value)) * texel.step(channel, value);
    };
    return (actual >= neighbour(low, std::floor) || actual == top) &&
           (actual <= neighbour(high, std::ceil) || actual == -top || high > top);
}

class Reference {
public:
    Reference(const Scene& scene, const ReadRequest& request, double tolerance)
        : scene_(scene), request_(request), tolerance_(tolerance),
          format_(delivered_format(scene.format, request.output).value()),
          source_(texel_of(format_ == Format::s8 ? format_ : scene.format)),
          result_(texel_of(planar() ? Format::r8 : format_)),
          rect_(scene.rect.value_or(Rect{0, 0, scene.samples[0].size.width, scene.samples[0].size.height})),
          size_(scaled_size()) {
        const bool is_rgb = source_.channels.size() >= 3;
        const ColorSpace usual = source_.number == Number::floating ? ColorSpace::linear : ColorSpace::srgb;
        const auto named_or = [](ColorSpace named, ColorSpace otherwise) {
            return named == ColorSpace::automatic ? otherwise : named;
        };
        from_ = named_or(scene.color_space, is_rgb ? usual : ColorSpace::data);
        to_ = named_or(request.color_space, result_.number == Number::floating ? ColorSpace::linear : ColorSpace::srgb);
        if (raw()) {
            to_ = from_;
        }
        if (from_ == ColorSpace::data || to_ == ColorSpace::data || source_.family != Family::color) {
            from_ = to_ = ColorSpace::data;
        }
    }

    PixelLayout layout() const {
        const Size size = planar() ? Size{(size_.width + 1) / 2 * 2, (size_.height + 1) / 2 * 2} : size_;
        const std::size_t alignment = std::size_t{request_.row_alignment} * (format_ == Format::i420 ? 2 : 1);
        const std::size_t pitch = (std::size_t{size.width} * result_.bytes + alignment - 1) / alignment * alignment;
        return {size, format_, pitch, to_, result_.channels.size() == 4 ? alpha_kind() : AlphaKind::opaque};
    }

    /// Describes the first wrong value, if any.
    std::string check(std::span<const std::byte> bytes) const {
        const PixelLayout expected = layout();
        const std::size_t first_plane = expected.pitch * expected.size.height;
        if (bytes.size() != (planar() ? first_plane / 2 * 3 : first_plane)) {
            return "the result has " + std::to_string(bytes.size()) + " bytes";
        }
        std::string fault;
        for (std::uint32_t y = 0; y < expected.size.height && fault.empty(); ++y) {
            for (std::uint32_t x = 0; x < expected.size.width && fault.empty(); ++x) {
                const Values actual = result_.load(bytes.subspan(y * expected.pitch + std::size_t{x} * result_.bytes));
                fault = compare(x, y, actual, pixel(x, y), 0, result_.channels.size());
                if (planar() && x % 2 == 0 && y % 2 == 0) {
                    fault += check_chroma(bytes.subspan(first_plane), expected.pitch, x, y);
                }
            }
        }
        return fault;
    }

private:
    bool planar() const { return format_ == Format::nv12 || format_ == Format::i420; }
    bool raw() const { return request_.output == Output::raw; }
    bool scales() const { return size_ != rect_.size(); }
    bool uses_light() const { return from_ != to_ || (scales() && from_ != ColorSpace::data); }

    Size scaled_size() const {
        const auto in_proportion = [](double side, double other, double other_scaled) {
            return static_cast<std::uint32_t>(std::max(std::round(side * other_scaled / other), 1.0));
        };
        const auto [width, height] = request_.size;
        if (width == 0 && height == 0) {
            return rect_.size();
        }
        return {width != 0 ? width : in_proportion(rect_.width, rect_.height, height),
                height != 0 ? height : in_proportion(rect_.height, rect_.width, width)};
    }

    bool unpremultiplies() const { return request_.alpha == Alpha::unpremultiply && scene_.premultiplied; }

    AlphaKind alpha_kind() const {
        if (request_.alpha == Alpha::opaque || source_.channels.size() < 4) {
            return AlphaKind::opaque;
        }
        return scene_.premultiplied && !unpremultiplies() ? AlphaKind::premultiplied : AlphaKind::straight;
    }

    std::string compare(std::uint32_t x, std::uint32_t y, const Values& actual, const Range& range, std::size_t first,
                        std::size_t end) const {
        for (std::size_t index = first; index < end; ++index) {
            if (!within(result_, planar() ? 0 : index, actual[index], range.low[index] - tolerance_,
                        range.high[index] + tolerance_)) {
                const double scale = result_.number == Number::unorm ? 1 / result_.step(0, 0) : 1;
                std::ostringstream text;
                text.precision(9);
                text << "channel " << index << " of pixel " << x << "," << y << " is " << actual[index] * scale
                     << ", not " << range.low[index] * scale << " to " << range.high[index] * scale;
                return text.str();
            }
        }
        return {};
    }

    std::string check_chroma(std::span<const std::byte> planes, std::size_t pitch, std::uint32_t x,
                             std::uint32_t y) const {
        Range mean{{}, {}};
        for (std::uint32_t corner = 0; corner < 4; ++corner) {
            const Range range = pixel(x + corner % 2, y + corner / 2);
            for (std::size_t index = 1; index < 3; ++index) {
                mean.low[index] += range.low[index] / 4;
                mean.high[index] += range.high[index] / 4;
            }
        }
        const bool interleaved = format_ == Format::nv12;
        const std::size_t cb = interleaved ? y / 2 * pitch + x : y / 2 * (pitch / 2) + x / 2;
        const std::size_t cr = cb + (interleaved ? 1 : planes.size() / 2);
        return compare(x, y, {0, result_.load(planes.subspan(cb))[0], result_.load(planes.subspan(cr))[0]}, mean, 1, 3);
    }

    /// From the top left of the rectangle.
    Values stored(std::uint32_t x, std::uint32_t y, std::size_t sample) const {
        const Picture& picture = source_.format == scene_.format ? scene_.samples[sample] : scene_.stencil;
        const std::uint32_t row = rect_.y + y;
        const bool top_first = scene_.origin == Origin::top_left;
        Values values = source_.load(picture.pixel(rect_.x + x, top_first ? row : picture.size.height - 1 - row));
        if (source_.channels.size() == 1) {
            values[1] = values[2] = values[0];
        }
        values[3] = source_.channels.size() == 4 ? values[3] : 1;
        return values;
    }

    /// Steps 1 to 4. `bias` is added to the stored numbers of an sRGB format.
    Values texel(std::uint32_t x, std::uint32_t y, const Values& bias) const {
        const bool keeps_nan = result_.number == Number::floating && from_ == to_ && !scales();
        Values color{};
        for (std::size_t sample = 0; sample < scene_.samples.size(); ++sample) {
            const Values values =
                source_.srgb ? map_rgb(plus(stored(x, y, sample), bias), srgb_to_light) : stored(x, y, sample);
            for (std::size_t index = 0; index < 4; ++index) {
                color[index] += values[index] / static_cast<double>(scene_.samples.size());
            }
        }
        std::ranges::replace_if(color, [&](double value) { return std::isnan(value) && !keeps_nan; }, 0.0);
        if (request_.alpha == Alpha::opaque) {
            color[3] = 1;
        } else if (unpremultiplies()) {
            color = map_rgb(color, [&](double value) { return color[3] > 0 ? value / color[3] : 0; });
        }
        if (source_.srgb) {
            color = map_rgb(color, light_to_srgb);
        }
        if (uses_light() && from_ == ColorSpace::srgb) {
            return map_rgb(color, srgb_to_light);
        }
        if (uses_light() && from_ == ColorSpace::pq) {
            return map_rgb(color, [](double code) { return pq_to_nits(code) / sdr_white_nits; });
        }
        return color;
    }

    struct Tap {
        std::uint32_t position = 0;
        double weight = 0;
    };

    static std::vector<Tap> tent(std::uint32_t position, std::uint32_t texels, std::uint32_t pixels) {
        const double ratio = static_cast<double>(texels) / pixels;
        const double centre = (position + 0.5) * ratio;
        std::vector<Tap> taps;
        for (std::uint32_t index = 0; index < texels; ++index) {
            const double weight = 1 - std::abs(index + 0.5 - centre) / std::max(ratio, 1.0);
            // A tap just out of reach has no weight here, but may have a trace of it in floats.
            if (weight > -1e-3) {
                taps.push_back({index, std::max(weight, 0.0)});
            }
        }
        return taps;
    }

    struct Filtered {
        Values color{};
        /// Errors are in proportion to this.
        double scale = 0;
    };

    /// Step 5.
    Filtered filtered(std::uint32_t x, std::uint32_t y, const Values& bias) const {
        if (!scales()) {
            const Values color = texel(x, y, bias);
            return {color, magnitude(color)};
        }
        Values sum{};
        double weights = 0;
        double color_weights = 0;
        double largest = 0;
        const std::vector<Tap> columns = tent(x, rect_.width, size_.width);
        for (const Tap row : tent(y, rect_.height, size_.height)) {
            for (const Tap column : columns) {
                const Values color = texel(column.position, row.position, bias);
                const double weight = row.weight * column.weight;
                const double color_weight = weight * (layout().alpha == AlphaKind::straight ? color[3] : 1);
                for (std::size_t index = 0; index < 4; ++index) {
                    sum[index] += color[index] * (index < 3 ? color_weight : weight);
                }
                weights += weight;
                color_weights += color_weight;
                largest = std::max(largest, magnitude(color));
            }
        }
        color_weights = std::max(color_weights, 1e-9);
        sum = map_rgb(sum, [&](double value) { return value / color_weights; });
        sum[3] /= weights;
        return {sum, largest * weights / color_weights};
    }

    /// Steps 7 and 8, and the mixing of channels.
    Values finished(Values color) const {
        if (to_ == ColorSpace::srgb && from_ != ColorSpace::srgb) {
            const bool rolls_off = request_.tone_curve == ToneCurve::automatic
                                       ? from_ == ColorSpace::pq
                                       : request_.tone_curve == ToneCurve::roll_off;
            const double m = std::max({color[0], color[1], color[2]});
            const double gain = rolls_off && m > 0.5 ? (1 - 0.25 / m) / m : 1;
            color = map_rgb(color, [&](double light) { return light * gain; });
        }
        if (uses_light() && to_ == ColorSpace::srgb) {
            color = map_rgb(color, light_to_srgb);
        } else if (uses_light() && to_ == ColorSpace::pq) {
            color = map_rgb(color, [](double light) { return nits_to_pq(light * sdr_white_nits); });
        }
        if (planar()) {
            return ycbcr(color);
        }
        return request_.output == Output::grey8 || request_.output == Output::grey16 ? Values{luma(color)} : color;
    }

    void include_color(Range& range, std::uint32_t x, std::uint32_t y, const Values& bias) const {
        auto [color, scale] = filtered(x, y, bias);
        if ((from_ == ColorSpace::pq) != (to_ == ColorSpace::pq)) {
            const Vector rgb = solve(to_xyz(to_), times(to_xyz(from_), {color[0], color[1], color[2]}));
            std::ranges::copy(rgb, color.begin());
        }
        const bool computes = uses_light() || scales() || unpremultiplies() || scene_.samples.size() > 1;
        if (!computes) {
            const bool exact = source_.number == Number::floating && result_.number == Number::floating;
            range.include(finished(color), exact ? 0 : rounding_error);
            return;
        }
        const double error = scale * (uses_light() && from_ == ColorSpace::pq ? pq_light_error : curve_error);
        for (const Values& nudge : corners(error)) {
            range.include(finished(plus(color, nudge)), to_ == ColorSpace::pq ? pq_code_error : curve_error);
        }
    }

    Range color_pixel(std::uint32_t x, std::uint32_t y) const {
        Range range;
        if (!source_.srgb) {
            include_color(range, x, y, {});
            return range;
        }
        for (const Values& bias : corners(sampled_srgb_error / 255)) {
            include_color(range, x, y, bias);
        }
        return range;
    }

    double distance(double depth) const {
        const Projection& camera = request_.projection;
        const double near_plane = camera.near_plane;
        const double far_plane = camera.far_plane;
        const double along = camera.reversed ? 1 - depth : depth;
        const double left = camera.reversed ? depth : 1 - depth;
        // Depth is linear in the distance for an orthographic camera, and in its reciprocal for a perspective one.
        return camera.orthographic ? left * near_plane + along * far_plane
                                   : 1 / (left / near_plane + along / far_plane);
    }

    /// Depth, stencil and ids.
    Range unfiltered_pixel(std::uint32_t x, std::uint32_t y) const {
        const auto under_centre = [](std::uint64_t position, std::uint64_t texels, std::uint64_t pixels) {
            return static_cast<std::uint32_t>((2 * position + 1) * texels / (2 * pixels));
        };
        const Values values =
            stored(under_centre(x, rect_.width, size_.width), under_centre(y, rect_.height, size_.height), 0);
        const bool linear = request_.output == Output::linear_depth;
        const bool exact = source_.number != Number::unorm && source_.number == result_.number && !linear;
        const double error =
            exact ? 0 : sampled_depth_error * (source_.channels[0].bits == 24 ? 0x1p-24 : values[0] * 0x1p-23);
        Range range;
        for (const double value : {values[0] - error, values[0] + error}) {
            range.include({linear ? distance(saturate(value)) : value}, linear ? 4 * rounding_error : 0);
        }
        return range;
    }

    Range pixel(std::uint32_t x, std::uint32_t y) const {
        x = std::min(x, size_.width - 1);
        y = std::min(y, size_.height - 1);
        y = request_.flip ? size_.height - 1 - y : y;
        return source_.family == Family::color ? color_pixel(x, y) : unfiltered_pixel(x, y);
    }

    const Scene& scene_;
    const ReadRequest& request_;
    double tolerance_;
    Format format_;
    const Texel& source_;
    const Texel& result_;
    Rect rect_;
    Size size_;
    ColorSpace from_{};
    ColorSpace to_{};
};

std::string describe(const PixelLayout& layout) {
    std::ostringstream text;
    text << layout.size.width << "x" << layout.size.height << " " << name(layout.format) << ", pitch " << layout.pitch
         << ", " << name(layout.color_space) << ", alpha kind " << static_cast<int>(layout.alpha);
    return text.str();
}

std::optional<Format> from_color(const Texel& source, Output output) {
    switch (output) {
    case Output::raw: return source.format;
    case Output::automatic:
    case Output::rgba8: return Format::rgba8;
    case Output::bgra8: return Format::bgra8;
    case Output::rgb8: return Format::rgb8;
    case Output::grey8: return Format::r8;
    case Output::grey16: return Format::r16;
    case Output::rgba16: return Format::rgba16;
    case Output::rgba16f: return Format::rgba16f;
    case Output::rgba32f: return Format::rgba32f;
    case Output::r32f: return Format::r32f;
    case Output::nv12: return Format::nv12;
    case Output::i420: return Format::i420;
    case Output::floating:
        if (source.channels.size() == 1) {
            return Format::r32f;
        }
        return source.channels[0].bits <= (source.number == Number::floating ? 16U : 11U) ? Format::rgba16f
                                                                                          : Format::rgba32f;
    default: return {};
    }
}

std::optional<Format> from_depth(const Texel& source, Output output) {
    switch (output) {
    case Output::raw:
        if (source.has_stencil) {
            return source.number == Number::floating ? Format::d32f : Format::d24;
        }
        return source.format;
    case Output::automatic:
    case Output::depth:
    case Output::linear_depth:
    case Output::r32f:
    case Output::floating: return Format::r32f;
    case Output::grey8: return Format::r8;
    case Output::grey16: return Format::r16;
    case Output::stencil: return source.has_stencil ? std::optional(Format::s8) : std::nullopt;
    default: return {};
    }
}

} // namespace

Scene noise_scene(Format format, Size size, std::uint32_t seed) {
    return {format,
            {noise(format, size, seed)},
            texel_of(format).has_stencil ? noise(Format::s8, size, seed + 1) : Picture()};
}

double srgb_to_light(double encoded) {
    const double size = std::abs(encoded);
    return std::copysign(size <= 0.04045 ? size / 12.92 : std::pow((size + 0.055) / 1.055, 2.4), encoded);
}

double light_to_srgb(double light) {
    const double size = std::abs(light);
    return std::copysign(size <= 0.0031308 ? size * 12.92 : 1.055 * std::pow(size, 1 / 2.4) - 0.055, light);
}

double pq_to_nits(double encoded) {
    const double root = std::pow(saturate(encoded), 1 / pq_m2);
    return pq_peak_nits * std::pow(std::max(root - pq_c1, 0.0) / (pq_c2 - pq_c3 * root), 1 / pq_m1);
}

double nits_to_pq(double nits) {
    const double root = std::pow(saturate(nits / pq_peak_nits), pq_m1);
    return std::pow((pq_c1 + pq_c2 * root) / (1 + pq_c3 * root), pq_m2);
}

std::optional<Format> delivered_format(Format source, Output output) {
    const Texel& texel = texel_of(source);
    if (texel.family == Family::color) {
        return from_color(texel, output);
    }
    if (texel.family == Family::depth) {
        return from_depth(texel, output);
    }
    const Output other = texel.family == Family::ids ? Output::floating : Output::stencil;
    return output == Output::automatic || output == Output::raw || output == other ? std::optional(source)
                                                                                   : std::nullopt;
}

testing::AssertionResult matches_reference(const PixelView& pixels, const Scene& scene, const ReadRequest& request,
                                           double tolerance) {
    const Reference reference(scene, request, tolerance);
    const std::string layout = describe(pixels.layout);
    const std::string expected = describe(reference.layout());
    const std::string fault = layout == expected ? reference.check(pixels.bytes) : "the layout should be " + expected;
    if (fault.empty()) {
        return testing::AssertionSuccess();
    }
    const Size size = scene.samples[0].size;
    return testing::AssertionFailure() << size.width << "x" << size.height << " " << name(scene.format) << " ("
                                       << name(scene.color_space) << (scene.premultiplied ? ", premultiplied" : "")
                                       << ") to " << name(request.output) << (request.flip ? ", flipped" : "")
                                       << ", alpha mode " << static_cast<int>(request.alpha) << " gave " << layout
                                       << ": " << fault;
}

} // namespace test
