#pragma once

#include "render/seam.hpp"

#include <stillframe/gpu.hpp>

#include <utility>

namespace stillframe::render {

/// The renderer's way into the public handles.
struct Access {
    static const std::shared_ptr<StillState>& state(const Still& still) { return still.state_; }
    static const std::shared_ptr<play::RunLink>& run(const Step& step) { return step.run_; }
    static std::uint64_t request(const Step& step) { return step.request_; }

    static Still still(std::shared_ptr<StillState> state) {
        Still handle;
        handle.state_ = std::move(state);
        return handle;
    }

    /// These three are for a back end's public calls.
    static Status attach(Gpu& gpu, std::unique_ptr<Backend> backend, const GpuOptions& options);
    static void begin(Work& work, const Gpu& gpu, void* commands, const Frame& frame);
    /// A still's image, kept alive until the Work's commands have run.
    static Result<Image> lend(Work& work, const Still& still);

    static Read read(std::shared_ptr<ReadState> state) {
        Read handle;
        handle.state_ = std::move(state);
        return handle;
    }

    static Pixels pixels(std::shared_ptr<base::PixelStore> store) {
        Pixels handle;
        handle.store_ = std::move(store);
        return handle;
    }
};

} // namespace stillframe::render
