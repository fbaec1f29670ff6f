#pragma once

#include "render/draw_plan.hpp"

namespace stillframe::render {

/// Captures and draws what a player's steps ask for. Any thread, each with its own batch.
class Transitions {
public:
    explicit Transitions(Resources& resources) : resources_(resources) {}

    Status draw(Batch& batch, const Step& step, const Image& source, const Image& target);
    Status warm_up(const Preset& preset, const Image& source, const Image& target);

private:
    /// One picture of a transition.
    struct Moment {
        const play::Look& look;
        const Image& source;
        const Image& target;
        float progress = 0;
        Still frozen{}; ///< Empty if the capture was missed.
    };

    Moment moment_of(const play::RunLink& run, float progress, const Image& source, const Image& target) const;
    Result<Still> plan_capture(DrawPlan& plan, const Moment& moment, const play::Shown& underlay);
    static Result<Picture> plan_end(DrawPlan& plan, const Moment& moment, const End& end);
    static Status plan_only(DrawPlan& plan, const Moment& moment, const End& end);
    static Status plan_moment(DrawPlan& plan, const Moment& moment);
    bool compile_in_background(const std::shared_ptr<play::RunLink>& run, const Moment& moment);
    Status warm_up_draws(Moment moment, bool rare);

    Resources& resources_;
};

} // namespace stillframe::render
