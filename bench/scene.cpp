#include "scene.hpp"

#include <algorithm>
#include <cstring>

namespace bench {
namespace {

/// A prime, so that offsets repeat only after its square.
constexpr std::uint32_t margin = 251;

VkOffset2D offset_of(std::uint64_t picture) {
    // Long strides, so that neighbouring pictures differ even after lossy video coding.
    return {static_cast<std::int32_t>(picture * 37 % margin),
            static_cast<std::int32_t>((picture * 59 + picture / margin) % margin)};
}

constexpr VkImageSubresourceLayers color{VK_IMAGE_ASPECT_COLOR_BIT, 0, 0, 1};

} // namespace

std::string label(Size size) {
    if (size == Size{1920, 1080}) {
        return "1080p";
    }
    return size == Size{3840, 2160} ? "4K" : std::to_string(size.width) + "x" + std::to_string(size.height);
}

void barrier(VkCommandBuffer commands, Scope before, Scope after) {
    const VkMemoryBarrier memory{
        .sType = VK_STRUCTURE_TYPE_MEMORY_BARRIER, .srcAccessMask = before.access, .dstAccessMask = after.access};
    vkCmdPipelineBarrier(commands, before.stages, after.stages, 0, 1, &memory, 0, nullptr, 0, nullptr);
}

void hand_over(VkCommandBuffer commands, Target& image, VkImageLayout layout, Scope scope) {
    const VkImageMemoryBarrier change{.sType = VK_STRUCTURE_TYPE_IMAGE_MEMORY_BARRIER,
                                      .srcAccessMask = image.access,
                                      .dstAccessMask = scope.access,
                                      .oldLayout = image.layout,
                                      .newLayout = layout,
                                      .srcQueueFamilyIndex = VK_QUEUE_FAMILY_IGNORED,
                                      .dstQueueFamilyIndex = VK_QUEUE_FAMILY_IGNORED,
                                      .image = image.handle,
                                      .subresourceRange = {VK_IMAGE_ASPECT_COLOR_BIT, 0, 1, 0, 1}};
    vkCmdPipelineBarrier(commands, image.stages, scope.stages, 0, 0, nullptr, 0, nullptr, 1, &change);
    image.layout = layout;
    image.stages = scope.stages;
    image.access = scope.access;
}

void copy_image(VkCommandBuffer commands, const Target& from, VkOffset2D offset, Target& to, VkImageLayout layout,
                Scope scope) {
    to.layout = VK_IMAGE_LAYOUT_UNDEFINED;
    hand_over(commands, to, VK_IMAGE_LAYOUT_TRANSFER_DST_OPTIMAL, transfer_write);
    const VkImageCopy region{color, {offset.x, offset.y, 0}, color, {}, {to.extent.width, to.extent.height, 1}};
    vkCmdCopyImage(commands, from.handle, from.layout, to.handle, to.layout, 1, &region);
    hand_over(commands, to, layout, scope);
}

void copy_rows(VkCommandBuffer commands, const Target& from, std::uint32_t first, std::uint32_t count, VkBuffer to) {
    const VkBufferImageCopy region{.bufferOffset = rgba_bytes({from.extent.width, first}),
                                   .imageSubresource = color,
                                   .imageOffset = {0, static_cast<std::int32_t>(first), 0},
                                   .imageExtent = {from.extent.width, count, 1}};
    vkCmdCopyImageToBuffer(commands, from.handle, from.layout, to, 1, &region);
    barrier(commands, transfer_write, host_read);
}

Scene::Scene(const host::Device& device, Size size, VkFormat format)
    : device_(device), size_(size),
      pattern_image_(device, {.extent = {size.width + margin, size.height + margin}, .format = format}),
      target_(device, {.extent = {size.width, size.height}, .format = format}) {
    const auto [width, height] = pattern_image_.extent;
    pattern_.resize(rgba_bytes({width, height}));
    const host::Buffer upload(device, pattern_.size(), VK_BUFFER_USAGE_TRANSFER_SRC_BIT, host::Buffer::Memory::upload);
    for (std::size_t y = 0, at = 0; y < height; ++y) {
        for (std::size_t x = 0; x < width; ++x, at += 4) {
            std::array texel{std::byte(x), std::byte(y), std::byte(x / 256 * 15 + y / 256), std::byte{255}};
            std::ranges::copy(texel, &pattern_[at]);
            if (format == VK_FORMAT_B8G8R8A8_UNORM) {
                std::swap(texel[0], texel[2]);
            }
            std::memcpy(&upload.bytes()[at], texel.data(), 4);
        }
    }
    host::Frames(device).run([&](VkCommandBuffer commands) {
        hand_over(commands, pattern_image_, VK_IMAGE_LAYOUT_TRANSFER_DST_OPTIMAL, transfer_write);
        const VkExtent2D extent = pattern_image_.extent;
        const VkBufferImageCopy all{.imageSubresource = color, .imageExtent = {extent.width, extent.height, 1}};
        vkCmdCopyBufferToImage(commands, upload.handle(), pattern_image_.handle, pattern_image_.layout, 1, &all);
        hand_over(commands, pattern_image_, VK_IMAGE_LAYOUT_TRANSFER_SRC_OPTIMAL, transfer_read);
        draw(commands, 0);
    });
}

void Scene::draw(VkCommandBuffer commands, Target& target, std::uint64_t picture) const {
    copy_image(commands, pattern_image_, offset_of(picture), target, VK_IMAGE_LAYOUT_TRANSFER_SRC_OPTIMAL,
               transfer_read);
}

Bytes Scene::row(std::uint64_t picture, std::uint32_t y) const {
    const VkOffset2D offset = offset_of(picture);
    const std::size_t first = (std::size_t{y} + offset.y) * pattern_image_.extent.width + offset.x;
    return Bytes(pattern_).subspan(first * 4, rgba_bytes({size_.width, 1}));
}

std::vector<std::byte> Scene::pixels(std::uint64_t picture) const {
    std::vector<std::byte> all;
    all.reserve(rgba_bytes(size_));
    for (std::uint32_t y = 0; y < size_.height; ++y) {
        const Bytes line = row(picture, y);
        all.insert(all.end(), line.begin(), line.end());
    }
    return all;
}

bool Scene::shows(Bytes pixels, std::uint64_t picture) const {
    bool same = pixels.size() == rgba_bytes(size_);
    for (std::uint32_t y = 0; same && y < size_.height; ++y) {
        const Bytes line = row(picture, y);
        same = std::memcmp(&pixels[y * line.size()], line.data(), line.size()) == 0;
    }
    return same;
}

bool Scene::shows_at_spots(Bytes pixels, std::uint64_t picture) const {
    constexpr std::size_t spots = 64;
    bool same = pixels.size() == rgba_bytes(size_);
    for (std::size_t spot = 0; same && spot < spots; ++spot) {
        const std::size_t index = spot * (pixels.size() / 4 - 1) / (spots - 1);
        const Bytes line = row(picture, static_cast<std::uint32_t>(index / size_.width));
        same = std::memcmp(&pixels[index * 4], &line[index % size_.width * 4], 4) == 0;
    }
    return same;
}

} // namespace bench
