// Works on the SPIR-V of the effect compiler, which is trusted to be well formed. It is unoptimised, and has names.
#pragma once

#include "render/seam.hpp"

#include <array>
#include <cstdint>
#include <span>
#include <vector>

namespace stillframe::render {

/// For `from` and for `to`: true only if the effect provably samples it nowhere but at the centres of pixels.
std::array<bool, 2> samples_pixel_centers(std::span<const std::uint32_t> spirv);

/// The code, with the uniforms of `draw` but for progress turned into constants. Arrays and matrices stay uniforms, so
/// the blocks must still be bound.
std::vector<std::uint32_t> specialize(std::span<const std::uint32_t> spirv, const Draw& draw);

} // namespace stillframe::render
