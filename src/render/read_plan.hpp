// Decides how the GPU makes what a read delivers: by a plain copy, or by which passes of the pack shader.
#pragma once

#include "render/seam.hpp"

#include <stillframe/read.hpp>

#include <array>

namespace stillframe::render {

/// A part of the result that one pipeline packs.
struct PackPlane {
    Conversion conversion{};
    Range range{};
    PackUniforms uniforms{}; ///< All but the grid, and the source's place.
};

struct ReadPlan {
    PixelLayout layout{};
    Aspect aspect = Aspect::color;
    /// With none, the source's bits are copied as they are.
    std::uint32_t plane_count = 0;
    std::array<PackPlane, 2> planes{};
    bool flip = false;
    /// Whether the source stores its rows in the order of the result.
    bool rows_in_order = true;
    /// The source cannot be sampled, so the planes are packed from a copy of it.
    bool needs_scratch = false;
};

/// Refuses what `choose_delivery` does, and a source without the usage that the read needs.
Result<ReadPlan> plan_read(const Image& source, const ReadRequest& request, const Backend& backend);

/// Cuts a plane into passes that each fit the device.
class PackBands {
public:
    /// `source` is the image that will be sampled; `offset` is where the result starts in its buffer.
    PackBands(const PackPlane& plane, const Image& source, const ReadPlan& plan, std::uint64_t offset,
              std::uint64_t max_bytes);

    bool done() const { return next_row_ == grid_height_; }
    /// All but its pipeline.
    PackPass next();

private:
    PackUniforms uniforms_;
    std::uint64_t start_;
    std::uint64_t words_;
    std::uint64_t grid_width_;
    std::uint64_t grid_height_;
    std::uint64_t band_height_;
    std::uint64_t next_row_ = 0;
};

} // namespace stillframe::render
