#pragma once

#include <cstdint>
#include <span>
#include <string>

namespace stillframe::authoring {

/// CompiledEffect::glsl for `spirv`. Empty if it cannot be expressed so, or if the OpenGL back end is not built.
std::string to_glsl(std::span<const std::uint32_t> spirv);

} // namespace stillframe::authoring
