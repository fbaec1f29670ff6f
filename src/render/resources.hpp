#pragma once

#include "base/recycler.hpp"
#include "base/worker.hpp"
#include "render/buffer_pool.hpp"
#include "render/pipelines.hpp"
#include "render/still_state.hpp"

#include <stillframe/gpu.hpp>

namespace stillframe::render {

/// The back end, and all that is made with it and reused.
struct Resources {
    Resources(std::unique_ptr<Backend> api, const GpuOptions& options)
        : backend(std::move(api)), surfaces(*backend, options.still_memory_cap),
          buffers(std::make_shared<BufferPool>(*backend, options.memory_cap)), pipelines(*backend) {}

    /// A pooled texture that looks like `image` after a snapshot.
    Result<SharedStill> make_still(const Image& image, SurfaceRole role, bool warming);

    std::unique_ptr<Backend> backend;
    SurfacePool surfaces;
    std::shared_ptr<BufferPool> buffers;
    Pipelines pipelines;
    base::Recycler<StillState> stills;
    base::Worker worker;
};

} // namespace stillframe::render
