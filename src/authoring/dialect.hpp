// Turns the WebGL 1 dialect of GL Transitions into GLSL 4.50 for Vulkan.
#pragma once

#include "authoring/uniforms.hpp"

#include <string>

namespace stillframe::authoring {

struct Translation {
    std::string preamble{};
    std::string body{}; ///< The effect's source, with each token still on its line.
};

/// `tokens` are preprocessed.
Translation translate(std::span<const Token> tokens, const Uniforms& uniforms);

/// Gives the effect's own spelling back to the names in a message or in reflection.
std::string restore_names(std::string text);

} // namespace stillframe::authoring
