// Images and buffers of a host program, each with its own memory.
#pragma once

#include "common/device.hpp"

#include <cstddef>
#include <span>

namespace host {

VkImageAspectFlags aspects_of(VkFormat format);

/// A full barrier that moves all of `image` to `layout`, and notes that in the description.
void transition(VkCommandBuffer commands, stillframe::vulkan::Image& image, VkImageLayout layout);

using ImageView = Owned<VkImageView, vkDestroyImageView>;

/// Of mip level 0 and layer 0.
ImageView make_view(const Device& device, const stillframe::vulkan::Image& image);

struct ImageOptions {
    VkExtent2D extent{};
    VkFormat format = VK_FORMAT_R8G8B8A8_UNORM;
    VkImageUsageFlags usage = VK_IMAGE_USAGE_COLOR_ATTACHMENT_BIT | VK_IMAGE_USAGE_SAMPLED_BIT |
                              VK_IMAGE_USAGE_TRANSFER_SRC_BIT | VK_IMAGE_USAGE_TRANSFER_DST_BIT;
    VkSampleCountFlagBits samples = VK_SAMPLE_COUNT_1_BIT;
    std::uint32_t mip_levels = 1;
    std::uint32_t array_layers = 1;
    VkImageCreateFlags flags = 0;
};

/// Is its own description, so it can be passed straight to the library. Keep `layout` up to date.
class Image : public stillframe::vulkan::Image {
public:
    Image() = default;
    Image(const Device& device, const ImageOptions& options);

    /// Of mip level 0 and layer 0. Null unless the image can be sampled or drawn to.
    VkImageView image_view() const { return view_; }

private:
    Owned<VkDeviceMemory, vkFreeMemory> memory_;
    Owned<VkImage, vkDestroyImage> image_;
    ImageView view_;
};

class Buffer {
public:
    enum class Memory : std::uint8_t {
        device,
        upload,   ///< Mapped and coherent.
        readback, ///< Mapped, and cached where the device has that.
    };

    Buffer() = default;
    Buffer(const Device& device, VkDeviceSize size, VkBufferUsageFlags usage, Memory memory);

    VkBuffer handle() const { return buffer_; }
    /// Empty for device memory.
    std::span<std::byte> bytes() const { return bytes_; }
    /// Makes the GPU's finished writes visible in `bytes`.
    void invalidate() const;

private:
    VkDevice device_ = VK_NULL_HANDLE;
    Owned<VkDeviceMemory, vkFreeMemory> memory_;
    Owned<VkBuffer, vkDestroyBuffer> buffer_;
    std::span<std::byte> bytes_;
};

} // namespace host
