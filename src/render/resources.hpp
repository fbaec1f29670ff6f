#pragma once

#include "base/recycler.hpp"
#include "base/worker.hpp"
#include "render/buffer_pool.hpp"
#include "render/pipelines.hpp"
#include "render/still_state.hpp"

#include <stillframe/gpu.hpp>

namespace stillframe::render {

/// The back end, and all that is made with it and reused. Any thread.
class Resources {
public:
    Resources(std::unique_ptr<Backend> api, const GpuOptions& options)
        : backend(std::move(api)), surfaces(*backend, options.still_memory_cap),
          buffers(std::make_shared<BufferPool>(*backend, options.memory_cap)), pipelines(*backend) {}

    /// A pooled texture that looks like `image` after a snapshot.
    Result<SharedStill> make_still(const Image& image, SurfaceRole role, bool warming);

    /// Holds a copy of a host image that cannot be sampled where it is. One texture per view serves every frame in
    /// flight, because each use is ordered after the last on the GPU.
    Result<SharedStill> scratch_for(const Image& image, SurfaceRole::Use use, bool warming);
    void release_scratch();

    std::unique_ptr<Backend> backend;
    SurfacePool surfaces;
    std::shared_ptr<BufferPool> buffers;
    Pipelines pipelines;
    base::Recycler<StillState> stills;
    /// Compiling takes long, so it has a thread apart from the one that reads wait for.
    base::Worker compiler;
    base::Worker worker;
    std::atomic<std::uint64_t> captures = 0;

private:
    using Scratch = std::pair<SurfaceRole, SharedStill>;

    /// Null if there is none yet.
    SharedStill find_scratch(const SurfaceRequest& request);
    void release_outdated_scratch();
    /// Keeps only the latest texture of each role. Returns whether there were others.
    bool release_spare_scratch();

    std::mutex scratch_mutex_;
    /// In the order of their last use.
    std::vector<Scratch> scratch_;
};

} // namespace stillframe::render
