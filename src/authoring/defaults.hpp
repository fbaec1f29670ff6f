// Reads the default in a uniform's comment.
#pragma once

#include <stillframe/effect.hpp>

#include <optional>

namespace stillframe::authoring {

/// Reads `0.5`, `true`, `vec2(0.5, -1)`, `mat2(1)` or `float[2](1, 2)` into the defaults of `parts`, which together
/// make one uniform of the type `type_name`, or an array of them. Gives the words that follow, or nothing if it does
/// not fit. `structs` are the names that may be called, beside those of types.
std::optional<std::string_view> read_default(std::string_view text, std::string_view type_name,
                                             std::span<const std::string_view> structs, std::span<Parameter> parts);

} // namespace stillframe::authoring
