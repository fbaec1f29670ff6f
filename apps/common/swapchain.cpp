#include "common/swapchain.hpp"

#include <algorithm>

namespace host {
namespace {

VkFormat choose_format(const Device& device, Swapchain::Encoding encoding) {
    const auto wanted = encoding == Swapchain::Encoding::from_linear
                            ? std::array{VK_FORMAT_B8G8R8A8_SRGB, VK_FORMAT_R8G8B8A8_SRGB}
                            : std::array{VK_FORMAT_B8G8R8A8_UNORM, VK_FORMAT_R8G8B8A8_UNORM};
    for (const VkSurfaceFormatKHR& offer :
         enumerate<VkSurfaceFormatKHR>(vkGetPhysicalDeviceSurfaceFormatsKHR, device.physical(), device.surface())) {
        if (offer.colorSpace == VK_COLOR_SPACE_SRGB_NONLINEAR_KHR && std::ranges::contains(wanted, offer.format)) {
            return offer.format;
        }
    }
    throw std::runtime_error("the window offers no 8-bit sRGB format");
}

VkExtent2D choose_extent(const VkSurfaceCapabilitiesKHR& surface, VkExtent2D framebuffer) {
    const bool follows_swapchain = surface.currentExtent.width == UINT32_MAX;
    if (!follows_swapchain) {
        return surface.currentExtent;
    }
    return {std::clamp(framebuffer.width, surface.minImageExtent.width, surface.maxImageExtent.width),
            std::clamp(framebuffer.height, surface.minImageExtent.height, surface.maxImageExtent.height)};
}

bool has_pixels(VkExtent2D extent) {
    return extent.width > 0 && extent.height > 0;
}

} // namespace

Swapchain::Swapchain(const Device& device, Encoding encoding)
    : device_(device), description_{.format = choose_format(device, encoding)} {
    std::ranges::generate(acquired_, [&] { return make_semaphore(); });
}

Swapchain::~Swapchain() {
    vkDeviceWaitIdle(device_.handle());
}

bool Swapchain::stale(VkExtent2D framebuffer) const {
    return outdated_ || framebuffer.width != framebuffer_.width || framebuffer.height != framebuffer_.height;
}

bool Swapchain::rebuild(VkExtent2D framebuffer) {
    outdated_ = true;
    device_.wait_idle();
    VkSurfaceCapabilitiesKHR surface{};
    require(vkGetPhysicalDeviceSurfaceCapabilitiesKHR(device_.physical(), device_.surface(), &surface),
            "vkGetPhysicalDeviceSurfaceCapabilitiesKHR");
    const VkExtent2D extent = choose_extent(surface, framebuffer);
    if (!has_pixels(framebuffer) || !has_pixels(extent)) {
        return false;
    }
    description_.extent = extent;
    description_.usage = VK_IMAGE_USAGE_COLOR_ATTACHMENT_BIT |
                         (surface.supportedUsageFlags & (VK_IMAGE_USAGE_TRANSFER_SRC_BIT | VK_IMAGE_USAGE_SAMPLED_BIT));
    const std::uint32_t most_images = surface.maxImageCount == 0 ? UINT32_MAX : surface.maxImageCount;
    // The lowest bit is "opaque" wherever that is offered.
    const VkFlags alpha = surface.supportedCompositeAlpha & (~surface.supportedCompositeAlpha + 1);

    slots_.clear();
    swapchain_ = {device_,
                  vkCreateSwapchainKHR,
                  {.sType = VK_STRUCTURE_TYPE_SWAPCHAIN_CREATE_INFO_KHR,
                   .surface = device_.surface(),
                   .minImageCount = std::min(surface.minImageCount + 1, most_images),
                   .imageFormat = format(),
                   .imageColorSpace = VK_COLOR_SPACE_SRGB_NONLINEAR_KHR,
                   .imageExtent = extent,
                   .imageArrayLayers = 1,
                   .imageUsage = description_.usage,
                   .preTransform = surface.currentTransform,
                   .compositeAlpha = static_cast<VkCompositeAlphaFlagBitsKHR>(alpha),
                   .presentMode = VK_PRESENT_MODE_FIFO_KHR,
                   // Clipped pixels are undefined, and a freeze or a read needs those under other windows too.
                   .clipped = VK_FALSE,
                   .oldSwapchain = swapchain_}};
    for (VkImage image : enumerate<VkImage>(vkGetSwapchainImagesKHR, device_.handle(), VkSwapchainKHR{swapchain_})) {
        slots_.push_back({image, make_semaphore()});
    }
    framebuffer_ = framebuffer;
    outdated_ = false;
    return true;
}

std::optional<Screen> Swapchain::acquire() {
    Screen screen{.image = description_, .acquired = acquired_.at(acquisitions_ % acquired_.size())};
    if (!note(vkAcquireNextImageKHR(device_.handle(), swapchain_, UINT64_MAX, screen.acquired, VK_NULL_HANDLE,
                                    &screen.index),
              "vkAcquireNextImageKHR")) {
        return std::nullopt;
    }
    ++acquisitions_;
    screen.image.handle = slots_[screen.index].image;
    screen.rendered = slots_[screen.index].rendered;
    return screen;
}

void Swapchain::present(const Screen& screen) {
    const VkPresentInfoKHR info{.sType = VK_STRUCTURE_TYPE_PRESENT_INFO_KHR,
                                .waitSemaphoreCount = 1,
                                .pWaitSemaphores = &screen.rendered,
                                .swapchainCount = 1,
                                .pSwapchains = swapchain_.address(),
                                .pImageIndices = &screen.index};
    note(vkQueuePresentKHR(device_.queue().handle, &info), "vkQueuePresentKHR");
}

Swapchain::Semaphore Swapchain::make_semaphore() const {
    return {device_, vkCreateSemaphore, {.sType = VK_STRUCTURE_TYPE_SEMAPHORE_CREATE_INFO}};
}

bool Swapchain::note(VkResult result, const char* call) {
    outdated_ = outdated_ || result == VK_ERROR_OUT_OF_DATE_KHR || result == VK_SUBOPTIMAL_KHR;
    if (result == VK_ERROR_OUT_OF_DATE_KHR) {
        return false;
    }
    require(result, call);
    return true;
}

} // namespace host
