#include "base/text.hpp"

#include <stillframe/easing.hpp>

#include <algorithm>
#include <array>
#include <cmath>
#include <numbers>

namespace stillframe {
namespace {

/// In the order of Ease, where each has an in, an out and an in-out.
enum class EaseFamily : std::uint8_t { sine, quad, cubic, quart, quint, expo, circ, back, elastic, bounce };

/// Four parabolas that each land on 1.
double bounce_out(double t) {
    const double x = 2.75 * t;
    const auto arc = [x](double peak, double half_width) {
        return 1 + (x - peak) * (x - peak) - half_width * half_width;
    };
    return x < 1 ? arc(0, 1) : x < 2 ? arc(1.5, 0.5) : x < 2.5 ? arc(2.25, 0.25) : arc(2.625, 0.125);
}

/// `halved` is for the in-out forms, in which back and elastic swing wider to keep their overshoot.
double ease_in(EaseFamily family, double t, bool halved) {
    constexpr double half_turn = std::numbers::pi;
    switch (family) {
    case EaseFamily::sine: return 1 - std::cos(t * half_turn / 2);
    case EaseFamily::expo: return std::exp2(10 * (t - 1));
    case EaseFamily::circ: return 1 - std::sqrt(1 - t * t);
    case EaseFamily::back: return t * t * (t + (t - 1) * 1.70158 * (halved ? 1.525 : 1));
    case EaseFamily::elastic:
        return std::exp2(10 * (t - 1)) * std::cos((t - 1) * 2 * half_turn / (halved ? 0.45 : 0.3));
    case EaseFamily::bounce: return 1 - bounce_out(1 - t);
    default: return std::pow(t, static_cast<int>(family) + 1);
    }
}

double value_at(Ease curve, double t) {
    if (curve == Ease::linear) {
        return t;
    }
    const int index = static_cast<int>(curve) - 1;
    const auto family = static_cast<EaseFamily>(index / 3);
    switch (index % 3) {
    case 0: return ease_in(family, t, false);
    case 1: return 1 - ease_in(family, 1 - t, false);
    default: return t < 0.5 ? ease_in(family, 2 * t, true) / 2 : 1 - ease_in(family, 2 - 2 * t, true) / 2;
    }
}

double value_at(const CubicBezier& curve, double t) {
    const auto bezier = [](double first, double second, double s) {
        return 3 * s * (1 - s) * (first * (1 - s) + second * s) + s * s * s;
    };
    // Bisection, since Newton's method fails where the curve is vertical.
    double low = 0;
    double high = 1;
    for (int i = 0; i < 48; ++i) {
        const double middle = (low + high) / 2;
        (bezier(curve.x1, curve.x2, middle) < t ? low : high) = middle;
    }
    return bezier(curve.y1, curve.y2, (low + high) / 2);
}

/// A Hermite spline whose tangents are the harmonic mean of the neighbouring slopes, which keeps it monotonic.
double value_at(const Keyframes& curve, double t) {
    const std::span keys = curve.keys();
    const auto slope = [&](std::size_t i) {
        return (keys[i + 1].value - keys[i].value) / (keys[i + 1].time - keys[i].time);
    };
    const auto tangent = [&](std::size_t i) {
        const double before = slope(i > 0 ? i - 1 : i);
        const double after = slope(i + 1 < keys.size() ? i : i - 1);
        return before * after > 0 ? 2 / (1 / before + 1 / after) : 0;
    };
    const std::size_t i = std::ranges::upper_bound(keys, t, {}, &Keyframe::time) - keys.begin() - 1;
    const double span = keys[i + 1].time - keys[i].time;
    const double s = (t - keys[i].time) / span;
    return keys[i].value + (keys[i + 1].value - keys[i].value) * s * s * (3 - 2 * s) +
           span * s * (1 - s) * (tangent(i) * (1 - s) - tangent(i + 1) * s);
}

Error bad_easing(const char* literal) {
    return Error::fixed(ErrorCode::invalid_argument, literal);
}

/// Keeps every product in the curves finite.
bool is_moderate(double value) {
    return std::abs(value) <= 1000;
}

Status validate_curve(Ease curve) {
    return static_cast<std::uint8_t>(curve) < ease_count ? Status() : bad_easing("easing is not one of Ease");
}

Status validate_curve(const CubicBezier& curve) {
    const auto in_unit = [](double x) { return x >= 0 && x <= 1; };
    if (!in_unit(curve.x1) || !in_unit(curve.x2)) {
        return bad_easing("easing: x1 and x2 of a cubic Bezier must be between 0 and 1");
    }
    return is_moderate(curve.y1) && is_moderate(curve.y2)
               ? Status()
               : bad_easing("easing: y1 and y2 of a cubic Bezier must be between -1000 and 1000");
}

Status validate_curve(const Keyframes& curve) {
    const std::span keys = curve.keys();
    if (keys.size() > max_keyframes) {
        return base::make_error(ErrorCode::too_large, "easing has more than ", max_keyframes, " keyframes");
    }
    if (keys.empty() || keys.front() != Keyframe{0, 0} || keys.back() != Keyframe{1, 1}) {
        return bad_easing("easing: keyframes must start at (0, 0) and end at (1, 1)");
    }
    for (std::size_t i = 1; i < keys.size(); ++i) {
        if (const bool rises = keys[i].time - keys[i - 1].time >= 1e-9; !rises || !is_moderate(keys[i].value)) {
            return base::make_error(ErrorCode::invalid_argument, "easing: keyframe ", i,
                                    " must come later than the one before, with a value between -1000 and 1000");
        }
    }
    return {};
}

} // namespace

const char* name(Ease curve) {
    static constexpr auto names = std::to_array(
        {"linear",      "in_sine",      "out_sine",     "in_out_sine", "in_quad",     "out_quad",     "in_out_quad",
         "in_cubic",    "out_cubic",    "in_out_cubic", "in_quart",    "out_quart",   "in_out_quart", "in_quint",
         "out_quint",   "in_out_quint", "in_expo",      "out_expo",    "in_out_expo", "in_circ",      "out_circ",
         "in_out_circ", "in_back",      "out_back",     "in_out_back", "in_elastic",  "out_elastic",  "in_out_elastic",
         "in_bounce",   "out_bounce",   "in_out_bounce"});
    static_assert(names.size() == ease_count);
    return validate_curve(curve) ? names[static_cast<std::size_t>(curve)] : "unknown";
}

Status validate(const Easing& easing) {
    return std::visit([](const auto& curve) { return validate_curve(curve); }, easing);
}

double ease(const Easing& easing, double time) {
    if (const bool inside = time > 0 && time < 1; !inside) {
        return time >= 1 ? 1 : 0;
    }
    return std::visit([time](const auto& curve) { return value_at(curve, time); }, easing);
}

} // namespace stillframe
