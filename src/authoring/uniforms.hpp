// Finds an effect's `uniform` declarations, and reads their defaults from the comments beside them.
#pragma once

#include "authoring/tokens.hpp"

#include <stillframe/effect.hpp>

#include <span>

namespace stillframe::authoring {

/// In the order of declaration. Everything points into the source or its tokens.
struct Uniforms {
    std::vector<Parameter> parameters{}; ///< Without offsets, which only the compiler knows.
    std::vector<std::string_view> textures{};
    std::vector<std::span<const Token>> texture_declarations{};
};

/// `file` is for messages.
Result<Uniforms> find_uniforms(std::span<const Token> tokens, std::string_view file);

} // namespace stillframe::authoring
