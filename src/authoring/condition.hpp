// The integer expressions of `#if`, `#elif` and the sizes of arrays.
#pragma once

#include "authoring/tokens.hpp"

#include <optional>

namespace stillframe::authoring {

/// Macros are expanded already, so a name counts as 0. Empty if it is malformed, or divides by zero.
std::optional<std::int32_t> evaluate_integer(std::span<const Token> tokens);

} // namespace stillframe::authoring
