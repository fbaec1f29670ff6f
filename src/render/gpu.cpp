#include "base/hot_code.hpp"
#include "base/text.hpp"
#include "render/context.hpp"
#include "render/image.hpp"

#include <algorithm>
#include <utility>

namespace stillframe {
namespace {

using render::Context;
using render::Image;
using render::ImageRole;
using render::Purpose;

constexpr std::uint32_t most_warmed = 65536;
/// The identity of an image that is both source and target, whose handle may have been left out.
constexpr std::uint64_t same_image = 1;

Status health_of(const std::shared_ptr<Context>& context) {
    return context ? context->health() : Error::fixed(ErrorCode::closed, "the Gpu is not attached");
}

Result<Image> describe(Context& context, ImageRef image, const char* argument, ImageRole role, Purpose purpose) {
    return render::adopt_image(*context.resources().backend, {image, argument, role, purpose});
}

/// Runs `prepare` on the source's description, and reserves for `count` operations.
template <class Prepare>
Status warm(const std::shared_ptr<Context>& context, const render::ImageArgument& source, std::uint32_t count,
            Prepare prepare) {
    Status status = health_of(context);
    if (!status) {
        return status;
    }
    if (count > most_warmed) {
        status = base::make_error(ErrorCode::too_large, "count is ", count, ", but may be at most ", most_warmed);
    }
    auto image = status ? describe(*context, source.reference, source.name, source.role, Purpose::warm_up_source)
                        : status.error();
    status = image ? prepare(*image) : image.error();
    return context->report(status ? context->reserve(count) : status);
}

} // namespace

Gpu& Gpu::operator=(Gpu&& other) noexcept {
    Gpu previous(std::move(other));
    std::swap(context_, previous.context_);
    return *this;
}

Gpu::~Gpu() {
    if (context_) {
        context_->close();
    }
}

Status Gpu::warm_up(const Preset& preset, ImageRef screen) {
    return warm_up(preset, screen, screen);
}

Status Gpu::warm_up(const Preset& preset, ImageRef source, ImageRef target) {
    return warm(context_, {source, "source", ImageRole::color_source}, 1, [&](Image& scene) -> Status {
        auto screen = describe(*context_, target, "target", ImageRole::target, Purpose::describe);
        if (source.description == target.description) {
            scene.identity = screen->identity = same_image;
        }
        return screen ? context_->transitions().warm_up(preset, scene, *screen) : screen.error();
    });
}

Status Gpu::preload(std::vector<Preset> presets, ImageRef screen, Callback<void(const Status&)> on_ready) {
    if (Status usable = health_of(context_); !usable) {
        return usable;
    }
    auto image = describe(*context_, screen, "screen", ImageRole::color_source, Purpose::warm_up_source);
    image = image ? describe(*context_, screen, "screen", ImageRole::target, Purpose::describe) : image;
    if (image) {
        image->identity = same_image;
        context_->preload(std::move(presets), *image, std::move(on_ready));
    }
    return context_->report(image);
}

Status Gpu::warm_up_freeze(ImageRef screen, const FreezeOptions& options, std::uint32_t count) {
    return warm(context_, {screen, "screen", ImageRole::color_source}, count, [&](const Image& image) -> Status {
        return context_->compositor().warm_up_freeze(image, options, count);
    });
}

Status Gpu::warm_up_read(ImageRef source, const ReadRequest& request, std::uint32_t count) {
    return warm(context_, {source, "source", ImageRole::read_source}, count, [&](const Image& image) {
        // Three frames in flight and the one being recorded. A transfer queue starts a frame later.
        const std::uint32_t every_frame = context_->resources().backend->capabilities().transfer_queue ? 5 : 4;
        return context_->reader().warm_up(image, request, count != 0 ? count : every_frame);
    });
}

Status Gpu::warm_up_still_read(ImageRef screen, const FreezeOptions& options, const ReadRequest& request,
                               std::uint32_t count) {
    return warm(context_, {screen, "screen", ImageRole::color_source}, count, [&](const Image& image) {
        const auto still = context_->compositor().warm_up_freeze(image, options, 1);
        return still ? context_->reader().warm_up(*still, request, std::max(count, 1U)) : still.error();
    });
}

Result<PixelLayout> Gpu::layout_of(const Source& source, const ReadRequest& request) const {
    if (const Status usable = health_of(context_); !usable) {
        return usable.error();
    }
    Result<Image> image = Image{};
    if (const auto* reference = std::get_if<ImageRef>(&source)) {
        image = describe(*context_, *reference, "source", ImageRole::read_source, Purpose::describe);
    } else {
        const auto still =
            render::usable_still(*std::get_if<Still>(&source), context_->resources().surfaces, nullptr, "source");
        image = still ? Result<Image>((*still)->image) : still.error();
    }
    const auto plan = image ? render::plan_read(*image, request, *context_->resources().backend) : image.error();
    return plan ? Result<PixelLayout>(plan->layout) : plan.error();
}

STILLFRAME_EACH_FRAME Status Gpu::poll() {
    if (!context_ || context_->pump().idle()) {
        return health_of(context_);
    }
    const auto context = context_; // A callback may destroy this Gpu.
    return context->pump().poll();
}

Status Gpu::drain(std::chrono::milliseconds timeout) {
    const auto context = context_;
    return context ? context->pump().drain(timeout) : health_of(context);
}

void Gpu::trim() {
    if (health_of(context_)) {
        context_->reader().forget_warm_up();
        context_->resources().release_scratch();
        context_->resources().surfaces.trim();
        context_->resources().buffers->trim();
    }
}

Counters Gpu::counters() const {
    if (!context_) {
        return {};
    }
    const render::Resources& resources = context_->resources();
    const auto buffers = resources.buffers->figures();
    Counters counters = context_->scheduler().counters();
    counters.read_memory = buffers.bytes;
    counters.read_memory_in_use = buffers.bytes_in_use;
    counters.peak_read_memory = buffers.peak_bytes;
    counters.still_memory = resources.surfaces.bytes();
    counters.captures = resources.captures;
    counters.allocations = buffers.allocations + resources.surfaces.allocations();
    return counters;
}

} // namespace stillframe
