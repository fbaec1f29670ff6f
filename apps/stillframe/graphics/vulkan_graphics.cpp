#include "graphics/vulkan_graphics.hpp"

#include "window.hpp"

#include <algorithm>

namespace cli {
namespace {

using host::require;
using stillframe::Format;

class VulkanLibrary final : public Library {
public:
    VulkanLibrary(const VulkanGraphics& graphics, const stillframe::GpuOptions& options)
        : graphics_(graphics), gpu_(require(stillframe::vulkan::attach(graphics.device().host(), options))) {}

    stillframe::Gpu& gpu() override { return gpu_; }
    stillframe::Work& record() override { return work_ = gpu_.record(graphics_.commands()); }
    stillframe::Status submitted() override { return work_.submitted(graphics_.device().queue().handle); }

private:
    const VulkanGraphics& graphics_;
    stillframe::vulkan::Gpu gpu_;
    stillframe::vulkan::Work work_;
};

host::DeviceOptions device_options(const GraphicsOptions& options, const Window* window) {
    host::DeviceOptions device{.on_validation = options.on_validation};
    if (window != nullptr) {
        std::uint32_t count = 0;
        const char** extensions = glfwGetRequiredInstanceExtensions(&count);
        device.instance_extensions.assign(extensions, extensions + count);
        device.make_surface = [window](VkInstance instance) {
            VkSurfaceKHR surface = VK_NULL_HANDLE;
            require(glfwCreateWindowSurface(instance, window->handle(), nullptr, &surface), "glfwCreateWindowSurface");
            return surface;
        };
    }
    return device;
}

VkFormat to_vulkan(Format format) {
    switch (format) {
    case Format::rgba8_srgb: return VK_FORMAT_R8G8B8A8_SRGB;
    case Format::rgba16: return VK_FORMAT_R16G16B16A16_UNORM;
    case Format::rgba16f: return VK_FORMAT_R16G16B16A16_SFLOAT;
    default: return VK_FORMAT_R8G8B8A8_UNORM;
    }
}

/// A software driver gains nothing from a second frame, whose memory would only push the pictures out of the cache.
std::uint32_t useful_frames_in_flight(const host::Device& device) {
    return device.properties().deviceType == VK_PHYSICAL_DEVICE_TYPE_CPU ? 1 : Graphics::frames_in_flight;
}

} // namespace

VulkanGraphics::VulkanGraphics(const GraphicsOptions& options, const Window* window, Format window_format)
    : window_(window), device_(device_options(options, window)), frames_(device_, useful_frames_in_flight(device_)) {
    if (window != nullptr) {
        using Encoding = host::Swapchain::Encoding;
        swapchain_ = std::make_unique<host::Swapchain>(
            device_, window_format == Format::rgba8_srgb ? Encoding::from_linear : Encoding::as_written);
    }
}

std::unique_ptr<Library> VulkanGraphics::attach(const stillframe::GpuOptions& options) {
    return std::make_unique<VulkanLibrary>(*this, options);
}

std::uint32_t VulkanGraphics::longest_side() const {
    const VkPhysicalDeviceLimits& limits = device_.properties().limits;
    return std::min({limits.maxImageDimension2D, limits.maxFramebufferWidth, limits.maxFramebufferHeight});
}

Canvas VulkanGraphics::make_canvas(const CanvasOptions& options) {
    const auto destroy = [this](const host::Image* unused) {
        vkQueueWaitIdle(device_.queue().handle);
        delete unused;
    };
    const std::shared_ptr<host::Image> image(
        new host::Image(device_, {{options.size.width, options.size.height}, to_vulkan(options.format)}), destroy);
    image->premultiplied = options.premultiplied;
    host::Frames(device_, 1).run([&](VkCommandBuffer commands) { host::transition(commands, *image, canvas_layout); });
    return {.description = static_cast<const stillframe::vulkan::Image&>(*image), .size = options.size, .owner = image};
}

std::optional<Canvas> VulkanGraphics::acquire() {
    const auto [width, height] = window_->framebuffer_size();
    if (swapchain_->stale({width, height})) {
        frames_.wait();
        attachments_ = {};
        if (!swapchain_->rebuild({width, height})) {
            return std::nullopt;
        }
    }
    const auto screen = swapchain_->acquire();
    if (!screen) {
        return std::nullopt;
    }
    acquired_ = *screen;
    stillframe::vulkan::Image image = screen->image;
    image.layout = canvas_layout;
    return Canvas{.description = image, .size = {image.extent.width, image.extent.height}, .is_window = true};
}

void VulkanGraphics::begin_frame(const Canvas& target) {
    commands_ = frames_.begin();
    attachments_.at(slot()).clear();
    presents_ = target.is_window;
    if (presents_) {
        host::transition(commands_, acquired_.image, canvas_layout);
    }
}

void VulkanGraphics::submit_frame() {
    if (!presents_) {
        frames_.submit();
        return;
    }
    host::transition(commands_, acquired_.image, VK_IMAGE_LAYOUT_PRESENT_SRC_KHR);
    frames_.submit(acquired_.acquired, acquired_.rendered);
    swapchain_->present(acquired_);
}

host::Pass VulkanGraphics::pass_over(VkFormat format) const {
    return {device_, {.color = format, .load = VK_ATTACHMENT_LOAD_OP_LOAD, .layout = canvas_layout}};
}

void VulkanGraphics::begin_pass(const host::Pass& pass, const Canvas& canvas) {
    const auto& image = std::get<stillframe::vulkan::Image>(canvas.description);
    Attachment& attachment = attachments_.at(slot()).emplace_back();
    attachment.view = host::make_view(device_, image);
    attachment.framebuffer = pass.framebuffer(image.extent, {attachment.view});
    pass.begin(commands_, attachment.framebuffer);
}

} // namespace cli
