// WebGL 1's preprocessor. glslang's own cannot be bounded, and drops the comments that hold defaults.
#pragma once

#include "authoring/tokens.hpp"

namespace stillframe::authoring {

/// Gives the code and comments of the branches that are taken, with macros expanded. `#include` and `#extension` stay,
/// for glslang; any other directive leaves its `#`. A macro's tokens have the line where it is used.
/// `file` is for messages.
Result<std::vector<Token>> preprocess(std::span<const Token> tokens, std::string_view file);

} // namespace stillframe::authoring
