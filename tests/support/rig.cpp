#include "support/rig.hpp"

#include "layer/names.hpp"

#include <algorithm>
#include <cstdlib>
#include <stdexcept>

namespace test {
namespace {

using stillframe::vulkan::Image;

host::DeviceOptions validated(std::vector<const char*> layers) {
    return {.on_validation = [](const std::string& message) { ADD_FAILURE() << message; }, .layers = std::move(layers)};
}

host::DeviceOptions options_for(Hardware hardware) {
    setenv("VK_ADD_LAYER_PATH", STILLFRAME_LAYER_FOLDER, 1);
    // Never destroyed, so that the loader keeps the driver and the validation layer loaded from test to test.
    static const auto* const machine = new host::Device(validated({}));
    if (hardware == Hardware::machine ||
        (hardware == Hardware::discrete && machine->transfer_queue().handle != VK_NULL_HANDLE)) {
        return validated({});
    }
    return validated({hardware == Hardware::emulated_uncached ? layer::discrete_uncached_name : layer::discrete_name});
}

VkImageAspectFlags aspect_of(const Image& image, Subresource part) {
    const VkImageAspectFlags all = host::aspects_of(image.format);
    return part.aspect != 0 ? part.aspect : all & ~(all - 1);
}

stillframe::Size size_of(const Image& image, Subresource part) {
    return {std::max(image.extent.width >> part.mip_level, 1U), std::max(image.extent.height >> part.mip_level, 1U)};
}

/// As a buffer copy lays texels out.
std::uint32_t texel_bytes(const Image& image, Subresource part) {
    if (aspect_of(image, part) == VK_IMAGE_ASPECT_STENCIL_BIT) {
        return 1;
    }
    // Vulkan numbers its formats in runs of one size. These are the last of each run.
    static constexpr auto runs = std::to_array<std::pair<VkFormat, std::uint32_t>>({
        {VK_FORMAT_R4G4_UNORM_PACK8, 1},
        {VK_FORMAT_A1R5G5B5_UNORM_PACK16, 2},
        {VK_FORMAT_R8_SRGB, 1},
        {VK_FORMAT_R8G8_SRGB, 2},
        {VK_FORMAT_B8G8R8_SRGB, 3},
        {VK_FORMAT_A2B10G10R10_SINT_PACK32, 4},
        {VK_FORMAT_R16_SFLOAT, 2},
        {VK_FORMAT_R16G16_SFLOAT, 4},
        {VK_FORMAT_R16G16B16_SFLOAT, 6},
        {VK_FORMAT_R16G16B16A16_SFLOAT, 8},
        {VK_FORMAT_R32_SFLOAT, 4},
        {VK_FORMAT_R32G32_SFLOAT, 8},
        {VK_FORMAT_R32G32B32_SFLOAT, 12},
        {VK_FORMAT_R32G32B32A32_SFLOAT, 16},
        {VK_FORMAT_R64_SFLOAT, 8},
        {VK_FORMAT_R64G64_SFLOAT, 16},
        {VK_FORMAT_R64G64B64_SFLOAT, 24},
        {VK_FORMAT_R64G64B64A64_SFLOAT, 32},
        {VK_FORMAT_E5B9G9R9_UFLOAT_PACK32, 4},
        {VK_FORMAT_D16_UNORM, 2},
        {VK_FORMAT_D32_SFLOAT, 4},
        {VK_FORMAT_D16_UNORM_S8_UINT, 2},
        {VK_FORMAT_D32_SFLOAT_S8_UINT, 4},
    });
    for (const auto& [last, bytes] : runs) {
        if (image.format <= last) {
            return bytes;
        }
    }
    throw std::invalid_argument("compressed and planar formats have no texel size");
}

VkBufferImageCopy region_of(const Image& image, Subresource part) {
    const stillframe::Size size = size_of(image, part);
    return {.imageSubresource = {aspect_of(image, part), part.mip_level, part.array_layer, 1},
            .imageExtent = {size.width, size.height, 1}};
}

VkImageSubresourceRange all_of(const Image& image) {
    return {host::aspects_of(image.format), 0, VK_REMAINING_MIP_LEVELS, 0, VK_REMAINING_ARRAY_LAYERS};
}

template <class Record>
void in_layout(VkCommandBuffer commands, Image& image, VkImageLayout layout, Record record) {
    const VkImageLayout before = image.layout;
    host::transition(commands, image, layout);
    record();
    if (before != VK_IMAGE_LAYOUT_UNDEFINED && before != layout) {
        host::transition(commands, image, before);
    }
}

} // namespace

Rig::Rig(const GpuSetup& chosen)
    : setup(chosen), device(options_for(chosen.hardware)), chores_(device, 1), frames(device) {}

stillframe::vulkan::Host Rig::vulkan_host() const {
    stillframe::vulkan::Host result = device.host();
    result.get_instance_proc_addr = Spy::get_instance_proc_addr;
    if (!setup.lends_transfer_queue) {
        result.transfer_queue = {};
    }
    return result;
}

host::Image Rig::image_of(const Picture& picture, host::ImageOptions options) {
    if (options.extent.width == 0) {
        options.extent = {picture.size.width, picture.size.height};
    }
    host::Image image(device, options);
    chores_.run([&](VkCommandBuffer commands) { upload(commands, image, picture.bytes); });
    return image;
}

void Rig::upload(VkCommandBuffer commands, Image& image, std::span<const std::byte> bytes, Subresource part) {
    const VkBufferImageCopy region = region_of(image, part);
    if (bytes.size() != std::size_t{region.imageExtent.width} * region.imageExtent.height * texel_bytes(image, part)) {
        throw std::invalid_argument("the upload does not have the size of the image");
    }
    host::Buffer staging(device, bytes.size(), VK_BUFFER_USAGE_TRANSFER_SRC_BIT, host::Buffer::Memory::upload);
    std::ranges::copy(bytes, staging.bytes().data());
    in_layout(commands, image, VK_IMAGE_LAYOUT_TRANSFER_DST_OPTIMAL,
              [&] { vkCmdCopyBufferToImage(commands, staging.handle(), image.handle, image.layout, 1, &region); });
    const std::scoped_lock lock(uploads_mutex_);
    uploads_.push_back(std::move(staging));
}

void Rig::upload_pattern(VkCommandBuffer commands, Image& image, std::uint32_t frame, Subresource part) {
    Picture picture = pattern(size_of(image, part), frame);
    if (image.format == VK_FORMAT_B8G8R8A8_UNORM || image.format == VK_FORMAT_B8G8R8A8_SRGB) {
        picture = red_and_blue_swapped(std::move(picture));
    }
    upload(commands, image, picture.bytes, part);
}

void Rig::release_uploads() {
    device.wait_idle();
    const std::scoped_lock lock(uploads_mutex_);
    uploads_.clear();
}

void Rig::clear(VkCommandBuffer commands, Image& image, const VkClearColorValue& color) {
    const VkImageSubresourceRange range = all_of(image);
    in_layout(commands, image, VK_IMAGE_LAYOUT_TRANSFER_DST_OPTIMAL,
              [&] { vkCmdClearColorImage(commands, image.handle, image.layout, &color, 1, &range); });
}

void Rig::clear_depth(VkCommandBuffer commands, Image& image, float depth, std::uint32_t stencil) {
    const VkImageSubresourceRange range = all_of(image);
    const VkClearDepthStencilValue value{depth, stencil};
    in_layout(commands, image, VK_IMAGE_LAYOUT_TRANSFER_DST_OPTIMAL,
              [&] { vkCmdClearDepthStencilImage(commands, image.handle, image.layout, &value, 1, &range); });
}

Picture Rig::download(Image image, Subresource part) {
    if (image.layout == VK_IMAGE_LAYOUT_UNDEFINED) {
        throw std::invalid_argument("an image in no layout has no pixels to download");
    }
    Picture picture(size_of(image, part), texel_bytes(image, part));
    const host::Buffer buffer(device, picture.bytes.size(), VK_BUFFER_USAGE_TRANSFER_DST_BIT,
                              host::Buffer::Memory::readback);
    const VkBufferImageCopy region = region_of(image, part);
    chores_.run([&](VkCommandBuffer commands) {
        in_layout(commands, image, VK_IMAGE_LAYOUT_TRANSFER_SRC_OPTIMAL,
                  [&] { vkCmdCopyImageToBuffer(commands, image.handle, image.layout, buffer.handle(), 1, &region); });
        const VkMemoryBarrier to_host{.sType = VK_STRUCTURE_TYPE_MEMORY_BARRIER,
                                      .srcAccessMask = VK_ACCESS_TRANSFER_WRITE_BIT,
                                      .dstAccessMask = VK_ACCESS_HOST_READ_BIT};
        vkCmdPipelineBarrier(commands, VK_PIPELINE_STAGE_TRANSFER_BIT, VK_PIPELINE_STAGE_HOST_BIT, 0, 1, &to_host, 0,
                             nullptr, 0, nullptr);
    });
    buffer.invalidate();
    std::ranges::copy(buffer.bytes(), picture.bytes.data());
    return picture;
}

VkMemoryPropertyFlags Rig::memory_flags(std::uint32_t memory_type) const {
    VkPhysicalDeviceMemoryProperties memory{};
    vkGetPhysicalDeviceMemoryProperties(device.physical(), &memory);
    return memory.memoryTypes[memory_type].propertyFlags;
}

} // namespace test
