// The integer expressions of `#if` and `#elif`.
#pragma once

#include "authoring/tokens.hpp"

#include <optional>

namespace stillframe::authoring {

/// Macros are expanded already, so a name counts as 0. Empty if it is malformed, or divides by zero.
std::optional<bool> evaluate_condition(std::span<const Token> tokens);

} // namespace stillframe::authoring
