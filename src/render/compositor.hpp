#pragma once

#include "render/draw_plan.hpp"

namespace stillframe::render {

/// Makes stills and draws single pictures, with no player involved. Any thread, each with its own batch.
class Compositor {
public:
    explicit Compositor(Resources& resources) : resources_(resources) {}

    Status draw(Batch& batch, const Blend& blend, const Image& target);
    Result<Still> freeze(Batch& batch, const Source& source, const FreezeOptions& options);
    Result<Still> upload(Batch& batch, const PixelView& pixels);

    /// Gives what such a still looks like, for planning only.
    Result<Image> warm_up_freeze(const Image& screen, const FreezeOptions& options, std::uint32_t count);

private:
    Result<Still> plan_freeze(DrawPlan& plan, const Picture& source, const FreezeOptions& options);
    Result<Picture> plan_side(DrawPlan& plan, const Blend& blend, bool is_from, const Image& target);

    Resources& resources_;
};

} // namespace stillframe::render
