#include "render/transitions.hpp"

#include "render/access.hpp"
#include "render/image.hpp"

#include <cmath>

namespace stillframe::render {
namespace {

using play::CaptureState;
using play::is_live;

/// This near its start, holding a run on its first picture while the effect compiles looks like a late start.
constexpr float late_start = 0.125F;

/// A finished frame's alpha is not dependable.
Image as_scene(Image image) {
    image.opaque = true;
    return image;
}

Still captured_in(const Batch& batch, const std::shared_ptr<play::RunLink>& run) {
    for (const Answer& answer : batch.answers) {
        if (answer.run == run && answer.captured) {
            return answer.captured;
        }
    }
    return {};
}

/// Null or empty if that end has no texture.
const Still* still_of(const End& end, const play::Look& look, const Still& frozen) {
    // What was on screen went with an earlier Gpu. That is no fault of the preset, so it counts as a missed capture.
    if (const auto* still = std::get_if<Still>(&end);
        still != nullptr && Access::state(*still) == Access::state(look.inherited) && !still->ready()) {
        return nullptr;
    }
    return std::holds_alternative<Frozen>(end) ? &frozen : std::get_if<Still>(&end);
}

} // namespace

Status Transitions::draw(Batch& batch, const Step& step, const Image& source, const Image& target) {
    const std::shared_ptr<play::RunLink>& run = Access::run(step);
    const play::Capture capture = run->capture();
    DrawPlan plan(resources_, &batch);
    Moment moment = moment_of(*run, step.progress(), source, target);
    const bool shown = !run->cleared() && run->view() == target.view;
    if (!shown || capture.state == CaptureState::cancelled) {
        const play::Shown& before = capture.underlay;
        Status planned = shown && before.link
                             ? plan_moment(plan, moment_of(*before.link, before.progress, source, target))
                             : plan_only(plan, moment, Live{});
        return planned ? plan.record() : planned;
    }
    Answer answer{run, Access::request(step), {}};
    if (capture.state == CaptureState::pending) {
        // Another Work may have a capture too, but it could yet be thrown away or be submitted after this one.
        moment.frozen = captured_in(batch, run);
        if (!moment.frozen) {
            const auto captured = plan_capture(plan, moment, capture.underlay);
            if (!captured) {
                return captured.error();
            }
            moment.frozen = answer.captured = *captured;
        }
    }
    if (const float start = moment.look.reverse ? 1 : 0;
        std::abs(moment.progress - start) <= late_start && compile_in_background(run, moment)) {
        moment.progress = start;
    }
    Status drawn = plan_moment(plan, moment);
    drawn = drawn ? plan.record() : drawn;
    if (drawn && answer.request != 0) {
        resources_.captures += answer.captured ? 1 : 0;
        batch.answers.push_back(std::move(answer));
    }
    return drawn;
}

Transitions::Moment Transitions::moment_of(const play::RunLink& run, float progress, const Image& source,
                                           const Image& target) const {
    const Still still = run.capture().still;
    // A capture that went with an earlier Gpu counts as missed.
    const bool ours = still && Access::state(still)->lease.owner() == &resources_.surfaces;
    return {run.look(), source, target, progress, ours ? still : Still()};
}

/// Returns whether the effect is still being compiled, while the player holds.
bool Transitions::compile_in_background(const std::shared_ptr<play::RunLink>& run, const Moment& moment) {
    const auto sampled = [&](const End& end) {
        if (is_live(end)) {
            return Picture{DrawPlan::as_sampled(moment.source, moment.target)};
        }
        const Still* still = still_of(end, moment.look, moment.frozen);
        return still != nullptr && *still ? Picture{Access::state(*still)->image} : Picture{};
    };
    const DrawVariant variant =
        DrawPlan::variant_for(sampled(moment.look.from), sampled(moment.look.to), moment.target);
    if (resources_.backend->capabilities().one_thread ||
        resources_.pipelines.has(moment.look.arguments.effect, variant)) {
        return false;
    }
    if (!run->begin_compiling()) {
        return run->compiling();
    }
    resources_.compiler.post([this, run, variant] {
        if (const auto pipeline = resources_.pipelines.get(run->look().arguments.effect, variant); !pipeline) {
            run->fail(pipeline.error());
        }
        run->end_compiling();
    });
    return true;
}

Result<Still> Transitions::plan_capture(DrawPlan& plan, const Moment& moment, const play::Shown& underlay) {
    const Size wanted = moment.look.capture_size;
    const Size viewport = moment.target.rect.size();
    const auto size = complete_size(wanted, viewport, resources_.backend->capabilities(), "capture_size");
    if (!size) {
        return size.error();
    }
    const StillRecipe recipe{
        .size = *size, .proportions = viewport, .role = {SurfaceRole::Use::transition, moment.target.view, wanted}};
    // The picture of the run before is drawn straight into the still, since the target may not be readable.
    const auto still = underlay.link ? plan.blank_still(moment.source, recipe) : plan.freeze(moment.source, recipe);
    Status planned = still;
    if (planned && underlay.link) {
        planned = plan_moment(plan, moment_of(*underlay.link, underlay.progress, moment.source, (*still)->image));
    }
    return planned ? Result<Still>(Access::still(*still)) : planned.error();
}

Result<Picture> Transitions::plan_end(DrawPlan& plan, const Moment& moment, const End& end) {
    if (is_live(end)) {
        const auto scene = plan.sampleable(moment.source, moment.target);
        return scene ? Result<Picture>(Picture{as_scene(*scene), moment.target.rect.size()}) : scene.error();
    }
    const auto* color = std::get_if<Color>(&end);
    const Still* still = still_of(end, moment.look, moment.frozen);
    auto picture = still != nullptr && *still ? plan.picture_of(*still, "an end of the preset") : Picture{};
    picture->fit = moment.look.fit;
    picture->color = encode_for(moment.target, color != nullptr ? *color : moment.look.color);
    return picture;
}

Status Transitions::plan_only(DrawPlan& plan, const Moment& moment, const End& end) {
    if (is_live(end) && moment.source.host == moment.target.host) {
        return {};
    }
    const auto picture = plan_end(plan, moment, end);
    return picture ? plan.show(*picture, moment.target) : picture.error();
}

Status Transitions::plan_moment(DrawPlan& plan, const Moment& moment) {
    const play::Look& look = moment.look;
    if (moment.progress <= 0 || moment.progress >= 1) {
        return plan_only(plan, moment, moment.progress <= 0 ? look.from : look.to);
    }
    const auto from = plan_end(plan, moment, look.from);
    const auto to = from && !(is_live(look.from) && is_live(look.to)) ? plan_end(plan, moment, look.to) : from;
    return to ? plan.blend(look.arguments, moment.progress, *from, *to, moment.target) : to.error();
}

Status Transitions::warm_up_draws(Moment moment, bool rare) {
    Status status;
    for (const float progress : {0.0F, 0.5F, 1.0F, -1.0F}) {
        DrawPlan plan(resources_, nullptr);
        if (rare) {
            plan.skip_shortcuts();
        }
        moment.progress = progress;
        // The last is the scene alone, which other views and cancelled steps show.
        status = !status ? status : progress < 0 ? plan_only(plan, moment, Live{}) : plan_moment(plan, moment);
    }
    return status;
}

Status Transitions::warm_up(const Preset& preset, const Image& source, const Image& target) {
    play::Look look;
    Status status = look.assign(preset);
    // A run that replaces another captures it, and may do so while the GPU still draws that run's own still.
    std::array<Still, 2> stills;
    for (std::size_t i = 0; status && i < (look.captures() ? 2U : 1U); ++i) {
        DrawPlan plan(resources_, nullptr);
        const auto still = plan_capture(plan, {look, source, target}, {});
        stills[i] = *still;
        status = still;
    }
    status = status ? warm_up_draws({look, source, target, 0, stills[0]}, false) : status;
    // Then as an underlay, and with each end in turn inverted, replaced by a capture or missed.
    status = status ? warm_up_draws({look, source, Access::state(stills[0])->image, 0, stills[0]}, true) : status;
    const std::array<End, 4> ends{look.from, look.to, Frozen{}, Color{}};
    for (std::size_t i = 0; status && i < ends.size() * ends.size(); ++i) {
        look.from = ends[i / ends.size()];
        look.to = ends[i % ends.size()];
        status = warm_up_draws({look, source, target, 0, stills[0]}, true);
    }
    return status;
}

} // namespace stillframe::render
