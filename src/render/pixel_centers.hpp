#pragma once

#include "render/spirv.hpp"

#include <array>

namespace stillframe::render::spirv {

/// For `from` and for `to`: true only if the effect provably samples it nowhere but at the centres of pixels.
std::array<bool, 2> samples_pixel_centers(Words spirv);

} // namespace stillframe::render::spirv
