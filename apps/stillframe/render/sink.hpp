#pragma once

#include "plan.hpp"

#include <stillframe/read.hpp>

#include <memory>

namespace cli {

/// What an output makes of alpha.
enum class SinkAlpha : std::uint8_t { dropped, straight, premultiplied_light };

/// Where rendered frames go. It encodes and writes them on other threads, in order, and holds the renderer back when
/// it falls behind. It must outlive the Gpu whose reads it takes.
class Sink {
public:
    explicit Sink(SinkAlpha alpha) : alpha_(alpha) {}
    Sink(const Sink&) = delete;
    Sink& operator=(const Sink&) = delete;
    /// Gives up an output that was not finished.
    virtual ~Sink() = default;

    SinkAlpha alpha() const { return alpha_; }

    /// The request for the next frame. Throws if an earlier one could not be written.
    virtual stillframe::ReadRequest next_frame() = 0;
    /// Call it after Gpu::drain. Blocks until all is written, and throws if it could not be.
    virtual void finish() = 0;

private:
    SinkAlpha alpha_;
};

/// Built-in effects write every pixel, and keep opaque pictures opaque.
bool is_built_in(const stillframe::Effect& effect);

/// `has_alpha` gives a picture file an alpha channel, if it can hold one. Without it all output is opaque.
std::unique_ptr<Sink> open_sink(const Plan& plan, bool has_alpha);

} // namespace cli
