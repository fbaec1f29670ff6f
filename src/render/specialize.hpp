#pragma once

#include "render/seam.hpp"
#include "render/spirv.hpp"

namespace stillframe::render::spirv {

/// The code, with the uniforms of `draw` but for progress turned into constants. Arrays and matrices stay uniforms, so
/// the blocks must still be bound.
std::vector<Word> specialize(Words spirv, const Draw& draw);

/// Of all that `specialize` takes from `draw`.
std::uint64_t hash_of_constants(const Draw& draw);

} // namespace stillframe::render::spirv
