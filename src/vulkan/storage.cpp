#include "vulkan/storage.hpp"

#include "base/format.hpp"
#include "base/hot_code.hpp"
#include "vulkan/formats.hpp"

#include <algorithm>
#include <array>

namespace stillframe::vulkan {

Status make_view(const Device& device, const Image& image, const ViewShape& shape, Owned<VkImageView>& view) {
    // The image may have usages, such as storage, that the view's format does not allow.
    const VkImageViewUsageCreateInfo usage{.sType = VK_STRUCTURE_TYPE_IMAGE_VIEW_USAGE_CREATE_INFO,
                                           .usage = shape.usage};
    const VkImageViewCreateInfo info{.sType = VK_STRUCTURE_TYPE_IMAGE_VIEW_CREATE_INFO,
                                     .pNext = &usage,
                                     .image = image.handle,
                                     .viewType = VK_IMAGE_VIEW_TYPE_2D,
                                     .format = shape.format,
                                     .components = {.a = shape.alpha},
                                     .subresourceRange = {shape.aspect, image.mip_level, 1, image.array_layer, 1}};
    return STILLFRAME_CREATE(device, ImageView, view, info);
}

Status Surface::create(const Device& device, Size size, Format format, bool drawable) {
    const std::array view_formats{to_vulkan(format), to_vulkan(base::without_srgb(format))};
    const bool two_formats = view_formats[0] != view_formats[1];
    // Listing the formats lets the driver keep the image compressed.
    const VkImageFormatListCreateInfo format_list{.sType = VK_STRUCTURE_TYPE_IMAGE_FORMAT_LIST_CREATE_INFO,
                                                  .viewFormatCount = 2,
                                                  .pViewFormats = view_formats.data()};
    const VkImageUsageFlags view_usage =
        VK_IMAGE_USAGE_SAMPLED_BIT | (drawable ? VK_IMAGE_USAGE_COLOR_ATTACHMENT_BIT : 0);
    const VkImageCreateInfo info{.sType = VK_STRUCTURE_TYPE_IMAGE_CREATE_INFO,
                                 .pNext = two_formats ? &format_list : nullptr,
                                 .flags = two_formats ? VkImageCreateFlags{VK_IMAGE_CREATE_MUTABLE_FORMAT_BIT} : 0,
                                 .imageType = VK_IMAGE_TYPE_2D,
                                 .format = view_formats[0],
                                 .extent = {size.width, size.height, 1},
                                 .mipLevels = 1,
                                 .arrayLayers = 1,
                                 .samples = VK_SAMPLE_COUNT_1_BIT,
                                 .usage =
                                     view_usage | VK_IMAGE_USAGE_TRANSFER_SRC_BIT | VK_IMAGE_USAGE_TRANSFER_DST_BIT};
    Status status = STILLFRAME_CREATE(device, Image, image_, info);
    if (!status) {
        return status;
    }
    description_ = {.handle = image_.get(),
                    .format = info.format,
                    .extent = {size.width, size.height},
                    .usage = info.usage,
                    .layout = VK_IMAGE_LAYOUT_SHADER_READ_ONLY_OPTIMAL};
    VkMemoryRequirements needs{};
    device.vkGetImageMemoryRequirements(device.host.device, image_.get(), &needs);
    status = device.allocate(allocation_, needs, render::Memory::device);
    status = status ? status_of(device.vkBindImageMemory(device.host.device, image_.get(), allocation_.memory.get(), 0),
                                "vkBindImageMemory")
                    : status;
    if (!status || !base::is_color(format)) {
        return status;
    }
    status = make_view(device, description_, {.format = view_formats[1], .usage = view_usage}, view_);
    status = status ? make_view(device, description_, {.format = info.format}, host_view_) : status;
    return status ? make_view(device, description_, {.format = info.format, .alpha = VK_COMPONENT_SWIZZLE_ONE},
                              opaque_host_view_)
                  : status;
}

const Image& description_of(const render::Image& image) {
    return image.host != nullptr ? *static_cast<const Image*>(image.host)
                                 : static_cast<const Surface*>(image.surface)->description();
}

Status Buffer::create(render::Memory memory, std::uint64_t bytes) {
    const Host& host = device_.host;
    const std::array families{host.queue.family, host.transfer_queue.family};
    // Sharing a buffer costs nothing, unlike sharing an image, and spares the transfers of ownership.
    const bool shared = host.transfer_queue.handle != VK_NULL_HANDLE && families[0] != families[1];
    const VkBufferUsageFlags usage = memory == render::Memory::upload
                                         ? VK_BUFFER_USAGE_UNIFORM_BUFFER_BIT
                                         : VK_BUFFER_USAGE_TRANSFER_DST_BIT | VK_BUFFER_USAGE_STORAGE_BUFFER_BIT;
    const VkBufferCreateInfo info{.sType = VK_STRUCTURE_TYPE_BUFFER_CREATE_INFO,
                                  .size = bytes,
                                  .usage = usage | VK_BUFFER_USAGE_TRANSFER_SRC_BIT,
                                  .sharingMode = shared ? VK_SHARING_MODE_CONCURRENT : VK_SHARING_MODE_EXCLUSIVE,
                                  .queueFamilyIndexCount = shared ? 2U : 0U,
                                  .pQueueFamilyIndices = families.data()};
    Status status = STILLFRAME_CREATE(device_, Buffer, buffer_, info);
    if (!status) {
        return status;
    }
    VkMemoryRequirements needs{};
    device_.vkGetBufferMemoryRequirements(host.device, handle(), &needs);
    status = device_.allocate(allocation_, needs, memory);
    VkDeviceMemory allocated = allocation_.memory.get();
    status = status ? status_of(device_.vkBindBufferMemory(host.device, handle(), allocated, 0), "vkBindBufferMemory")
                    : status;
    if (status && memory != render::Memory::device) {
        void* mapped = nullptr;
        status = status_of(device_.vkMapMemory(host.device, allocated, 0, VK_WHOLE_SIZE, 0, &mapped), "vkMapMemory");
        mapped_ = static_cast<std::byte*>(mapped);
    }
    return status;
}

STILLFRAME_EACH_FRAME Result<std::byte*> Buffer::map(render::Range range) {
    if (!allocation_.coherent) {
        const VkDeviceSize atom = device_.properties.limits.nonCoherentAtomSize;
        const VkDeviceSize first = range.offset / atom * atom;
        const VkDeviceSize end = std::min((range.offset + range.bytes + atom - 1) / atom * atom, allocation_.bytes);
        const VkMappedMemoryRange atoms{.sType = VK_STRUCTURE_TYPE_MAPPED_MEMORY_RANGE,
                                        .memory = allocation_.memory.get(),
                                        .offset = first,
                                        .size = end - first};
        const Status invalidated = status_of(device_.vkInvalidateMappedMemoryRanges(device_.host.device, 1, &atoms),
                                             "vkInvalidateMappedMemoryRanges");
        if (!invalidated) {
            return invalidated.error();
        }
    }
    return mapped_ + range.offset;
}

} // namespace stillframe::vulkan
