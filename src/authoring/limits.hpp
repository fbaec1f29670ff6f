// Refuses short sources that would overflow glslang's stack, fill memory, or keep it busy for minutes.
#pragma once

#include "authoring/tokens.hpp"

namespace stillframe::authoring {

/// Only glslang can evaluate every constant expression. A size that is not plain arithmetic is taken to be this.
inline constexpr std::int32_t max_computed_array_size = 1024;

/// What the size of an array was taken to be. The translation has glslang refuse a greater one.
struct ArrayBound {
    std::vector<const Token*> size{}; ///< With its brackets.
    std::int32_t most = 0;
};

/// `tokens` are preprocessed, and the bounds point into them. `file` is for messages.
Result<std::vector<ArrayBound>> check_limits(std::span<const Token> tokens, std::string_view file);

} // namespace stillframe::authoring
