// The GLSL that is built into the library. embed_glsl.cmake generates the definition.
#pragma once

#include <string_view>

namespace stillframe::authoring {

/// The text of `srgb.glsl`, an `effect_*.glsl` of this folder, or a helper such as `lib/hash.glsl`.
/// Empty for any other name.
std::string_view embedded_glsl(std::string_view name);

} // namespace stillframe::authoring
