#include "vulkan/barriers.hpp"

#include "base/hot_code.hpp"
#include "vulkan/formats.hpp"

#include <utility>

namespace stillframe::vulkan {

STILLFRAME_EACH_FRAME void Barriers::add(const render::Image& image, const ImageUse& use) {
    const bool writes = (use.access & (VK_ACCESS_COLOR_ATTACHMENT_WRITE_BIT | VK_ACCESS_TRANSFER_WRITE_BIT)) != 0;
    const Image& description = description_of(image);
    if (image.host != nullptr || use.layout != description.layout) {
        // Nothing of a surface outlives a write, even a draw to part of it.
        add(description, image.host == nullptr && writes ? VK_IMAGE_LAYOUT_UNDEFINED : description.layout, use);
    } else {
        our_stages_ |= use.stages;
    }
}

void Barriers::add_overwritten(const Surface& surface, const ImageUse& use) {
    add(surface.description(), VK_IMAGE_LAYOUT_UNDEFINED, use);
}

STILLFRAME_EACH_FRAME void Barriers::add(const Image& image, VkImageLayout current, const ImageUse& use) {
    owner_stages_ |= image.stages != 0 ? image.stages : VkPipelineStageFlags{VK_PIPELINE_STAGE_ALL_COMMANDS_BIT};
    our_stages_ |= use.stages;
    for (std::uint32_t i = 0; i < count_; ++i) {
        // Both ends of a blend may be parts of one image.
        const VkImageSubresourceRange& range = images_[i].subresourceRange;
        if (images_[i].image == image.handle && range.baseMipLevel == image.mip_level &&
            range.baseArrayLayer == image.array_layer) {
            return;
        }
    }
    owner_layouts_[count_] = image.layout;
    images_[count_++] = {
        .sType = VK_STRUCTURE_TYPE_IMAGE_MEMORY_BARRIER,
        .srcAccessMask = image.stages != 0 ? image.access : Image{}.access,
        .dstAccessMask = use.access,
        .oldLayout = current,
        .newLayout = use.layout,
        .srcQueueFamilyIndex = VK_QUEUE_FAMILY_IGNORED,
        .dstQueueFamilyIndex = VK_QUEUE_FAMILY_IGNORED,
        .image = image.handle,
        .subresourceRange = {all_aspects(from_vulkan(image.format)), image.mip_level, 1, image.array_layer, 1}};
}

void Barriers::add_written(const Buffer& buffer, VkAccessFlags access) {
    written_.srcAccessMask = access;
    written_.dstAccessMask = buffer.is_mapped() ? VK_ACCESS_HOST_READ_BIT : VK_ACCESS_TRANSFER_READ_BIT;
    reader_stages_ = buffer.is_mapped() ? VK_PIPELINE_STAGE_HOST_BIT : VK_PIPELINE_STAGE_TRANSFER_BIT;
}

void Barriers::before(const Device& device, VkCommandBuffer commands) const {
    if (count_ != 0) {
        device.vkCmdPipelineBarrier(commands, owner_stages_, our_stages_, 0, 0, nullptr, 0, nullptr, count_,
                                    images_.data());
    }
}

STILLFRAME_EACH_FRAME void Barriers::after(const Device& device, VkCommandBuffer commands) {
    for (std::uint32_t i = 0; i < count_; ++i) {
        VkImageMemoryBarrier& barrier = images_[i];
        std::swap(barrier.srcAccessMask, barrier.dstAccessMask);
        barrier.oldLayout = std::exchange(barrier.newLayout, owner_layouts_[i]);
    }
    device.vkCmdPipelineBarrier(commands, our_stages_, owner_stages_ | reader_stages_, 0, reader_stages_ != 0 ? 1 : 0,
                                &written_, 0, nullptr, count_, images_.data());
}

} // namespace stillframe::vulkan
