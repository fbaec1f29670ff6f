#include "render.hpp"

#include "common/frames.hpp"
#include "common/resources.hpp"
#include "input_picture.hpp"
#include "interrupt.hpp"
#include "plan.hpp"
#include "progress_bar.hpp"
#include "sink.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <future>

namespace cli {
namespace {

using host::require;
using stillframe::Size;

std::uint32_t longest_side(const host::Device& device) {
    const VkPhysicalDeviceLimits& limits = device.properties().limits;
    return std::min({limits.maxImageDimension2D, limits.maxFramebufferWidth, limits.maxFramebufferHeight});
}

std::uint64_t rgba_bytes(Size size) {
    return std::uint64_t{4} * size.width * size.height;
}

struct Inputs {
    Picture from;
    Picture to;
    std::map<std::filesystem::path, Picture> textures{};
};

/// The library's default caps protect a game. Here the pictures are all there is, so the caps follow their size.
stillframe::GpuOptions room_for(Size output, const Inputs& inputs) {
    constexpr std::uint64_t floor = 512 << 20;
    std::uint64_t largest =
        std::max({rgba_bytes(output), rgba_bytes(inputs.from.size()), rgba_bytes(inputs.to.size())});
    for (const auto& texture : inputs.textures) {
        largest = std::max(largest, rgba_bytes(texture.second.size()));
    }
    const std::uint64_t cap = std::max(floor, (6 + 2 * inputs.textures.size()) * largest);
    return {.memory_cap = cap, .still_memory_cap = cap, .frame_budget = cap};
}

void draw_frames(const host::Device& device, const Plan& plan, Size size, const Inputs& inputs, Sink& sink) {
    host::Image target(device, {.extent = {size.width, size.height}});
    host::Frames frames(device);
    stillframe::vulkan::Gpu gpu = require(stillframe::vulkan::attach(device.host(), room_for(size, inputs)));
    stillframe::Preset preset = plan.look.preset;
    stillframe::Blend blend{.effect = preset.effect, .fit = preset.fit, .bars = preset.color, .specialize = true};

    ProgressBar bar(plan.progress.size());
    for (const float progress : plan.progress) {
        throw_if_interrupted();
        VkCommandBuffer commands = frames.begin();
        stillframe::vulkan::Work work = gpu.record(commands);
        if (target.layout == VK_IMAGE_LAYOUT_UNDEFINED) {
            host::transition(commands, target, VK_IMAGE_LAYOUT_COLOR_ATTACHMENT_OPTIMAL);
            blend.from = require(work.upload(inputs.from.view()));
            blend.to = require(work.upload(inputs.to.view()));
            preset = require(stillframe::bind_pictures(
                plan.look, [&](const auto& file) { return work.upload(inputs.textures.at(file).view()); }));
            blend.settings = preset.settings;
        }
        blend.progress = progress;
        require(work.draw(blend, target));

        stillframe::ReadRequest request = sink.next_frame();
        request.overflow = stillframe::Overflow::wait;
        require(work.read(target, std::move(request)));
        frames.submit();
        require(work.submitted(device.queue().handle));
        bar.count_frame();
    }
    // The last callbacks wait for the sink, whose reader may be as slow as it likes.
    require(gpu.drain(std::chrono::hours(24)));
    throw_if_interrupted();
    sink.finish();
}

} // namespace

void render(const RenderArguments& arguments, const host::DeviceOptions& device_options) {
    const Plan plan = make_plan(arguments);
    const host::Device device(device_options);
    const std::uint32_t limit = longest_side(device);
    if (plan.size && std::max(plan.size->width, plan.size->height) > limit) {
        throw std::runtime_error(fmt::format("--size {}x{} is too large: the device's limit is {} pixels a side",
                                             plan.size->width, plan.size->height, limit));
    }

    auto loading = std::async(std::launch::async, [&] { return Picture::load(arguments.to, limit); });
    Inputs inputs{Picture::load(arguments.from, limit), loading.get()};
    const Size size = plan.size.value_or(inputs.from.size());
    inputs.from.shrink_for(size, plan.look.preset.fit);
    inputs.to.shrink_for(size, plan.look.preset.fit);
    for (const auto& [parameter, file] : plan.look.sources.textures) {
        inputs.textures.emplace(file, Picture::load_regular_file(file, limit));
    }

    // Raw output has no file to clean up, and may be stuck in a write.
    if (plan.kind != OutputKind::raw) {
        catch_interrupts();
    }
    const auto sink = open_sink(plan, inputs.from.has_alpha() || inputs.to.has_alpha());
    draw_frames(device, plan, size, inputs, *sink);
    mention_older_pictures(plan);
}

} // namespace cli
