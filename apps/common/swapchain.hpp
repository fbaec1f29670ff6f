#pragma once

#include "common/device.hpp"

#include <array>
#include <optional>
#include <vector>

namespace host {

/// The image that one frame is drawn into.
struct Screen {
    stillframe::vulkan::Image image{};
    /// Its place among the images that take turns.
    std::uint32_t index = 0;
    /// What the frame's submit waits for and signals.
    VkSemaphore acquired = VK_NULL_HANDLE;
    VkSemaphore rendered = VK_NULL_HANDLE;
};

/// An 8-bit sRGB swapchain on the Device's surface, whose images the library can freeze and read.
/// It suits a frame loop with at most two frames in flight.
class Swapchain {
public:
    enum class Encoding : std::uint8_t {
        from_linear, ///< An _SRGB format: shaders write linear light.
        as_written,  ///< A _UNORM format: shaders write encoded colours, as those of a user interface do.
    };

    /// Has no images until `rebuild`.
    explicit Swapchain(const Device& device, Encoding encoding = Encoding::from_linear);
    Swapchain(const Swapchain&) = delete;
    Swapchain& operator=(const Swapchain&) = delete;
    ~Swapchain();

    /// Whether `rebuild` is due for a window whose framebuffer now has this size.
    bool stale(VkExtent2D framebuffer) const;
    /// Waits for the device to be idle. Returns false, and stays stale, while the window has no pixels.
    bool rebuild(VkExtent2D framebuffer);

    /// Empty if the swapchain has gone stale.
    std::optional<Screen> acquire();
    /// The image must be in VK_IMAGE_LAYOUT_PRESENT_SRC_KHR.
    void present(const Screen& screen);

    VkFormat format() const { return description_.format; }

private:
    using Semaphore = Owned<VkSemaphore, vkDestroySemaphore>;
    struct Slot {
        VkImage image = VK_NULL_HANDLE;
        /// One per image, since only acquiring the image again shows that its presentation is done with it.
        Semaphore rendered;
    };

    Semaphore make_semaphore() const;
    /// Returns false if the image was not acquired or presented.
    bool note(VkResult result, const char* call);

    const Device& device_;
    stillframe::vulkan::Image description_;
    VkExtent2D framebuffer_{};
    bool outdated_ = true;
    Owned<VkSwapchainKHR, vkDestroySwapchainKHR> swapchain_;
    std::vector<Slot> slots_;
    /// One more than the frames in flight, because a frame acquires before it waits for its command buffer.
    std::array<Semaphore, 3> acquired_;
    std::size_t acquisitions_ = 0;
};

} // namespace host
