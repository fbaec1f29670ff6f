#include "common/resources.hpp"

namespace host {
namespace {

Owned<VkDeviceMemory, vkFreeMemory> allocate(const Device& device, const VkMemoryRequirements& needs,
                                             VkMemoryPropertyFlags required, VkMemoryPropertyFlags preferred) {
    return {device,
            vkAllocateMemory,
            {.sType = VK_STRUCTURE_TYPE_MEMORY_ALLOCATE_INFO,
             .allocationSize = needs.size,
             .memoryTypeIndex = device.memory_type(needs.memoryTypeBits, required, preferred)}};
}

} // namespace

VkImageAspectFlags aspects_of(VkFormat format) {
    switch (format) {
    case VK_FORMAT_D16_UNORM:
    case VK_FORMAT_X8_D24_UNORM_PACK32:
    case VK_FORMAT_D32_SFLOAT: return VK_IMAGE_ASPECT_DEPTH_BIT;
    case VK_FORMAT_D24_UNORM_S8_UINT:
    case VK_FORMAT_D32_SFLOAT_S8_UINT: return VK_IMAGE_ASPECT_DEPTH_BIT | VK_IMAGE_ASPECT_STENCIL_BIT;
    case VK_FORMAT_S8_UINT: return VK_IMAGE_ASPECT_STENCIL_BIT;
    default: return VK_IMAGE_ASPECT_COLOR_BIT;
    }
}

void transition(VkCommandBuffer commands, stillframe::vulkan::Image& image, VkImageLayout layout) {
    const VkImageMemoryBarrier barrier{
        .sType = VK_STRUCTURE_TYPE_IMAGE_MEMORY_BARRIER,
        .srcAccessMask = VK_ACCESS_MEMORY_WRITE_BIT,
        .dstAccessMask = VK_ACCESS_MEMORY_READ_BIT | VK_ACCESS_MEMORY_WRITE_BIT,
        .oldLayout = image.layout,
        .newLayout = layout,
        .srcQueueFamilyIndex = VK_QUEUE_FAMILY_IGNORED,
        .dstQueueFamilyIndex = VK_QUEUE_FAMILY_IGNORED,
        .image = image.handle,
        .subresourceRange = {aspects_of(image.format), 0, VK_REMAINING_MIP_LEVELS, 0, VK_REMAINING_ARRAY_LAYERS}};
    vkCmdPipelineBarrier(commands, VK_PIPELINE_STAGE_ALL_COMMANDS_BIT, VK_PIPELINE_STAGE_ALL_COMMANDS_BIT, 0, 0,
                         nullptr, 0, nullptr, 1, &barrier);
    image.layout = layout;
}

ImageView make_view(const Device& device, const stillframe::vulkan::Image& image) {
    return {device,
            vkCreateImageView,
            {.sType = VK_STRUCTURE_TYPE_IMAGE_VIEW_CREATE_INFO,
             .image = image.handle,
             .viewType = VK_IMAGE_VIEW_TYPE_2D,
             .format = image.format,
             .subresourceRange = {aspects_of(image.format), 0, 1, 0, 1}}};
}

Image::Image(const Device& device, const ImageOptions& options)
    : image_(device, vkCreateImage,
             {.sType = VK_STRUCTURE_TYPE_IMAGE_CREATE_INFO,
              .flags = options.flags,
              .imageType = VK_IMAGE_TYPE_2D,
              .format = options.format,
              .extent = {options.extent.width, options.extent.height, 1},
              .mipLevels = options.mip_levels,
              .arrayLayers = options.array_layers,
              .samples = options.samples,
              .usage = options.usage}) {
    handle = image_;
    format = options.format;
    extent = options.extent;
    usage = options.usage;
    samples = options.samples;

    VkMemoryRequirements needs{};
    vkGetImageMemoryRequirements(device.handle(), handle, &needs);
    memory_ = allocate(device, needs, 0, VK_MEMORY_PROPERTY_DEVICE_LOCAL_BIT);
    require(vkBindImageMemory(device.handle(), handle, memory_, 0), "vkBindImageMemory");
    if ((usage & ~(VK_IMAGE_USAGE_TRANSFER_SRC_BIT | VK_IMAGE_USAGE_TRANSFER_DST_BIT)) != 0) {
        view_ = make_view(device, *this);
    }
}

Buffer::Buffer(const Device& device, VkDeviceSize size, VkBufferUsageFlags usage, Memory memory)
    : device_(device.handle()),
      buffer_(device, vkCreateBuffer, {.sType = VK_STRUCTURE_TYPE_BUFFER_CREATE_INFO, .size = size, .usage = usage}) {
    VkMemoryRequirements needs{};
    vkGetBufferMemoryRequirements(device_, buffer_, &needs);
    switch (memory) {
    case Memory::device: memory_ = allocate(device, needs, 0, VK_MEMORY_PROPERTY_DEVICE_LOCAL_BIT); break;
    case Memory::upload:
        memory_ =
            allocate(device, needs, VK_MEMORY_PROPERTY_HOST_VISIBLE_BIT | VK_MEMORY_PROPERTY_HOST_COHERENT_BIT, 0);
        break;
    case Memory::readback:
        memory_ = allocate(device, needs, VK_MEMORY_PROPERTY_HOST_VISIBLE_BIT, VK_MEMORY_PROPERTY_HOST_CACHED_BIT);
        break;
    }
    require(vkBindBufferMemory(device_, buffer_, memory_, 0), "vkBindBufferMemory");
    if (memory != Memory::device) {
        void* mapped = nullptr;
        require(vkMapMemory(device_, memory_, 0, VK_WHOLE_SIZE, 0, &mapped), "vkMapMemory");
        bytes_ = {static_cast<std::byte*>(mapped), size};
    }
}

void Buffer::invalidate() const {
    const VkMappedMemoryRange all{
        .sType = VK_STRUCTURE_TYPE_MAPPED_MEMORY_RANGE, .memory = memory_, .size = VK_WHOLE_SIZE};
    require(vkInvalidateMappedMemoryRanges(device_, 1, &all), "vkInvalidateMappedMemoryRanges");
}

} // namespace host
