// GPU work in plain Vulkan: the load that stands in for a game's frame, and the bare operations that set the bar.
#pragma once

#include "scene.hpp"
#include "vulkan.hpp"

namespace bench {

/// Copies pictures from a device buffer to host-cached ones, back to back in one submit, with nothing to draw.
class BareDownload {
public:
    BareDownload(const host::Device& device, const Pattern& scene, sf::vulkan::Queue queue);

    /// The wall time per picture.
    double time_ms(std::uint32_t pictures);
    /// Whether the last picture arrived intact.
    bool verify() const;

private:
    double run_ms(const std::function<void()>& record);

    const Pattern& scene_;
    VkQueue queue_;
    std::size_t size_;
    host::Buffer source_;
    host::Buffer destination_;
    host::Owned<VkCommandPool, vkDestroyCommandPool> pool_;
    VkCommandBuffer commands_ = VK_NULL_HANDLE;
    std::uint64_t copied_ = 0;
};

} // namespace bench
