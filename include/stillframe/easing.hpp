// Easing shapes a transition's progress over its time.
#pragma once

#include <stillframe/result.hpp>

#include <cstdint>
#include <memory>
#include <span>
#include <variant>
#include <vector>

namespace stillframe {

/// Robert Penner's curves.
// clang-format off
enum class Ease : std::uint8_t {
    linear,
    in_sine, out_sine, in_out_sine,
    in_quad, out_quad, in_out_quad,
    in_cubic, out_cubic, in_out_cubic,
    in_quart, out_quart, in_out_quart,
    in_quint, out_quint, in_out_quint,
    in_expo, out_expo, in_out_expo,
    in_circ, out_circ, in_out_circ,
    in_back, out_back, in_out_back,
    in_elastic, out_elastic, in_out_elastic,
    in_bounce, out_bounce, in_out_bounce,
};
// clang-format on

inline constexpr std::uint8_t ease_count = static_cast<std::uint8_t>(Ease::in_out_bounce) + 1;

/// The enumerator's name, as a static string.
const char* name(Ease curve);

/// As CSS `cubic-bezier`: `x1` and `x2` are between 0 and 1. The default is CSS `ease`.
struct CubicBezier {
    double x1 = 0.25;
    double y1 = 0.1;
    double x2 = 0.25;
    double y2 = 1;

    bool operator==(const CubicBezier&) const = default;
};

struct Keyframe {
    double time = 0;
    double value = 0;

    bool operator==(const Keyframe&) const = default;
};

inline constexpr std::size_t max_keyframes = 1024;

/// A smooth curve through keys whose times rise, which never overshoots between two of them.
/// The first key is (0, 0) and the last (1, 1). Copies share the keys.
class Keyframes {
public:
    explicit Keyframes(std::vector<Keyframe> keys)
        : keys_(std::make_shared<const std::vector<Keyframe>>(std::move(keys))) {}

    std::span<const Keyframe> keys() const { return keys_ ? std::span(*keys_) : std::span<const Keyframe>(); }

private:
    std::shared_ptr<const std::vector<Keyframe>> keys_;
};

using Easing = std::variant<Ease, CubicBezier, Keyframes>;

/// Says what is wrong with it, if anything. Any thread.
Status validate(const Easing& easing);

/// The value of a valid `easing` at `time`: exactly 0 up to time 0, and exactly 1 from time 1. In between it may
/// overshoot; a player then shows the end itself. Any thread.
double ease(const Easing& easing, double time);

} // namespace stillframe
