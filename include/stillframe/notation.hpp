// Names, easings, colours and values as people type them, for preset files, consoles and command lines.
// Link stillframe::authoring. All calls suit any thread and any locale; none blocks.
#pragma once

#include <stillframe/easing.hpp>
#include <stillframe/effect.hpp>
#include <stillframe/result.hpp>

#include <limits>
#include <optional>
#include <span>
#include <string>
#include <string_view>

namespace stillframe {

/// Finds `typed` in `names`. Letter case, `-`, `_` and spaces count only where two names differ in nothing else.
/// The error names the nearest, as in `there is no KIND 'x'; did you mean 'y'?`.
Result<std::size_t> match_name(std::string_view kind, std::string_view typed, std::span<const std::string_view> names);

/// A built-in effect, by `match_name`.
Result<Effect> match_effect(std::string_view typed);

/// The name of one of the effect's parameters or textures, by `match_name`. It lives as long as the effect.
Result<std::string_view> match_parameter(const CompiledEffect& effect, std::string_view typed);

/// Reads `in_out_cubic`, `ease-in-out-cubic`, `easeInOutCubic`, `cubicInOut`, a CSS keyword such as `ease-out`,
/// `cubic-bezier(0.2, 0, 0, 1)` or `keyframes(0 0, 0.3 0.8, 1 1)`. The result is valid.
Result<Easing> parse_easing(std::string_view text);
/// What `parse_easing` reads back exactly.
std::string format_easing(const Easing& easing);

/// Reads `#rgb`, `#rgba`, `#rrggbb`, `#rrggbbaa`, `black` or `white`.
Result<Color> parse_color(std::string_view text);

/// Whether it is a `vec3` or `vec4` whose name or description has `color`, `colour`, `tint`, `rgb` or `background` in
/// it.
bool is_color(const Parameter& parameter);

struct Range {
    double lowest = -std::numeric_limits<double>::infinity();
    double highest = std::numeric_limits<double>::infinity();
};

/// What each component may be in a preset file and in `parse_value`. A description states it by ending in `, 0 to 1` or
/// `, 1 or more`; otherwise a colour has 0 to 1. It is endless if the default lies outside.
Range range_of(const Parameter& parameter);

/// Reads `0.5`, `true`, `0.3, 0.6`, `vec2(0.3, 0.6)` or `#ff8800`, and checks that it suits the parameter's type and
/// range.
Result<Value> parse_value(const Parameter& parameter, std::string_view text);
/// The parameter's default, as `parse_value` reads it.
std::string format_default(const Parameter& parameter);

/// As in GLSL: `float`, `ivec2`.
std::string type_name(const Parameter& parameter);

/// Empty unless all of `text`, but for spaces around it, is a finite decimal number.
std::optional<double> parse_number(std::string_view text);

} // namespace stillframe
