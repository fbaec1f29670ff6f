#pragma once

#include "render/draw_plan.hpp"

#include <atomic>

namespace stillframe::render {

/// Freezes and draws. Any thread, each with its own batch.
class Compositor {
public:
    explicit Compositor(Resources& resources) : resources_(resources) {}

    Status draw(Batch& batch, const Step& step, const Image& source, const Image& target);
    Status draw(Batch& batch, const Blend& blend, const Image& target);
    Result<Still> freeze(Batch& batch, const Image& source, const FreezeOptions& options);
    Result<Still> upload(Batch& batch, const PixelView& pixels);

    Status warm_up(const Preset& preset, const Image& source, const Image& target);
    Status warm_up_freeze(const Image& screen, const FreezeOptions& options, std::uint32_t count);

    void release_scratch() { scratch_.clear(); }
    std::uint64_t captures() const { return captures_; }

private:
    /// One picture of a transition.
    struct Moment {
        const play::Look& look;
        const Image& source;
        const Image& target;
        float progress = 0;
        Still frozen{}; ///< Empty if the capture was missed.
    };

    Result<Still> plan_capture(DrawPlan& plan, const play::Look& look, const Image& source, const Image& target);
    Result<Still> plan_freeze(DrawPlan& plan, const Image& source, const FreezeOptions& options);
    Result<Picture> plan_end(DrawPlan& plan, const Moment& moment, const End& end);
    Status plan_only(DrawPlan& plan, const Moment& moment, const End& end);
    Status plan_moment(DrawPlan& plan, const Moment& moment);
    Result<Picture> plan_side(DrawPlan& plan, const Blend& blend, bool is_from, const Image& target);
    bool compile_in_background(const std::shared_ptr<play::RunLink>& run, const Moment& moment);

    Resources& resources_;
    ScratchTextures scratch_;
    std::atomic<std::uint64_t> captures_ = 0;
};

} // namespace stillframe::render
