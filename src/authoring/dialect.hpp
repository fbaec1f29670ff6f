// Turns the WebGL 1 dialect of GL Transitions into GLSL 4.50 for Vulkan.
#pragma once

#include "authoring/limits.hpp"
#include "authoring/uniforms.hpp"

#include <string>

namespace stillframe::authoring {

struct Translation {
    std::string preamble{};
    std::string body{}; ///< The effect's source, with each token still on its line.
};

/// The index that glslang finds out of range where an array is larger than its bound.
inline constexpr std::string_view beyond_bound_index = "1999999973";

/// `tokens` are preprocessed.
Translation translate(std::span<const Token> tokens, const Uniforms& uniforms, std::span<const ArrayBound> bounds = {});

/// Gives the effect's own spelling back to the names in a message or in reflection.
std::string restore_names(std::string_view text);

} // namespace stillframe::authoring
