// Finds an effect's `uniform` declarations, and the comments beside them.
#pragma once

#include "authoring/tokens.hpp"

#include <optional>
#include <span>
#include <string>

namespace stillframe::authoring {

struct Uniform {
    std::string_view name{};
    std::string_view type_name{};
    int line = 0;
    /// What follows the `=` that opens a comment.
    std::optional<std::string_view> default_text{};
    /// The words of the other comments beside it, or else of those just above it.
    std::string remarks{};
};

/// In the order of declaration. Everything points into the source or its tokens.
struct Uniforms {
    std::vector<Uniform> values{};
    std::vector<Uniform> textures{};
    std::vector<std::span<const Token>> texture_declarations{};
    /// The names of the structs that the effect defines.
    std::vector<std::string_view> structs{};
};

/// `tokens` are preprocessed. `file` is for messages.
Result<Uniforms> find_uniforms(std::span<const Token> tokens, std::string_view file);

} // namespace stillframe::authoring
