// What the game thread hands to the render thread. None of it refers to a UObject.
#pragma once

#include "glue/device.hpp"
#include "glue/views.hpp"

#include <stillframe/player.hpp>

#include <atomic>
#include <mutex>
#include <optional>
#include <vector>

namespace stillframe::unreal {

/// A request that either thread may end. Each has an object of its own, so a late answer reaches no newer request.
class Order {
public:
    /// The first ending stands.
    void end(Outcome ending, const Error& cause = {}) {
        const std::lock_guard lock(mutex_);
        if (!outcome_) {
            outcome_ = ending;
            error_ = cause;
        }
    }

    std::optional<Outcome> outcome() const {
        const std::lock_guard lock(mutex_);
        return outcome_;
    }

    Error error() const {
        const std::lock_guard lock(mutex_);
        return error_;
    }

private:
    mutable std::mutex mutex_;
    std::optional<Outcome> outcome_;
    Error error_;
};

/// Asks for the next frame, without any transition of that layer, in a render target. The values stay as they are.
struct CaptureOrder : Order {
    Layer layer = Layer::scene;
    std::shared_ptr<Texture> target;
    Size size{};
    Format format = Format::unknown;
};

/// Asks for the pixels of a render target.
struct ReadOrder : Order {
    /// The size that the game thread expects.
    Size size{};
    /// RGBA floats, and not BGRA bytes.
    bool floats = false;
    /// No curve is applied.
    bool as_stored = false;
    bool opaque = false;
    /// Written by a worker thread. It is the game thread's once the order is done.
    std::span<std::byte> destination;
    /// Keeps `destination` alive, past a cancellation too.
    std::shared_ptr<void> owner;
    std::atomic<float> progress = 0;
};

/// What one tick wants of the frames that follow it.
struct Packet {
    Step step;
    Layer layer = Layer::scene;
    /// The engine draws the step, with a material.
    bool by_material = false;
    /// The frame that the material samples, while it is wanted.
    std::shared_ptr<CaptureOrder> material_frame;
    std::vector<std::shared_ptr<CaptureOrder>> captures;

    bool idle() const { return step.idle() && captures.empty(); }
    /// Whether Renderer::present has anything to do.
    bool concerns(Layer place) const;
    /// Whether it will fill its output.
    bool draws(Layer place) const { return !step.idle() && !by_material && layer == place; }
};

inline bool Packet::concerns(Layer place) const {
    for (const auto& capture : captures) {
        if (capture->layer == place) {
            return true;
        }
    }
    return !step.idle() && layer == place;
}

} // namespace stillframe::unreal
