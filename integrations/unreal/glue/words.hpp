// The seam's device buffers are RGBA8 textures here, with one word of the buffer in each pixel. This is their
// arithmetic.
#pragma once

#include "glue/device.hpp"

#include <vector>

namespace stillframe::unreal {

/// tools/pack.frag is told this width.
inline constexpr std::uint32_t row_words = 4096;
inline constexpr std::uint32_t word_bytes = 4;
inline constexpr std::uint64_t row_bytes = std::uint64_t{row_words} * word_bytes;

/// The whole rows that hold `range`.
Rect rows_of(render::Range range);

/// The part of a download that one Staging carries.
struct Band {
    Rect rows{};
    /// Of its Staging: a power of two, so that a few sizes serve all downloads.
    std::uint32_t staging_rows = 0;
    render::Range range{}; ///< Within the buffer.
};

std::vector<Band> bands_of(render::Range range);

/// Copies the bytes of `band.range` to `destination`. Returns false, with nothing copied, if `mapped` cannot hold them.
bool copy_band(const Band& band, const Mapped& mapped, std::byte* destination);

} // namespace stillframe::unreal
