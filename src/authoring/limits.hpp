// Refuses short sources that would overflow glslang's stack, or keep it busy for minutes.
#pragma once

#include "authoring/tokens.hpp"

namespace stillframe::authoring {

/// `tokens` are preprocessed. `file` is for messages.
Status check_limits(std::span<const Token> tokens, std::string_view file);

} // namespace stillframe::authoring
