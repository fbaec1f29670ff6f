#include "render/compositor.hpp"

#include "base/format.hpp"
#include "base/text.hpp"
#include "render/access.hpp"
#include "render/image.hpp"

#include <cmath>
#include <cstring>

namespace stillframe::render {
namespace {

using base::make_error;
using play::CaptureState;
using Use = SurfaceRole::Use;

/// Up to this progress, holding on the first picture while the effect compiles looks like a late start.
constexpr float late_start = 0.125F;

/// A finished frame's alpha is not dependable.
Image as_scene(Image image) {
    image.opaque = true;
    return image;
}

SurfaceRole role_for(Size wanted, Use use, const Image& image) {
    return wanted == Size{} ? SurfaceRole{use, image.view} : SurfaceRole{};
}

Still captured_in(const Batch& batch, const std::shared_ptr<play::RunLink>& run) {
    for (const Answer& answer : batch.answers) {
        if (answer.run == run && answer.captured) {
            return answer.captured;
        }
    }
    return {};
}

void copy_tightly(const PixelView& pixels, std::byte* destination) {
    for (std::uint32_t y = 0; y < pixels.layout.size.height; ++y) {
        const auto row = pixels.row(y);
        if (pixels.layout.format != Format::rgb8) {
            destination = std::ranges::copy(row, destination).out;
            continue;
        }
        for (std::size_t x = 0; x < row.size(); x += 3, destination += 4) {
            std::memcpy(destination, &row[x], 3);
            destination[3] = std::byte{255};
        }
    }
}

Status validate_upload(const PixelView& pixels, const Capabilities& device) {
    const PixelLayout& layout = pixels.layout;
    if (layout.size.width == 0 || layout.size.height == 0) {
        return Error::fixed(ErrorCode::empty, "pixels.layout.size has a side of 0");
    }
    if (const auto size = complete_size(layout.size, {}, device, "pixels.layout.size"); !size) {
        return size.error();
    }
    if (!base::is_color(layout.format)) {
        return make_error(ErrorCode::unsupported, "pixels.layout.format is ", layout.format, ", which cannot be drawn");
    }
    const std::size_t row_bytes = std::size_t{layout.size.width} * bytes_per_pixel(layout.format);
    if (layout.pitch < row_bytes || pixels.bytes.size() < row_bytes ||
        (pixels.bytes.size() - row_bytes) / layout.pitch < layout.size.height - 1) {
        return make_error(ErrorCode::out_of_range, "pixels.bytes, ", pixels.bytes.size(), " with a pitch of ",
                          layout.pitch, ", cannot hold ", layout.size, " pixels of ", layout.format);
    }
    return {};
}

} // namespace

Status Compositor::draw(Batch& batch, const Step& step, const Image& source, const Image& target) {
    const std::shared_ptr<play::RunLink>& run = Access::run(step);
    const play::Capture capture = run->capture();
    DrawPlan plan(resources_, scratch_, &batch);
    if (capture.state == CaptureState::cancelled || run->cleared() || run->view() != target.view) {
        const Status planned = plan_only(plan, {run->look(), source, target}, Live{});
        return planned ? plan.record() : planned;
    }
    // A capture that went with an earlier Gpu counts as missed.
    const bool ours = capture.still && Access::state(capture.still)->lease.owner() == &resources_.surfaces;
    Moment moment{run->look(), source, target, step.progress(), ours ? capture.still : Still()};
    Answer answer{run, Access::request(step), {}};
    if (capture.state == CaptureState::pending) {
        // Another Work may have a capture too, but it could yet be thrown away or be submitted after this one.
        moment.frozen = captured_in(batch, run);
        if (!moment.frozen) {
            const auto captured = plan_capture(plan, run->look(), source, target);
            if (!captured) {
                return captured.error();
            }
            moment.frozen = answer.captured = *captured;
        }
    }
    if (moment.progress <= late_start && compile_in_background(run, moment)) {
        moment.progress = 0;
    }
    Status drawn = plan_moment(plan, moment);
    drawn = drawn ? plan.record() : drawn;
    if (drawn && answer.request != 0) {
        captures_ += answer.captured ? 1 : 0;
        batch.answers.push_back(std::move(answer));
    }
    return drawn;
}

/// Returns whether the effect is still being compiled, while the player holds.
bool Compositor::compile_in_background(const std::shared_ptr<play::RunLink>& run, const Moment& moment) {
    const auto sampled = [&](const End& end) {
        const Still* still = std::holds_alternative<Frozen>(end) ? &moment.frozen : std::get_if<Still>(&end);
        if (std::holds_alternative<Live>(end)) {
            return Picture{DrawPlan::as_sampled(moment.source, moment.target)};
        }
        return still != nullptr && *still ? Picture{Access::state(*still)->image} : Picture{};
    };
    const DrawVariant variant =
        DrawPlan::variant_for(sampled(moment.look.from), sampled(moment.look.to), moment.target);
    if (resources_.pipelines.has(*moment.look.arguments.effect, variant)) {
        return false;
    }
    if (run->begin_compiling()) {
        resources_.worker.post([this, run, variant] {
            if (const auto pipeline = resources_.pipelines.get(*run->look().arguments.effect, variant); !pipeline) {
                run->fail(pipeline.error());
            }
            run->end_compiling();
        });
        return true;
    }
    return run->compiling();
}

Result<Still> Compositor::plan_capture(DrawPlan& plan, const play::Look& look, const Image& source,
                                       const Image& target) {
    const Size viewport = target.rect.size();
    const auto size = complete_size(look.capture_size, viewport, resources_.backend->capabilities(), "capture_size");
    if (!size) {
        return size.error();
    }
    const auto still = plan.freeze(
        source, {.size = *size, .proportions = viewport, .role = role_for(look.capture_size, Use::transition, target)});
    return still ? Result<Still>(Access::still(*still)) : still.error();
}

Result<Picture> Compositor::plan_end(DrawPlan& plan, const Moment& moment, const End& end) {
    if (std::holds_alternative<Live>(end)) {
        const auto scene = plan.sampleable(moment.source, moment.target);
        return scene ? Result<Picture>(Picture{as_scene(*scene), moment.target.rect.size()}) : scene.error();
    }
    const auto* color = std::get_if<Color>(&end);
    const Still* still = std::holds_alternative<Frozen>(end) ? &moment.frozen : std::get_if<Still>(&end);
    auto picture = still != nullptr && *still ? plan.picture_of(*still, "an end of the preset") : Picture{};
    picture->fit = moment.look.fit;
    picture->color = encode_for(moment.target, color != nullptr ? *color : moment.look.color);
    return picture;
}

Status Compositor::plan_only(DrawPlan& plan, const Moment& moment, const End& end) {
    if (std::holds_alternative<Live>(end) && moment.source.host == moment.target.host) {
        return {};
    }
    const auto picture = plan_end(plan, moment, end);
    return picture ? plan.show(*picture, moment.target) : picture.error();
}

Status Compositor::plan_moment(DrawPlan& plan, const Moment& moment) {
    const play::Look& look = moment.look;
    if (moment.progress <= 0 || moment.progress >= 1) {
        return plan_only(plan, moment, moment.progress <= 0 ? look.from : look.to);
    }
    const auto from = plan_end(plan, moment, look.from);
    const bool both_live = !look.starts_covered() && !look.ends_covered();
    const auto to = from && !both_live ? plan_end(plan, moment, look.to) : from;
    return to ? plan.blend(look.arguments, moment.progress, *from, *to, moment.target) : to.error();
}

Result<Picture> Compositor::plan_side(DrawPlan& plan, const Blend& blend, bool is_from, const Image& target) {
    const Blend::Side& side = is_from ? blend.from : blend.to;
    const char* argument = is_from ? "from" : "to";
    Result<Picture> picture = Picture{};
    const auto* color = std::get_if<Color>(&side);
    if (const Status valid =
            play::validate_color(color != nullptr ? *color : blend.bars, color != nullptr ? argument : "bars");
        !valid) {
        return valid.error();
    }
    if (const auto* still = std::get_if<Still>(&side)) {
        picture = plan.picture_of(*still, argument);
    } else if (const auto* reference = std::get_if<ImageRef>(&side)) {
        auto image = adopt_image(*resources_.backend, {*reference, argument, ImageRole::color_source});
        image = image ? plan.sampleable(*image, target, is_from ? Use::first_scratch : Use::second_scratch) : image;
        picture = image ? Result<Picture>(Picture{*image, image->rect.size()}) : image.error();
    }
    picture->fit = blend.fit;
    picture->color = encode_for(target, color != nullptr ? *color : blend.bars);
    return picture;
}

Status Compositor::draw(Batch& batch, const Blend& blend, const Image& target) {
    if (std::isnan(blend.progress)) {
        return Error::fixed(ErrorCode::invalid_argument, "progress is NaN");
    }
    play::Arguments arguments;
    Status planned = arguments.assign(blend.effect, blend.settings);
    if (!planned) {
        return planned;
    }
    DrawPlan plan(resources_, scratch_, &batch);
    const auto first = plan_side(plan, blend, blend.progress < 1, target);
    if (!first) {
        return first.error();
    }
    if (blend.progress <= 0 || blend.progress >= 1) {
        planned = plan.show(*first, target);
    } else {
        const auto to = plan_side(plan, blend, false, target);
        planned = to ? plan.blend(arguments, blend.progress, *first, *to, target) : to.error();
    }
    return planned ? plan.record() : planned;
}

Result<Still> Compositor::plan_freeze(DrawPlan& plan, const Image& source, const FreezeOptions& options) {
    const auto size =
        complete_size(options.size, source.rect.size(), resources_.backend->capabilities(), "options.size");
    if (!size) {
        return size.error();
    }
    const auto still = plan.freeze(source, {*size, source.rect.size(), options.format, !options.keep_alpha,
                                            role_for(options.size, Use::freeze, source)});
    return still ? Result<Still>(Access::still(*still)) : still.error();
}

Result<Still> Compositor::freeze(Batch& batch, const Image& source, const FreezeOptions& options) {
    DrawPlan plan(resources_, scratch_, &batch);
    auto still = plan_freeze(plan, source, options);
    if (const Status recorded = still ? plan.record() : still.error(); !recorded) {
        return recorded.error();
    }
    ++captures_;
    return still;
}

Result<Still> Compositor::upload(Batch& batch, const PixelView& pixels) {
    if (const Status valid = validate_upload(pixels, resources_.backend->capabilities()); !valid) {
        return valid.error();
    }
    const PixelLayout& layout = pixels.layout;
    const Format format = layout.format == Format::rgb8 ? Format::rgba8 : layout.format;
    const auto still = resources_.make_still({.rect = {0, 0, layout.size.width, layout.size.height},
                                              .format = format,
                                              .color_space = base::resolve(layout.color_space, format),
                                              .premultiplied = layout.alpha == AlphaKind::premultiplied},
                                             {}, false);
    if (!still) {
        return still.error();
    }
    const std::uint64_t bytes = std::uint64_t{layout.size.width} * layout.size.height * bytes_per_pixel(format);
    auto staging = resources_.backend->make_buffer(Memory::upload, bytes);
    const auto mapped = staging ? (*staging)->map({0, bytes}) : staging.error();
    if (!mapped) {
        return mapped.error();
    }
    copy_tightly(pixels, *mapped);
    if (const Status recorded = batch.record().upload(**staging, *(*still)->image.surface); !recorded) {
        return recorded.error();
    }
    (*still)->maker = &batch;
    batch.hold(*still);
    batch.leftovers.push_back(std::move(*staging));
    return Access::still(*still);
}

Status Compositor::warm_up(const Preset& preset, const Image& source, const Image& target) {
    play::Look look;
    if (Status valid = look.assign(preset); !valid) {
        return valid;
    }
    // Two stills, since a run may start while the GPU still draws the one before. The last stays empty, as after a
    // missed capture.
    std::array<Still, 3> stills;
    for (std::size_t i = 0; i < 2 && look.captures(); ++i) {
        DrawPlan plan(resources_, scratch_, nullptr);
        const auto still = plan_capture(plan, look, source, target);
        if (!still) {
            return still.error();
        }
        stills[i] = *still;
    }
    for (const Still& frozen : {stills.front(), stills.back()}) {
        for (const float progress : {0.0F, 0.5F, 1.0F}) {
            DrawPlan plan(resources_, scratch_, nullptr);
            if (Status planned = plan_moment(plan, {look, source, target, progress, frozen}); !planned) {
                return planned;
            }
        }
    }
    DrawPlan plan(resources_, scratch_, nullptr);
    return plan_only(plan, {look, source, target}, Live{});
}

Status Compositor::warm_up_freeze(const Image& screen, const FreezeOptions& options, std::uint32_t count) {
    std::vector<Still> stills;
    while (stills.size() < count) {
        DrawPlan plan(resources_, scratch_, nullptr);
        const auto still = plan_freeze(plan, screen, options);
        Status planned = still;
        if (planned && screen.usage.draw) {
            planned = plan.show({Access::state(*still)->image, screen.rect.size()}, screen);
        }
        if (!planned) {
            return planned;
        }
        stills.push_back(*still);
    }
    return {};
}

} // namespace stillframe::render
