#pragma once

#include "render/surface_pool.hpp"

#include <stillframe/still.hpp>

#include <atomic>

namespace stillframe::render {

struct Batch;

/// What a Still refers to. Scratch textures are the same thing, never shown to the host.
struct StillState {
    enum class Stage : std::uint8_t { recorded, submitted, thrown_away };

    SurfaceLease lease;
    Image image;
    /// The size of the view that it shows, whatever its own resolution.
    Size proportions;
    /// The only batch that may use it while it is just recorded.
    const Batch* maker = nullptr;
    std::atomic<Stage> stage = Stage::recorded;
};

using SharedStill = std::shared_ptr<StillState>;

/// The state of `still`, if `batch` may use it. Warming up passes no batch, and accepts a still at any stage.
Result<SharedStill> usable_still(const Still& still, const SurfacePool& pool, const Batch* batch, const char* argument);

} // namespace stillframe::render
