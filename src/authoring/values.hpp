// What notation.cpp shares with preset files.
#pragma once

#include <stillframe/effect.hpp>
#include <stillframe/picture.hpp>
#include <stillframe/result.hpp>

#include <optional>

namespace stillframe::authoring {

/// Empty unless the parameter can hold `numbers`: one for each component, or one for all.
std::optional<Value> to_value(const Parameter& parameter, std::span<const double> numbers);

/// Against `range_of`.
Status check_range(const Parameter& parameter, const Value& value);

/// Refuses channels that can only have been meant to run to 255.
Status check_color(const Color& color);

/// Says what the parameter takes.
std::string describe_type(const Parameter& parameter);

/// Null if it is one of the effect's textures, or unknown.
const Parameter* find_parameter(const CompiledEffect& effect, std::string_view name);

} // namespace stillframe::authoring
