#include "base/hot_code.hpp"
#include "render/access.hpp"
#include "render/context.hpp"
#include "render/image.hpp"

#include <limits>
#include <utility>

namespace stillframe {
namespace {

using render::Batch;

constexpr std::uint64_t group_stream = std::numeric_limits<std::uint64_t>::max();

Error work_is_over() {
    return Error::fixed(ErrorCode::closed, "the Work has been submitted already, or its Gpu is not attached");
}

Result<render::Image> adopt(render::Context& context, ImageRef image, const char* argument, render::ImageRole role) {
    return render::adopt_image(*context.resources().backend, {image, argument, role});
}

} // namespace

template <class Operation>
STILLFRAME_EACH_FRAME auto Work::with_batch(Operation operation) {
    using AnyResult = decltype(operation(*batch_));
    if (!context_) {
        return AnyResult(work_is_over());
    }
    const auto context = context_; // A callback that fires during a wait may end this Work.
    Status usable = context->health();
    if (usable && batch_ == nullptr) {
        const auto opened = commands_ != nullptr
                                ? context_->pump().open(commands_)
                                : Error::fixed(ErrorCode::invalid_argument, "the command buffer is a null handle");
        batch_ = *opened;
        usable = opened ? context_->health() : opened.error();
    }
    return context->report(usable ? operation(*batch_) : AnyResult(usable.error()));
}

Work::Work(Work&& other) noexcept
    : context_(std::move(other.context_)), batch_(std::exchange(other.batch_, nullptr)), commands_(other.commands_),
      frame_(other.frame_), seconds_(other.seconds_) {}

STILLFRAME_EACH_FRAME Work& Work::operator=(Work&& other) noexcept {
    Work previous(std::move(other));
    std::swap(context_, previous.context_);
    std::swap(batch_, previous.batch_);
    commands_ = previous.commands_;
    frame_ = previous.frame_;
    seconds_ = previous.seconds_;
    return *this;
}

STILLFRAME_EACH_FRAME Work::~Work() {
    if (batch_ != nullptr && !context_->closed()) {
        context_->pump().thrown_away(*batch_);
    }
}

Status Work::draw(const Step& step, ImageRef image) {
    return draw(step, image, image);
}

Status Work::draw(const Step& step, ImageRef source, ImageRef target) {
    if (step.idle()) {
        return {};
    }
    Status status = with_batch([&](Batch& batch) -> Status {
        const bool in_place = source.description == target.description;
        const auto scene = adopt(*context_, source, in_place ? "image" : "source", render::ImageRole::color_source);
        const auto screen =
            scene ? adopt(*context_, target, in_place ? "image" : "target", render::ImageRole::target) : scene;
        return screen ? context_->transitions().draw(batch, step, *scene, *screen) : screen.error();
    });
    // A refused image may be right in the next frame, but a lost device stays lost.
    if (status.error().code() == ErrorCode::device_lost) {
        render::Access::run(step)->fail(status.error());
    } else if (!status && status.error().code() != ErrorCode::empty) {
        render::Access::run(step)->note_refusal(render::Access::request(step), status.error());
    }
    return status;
}

Status Work::draw(const Still& still, ImageRef target, Fit fit, Color bars) {
    return draw(Blend{.from = still, .fit = fit, .bars = bars}, target);
}

Status Work::draw(const Blend& blend, ImageRef target) {
    return with_batch([&](Batch& batch) -> Status {
        const auto screen = adopt(*context_, target, "target", render::ImageRole::target);
        return screen ? context_->compositor().draw(batch, blend, *screen) : screen.error();
    });
}

Result<Still> Work::freeze(const Source& source, const FreezeOptions& options) {
    return with_batch([&](Batch& batch) { return context_->compositor().freeze(batch, source, options); });
}

Result<Still> Work::upload(const PixelView& pixels) {
    return with_batch([&](Batch& batch) { return context_->compositor().upload(batch, pixels); });
}

STILLFRAME_EACH_FRAME Status Work::read_all(std::span<GroupRead> group, std::uint64_t stream) {
    return with_batch([&](Batch& batch) {
        const Stamp stamp{frame_, seconds_ ? *seconds_ : context_->seconds()};
        return context_->reader().read(batch, group, stream, stamp, context_);
    });
}

STILLFRAME_EACH_FRAME Result<Read> Work::read(const Source& source, ReadRequest request) {
    GroupRead only{source, std::move(request)};
    const Status status = read_all({&only, 1}, 0);
    return status ? Result<Read>(std::move(only.read)) : status.error();
}

Status Work::read(std::span<GroupRead> group) {
    return group.empty() ? Status() : read_all(group, group_stream);
}

STILLFRAME_EACH_FRAME Status Work::finish(void* queue) {
    if (!context_) {
        return work_is_over();
    }
    if (queue == nullptr) {
        return context_->report(Status(Error::fixed(ErrorCode::invalid_argument, "queue is a null handle")));
    }
    const auto context = std::move(context_);
    Batch* batch = std::exchange(batch_, nullptr);
    if (context->closed() || (batch == nullptr && context->pump().idle())) {
        return context->health();
    }
    return context->report(context->pump().submitted(batch, queue, frame_));
}

STILLFRAME_EACH_FRAME void render::Access::begin(Work& work, const Gpu& gpu, void* commands, const Frame& frame) {
    if (gpu.context_) {
        work.context_ = gpu.context_;
        work.commands_ = commands;
        work.frame_ = frame.number ? *frame.number : gpu.context_->next_frame();
        work.seconds_ = frame.seconds;
    }
}

Result<render::Image> render::Access::lend(Work& work, const Still& still) {
    return work.with_batch([&](Batch& batch) -> Result<Image> {
        const auto state = usable_still(still, work.context_->resources().surfaces, &batch, "still");
        if (!state) {
            return state.error();
        }
        batch.record();
        batch.hold(*state);
        return (*state)->image;
    });
}

} // namespace stillframe
