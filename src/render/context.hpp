#pragma once

#include "render/compositor.hpp"
#include "render/reader.hpp"
#include "render/transitions.hpp"

#include <atomic>
#include <chrono>
#include <memory>

namespace stillframe::render {

/// Everything behind a Gpu. Works keep it alive, but once the Gpu has closed it they are refused.
class Context {
public:
    Context(std::unique_ptr<Backend> backend, GpuOptions options);

    Resources& resources() { return resources_; }
    Scheduler& scheduler() { return scheduler_; }
    Pump& pump() { return pump_; }
    Compositor& compositor() { return compositor_; }
    Transitions& transitions() { return transitions_; }
    Reader& reader() { return reader_; }

    std::uint64_t next_frame() { return frames_.fetch_add(1, std::memory_order_relaxed); }
    double seconds() const;

    /// Allocates what any frame needs, for `operations` draws beside the reads that were warmed up.
    Status reserve(std::uint32_t operations);

    /// Warms up on the compiler's thread, and posts `on_ready` to the pump.
    void preload(std::vector<Preset> presets, const Image& screen, Callback<void(const Status&)> on_ready);

    /// Fails once the Gpu is being destroyed, or the device is lost.
    Status health() const;
    bool closed() const { return closed_; }
    void close();

    /// Every error that goes back to the host passes through here.
    template <class AnyResult>
    AnyResult report(AnyResult result) {
        if (!result) {
            pump_.observe(result);
            if (options_.on_error) {
                options_.on_error(result.error());
            }
        }
        return result;
    }

private:
    const GpuOptions options_;
    const std::chrono::steady_clock::time_point attached_ = std::chrono::steady_clock::now();
    Resources resources_;
    Scheduler scheduler_;
    Pump pump_;
    Compositor compositor_;
    Transitions transitions_;
    Reader reader_;
    std::atomic<std::uint64_t> frames_ = 0;
    std::atomic<bool> closed_ = false;
};

} // namespace stillframe::render
