// The back end's own images and buffers, each with its memory.
#pragma once

#include "base/hot_code.hpp"
#include "vulkan/device.hpp"

namespace stillframe::vulkan {

/// What a view is to show of the subresource that an Image describes.
struct ViewShape {
    VkFormat format = VK_FORMAT_UNDEFINED;
    VkImageAspectFlags aspect = VK_IMAGE_ASPECT_COLOR_BIT;
    VkImageUsageFlags usage = VK_IMAGE_USAGE_SAMPLED_BIT;
    VkComponentSwizzle alpha = VK_COMPONENT_SWIZZLE_IDENTITY;
};

Status make_view(const Device& device, const Image& image, const ViewShape& shape, Owned<VkImageView>& view);

/// Between operations it is in SHADER_READ_ONLY_OPTIMAL, and visible to every stage.
class Surface final : public render::Surface {
public:
    Status create(const Device& device, Size size, Format format, bool drawable);

    const Image& description() const { return description_; }
    /// For sampling and drawing colour. Null for other formats.
    VkImageView view() const { return view_.get(); }
    VkImageView view_for_host(bool opaque) const { return (opaque ? opaque_host_view_ : host_view_).get(); }

private:
    Allocation allocation_;
    Owned<VkImage> image_;
    Owned<VkImageView> view_;
    Owned<VkImageView> host_view_;
    Owned<VkImageView> opaque_host_view_;
    Image description_;
};

/// The description of a host's image or of a surface.
const Image& description_of(const render::Image& image);

/// Stays mapped for life, unless it is device memory.
class Buffer final : public render::Buffer {
public:
    explicit Buffer(const Device& device) : device_(device) {}

    Status create(render::Memory memory, std::uint64_t bytes);
    Result<std::byte*> map(render::Range range) override;
    STILLFRAME_EACH_FRAME bool maps_slowly() const override { return !allocation_.coherent; }

    VkBuffer handle() const { return buffer_.get(); }
    bool is_mapped() const { return mapped_ != nullptr; }

private:
    const Device& device_;
    Allocation allocation_;
    Owned<VkBuffer> buffer_;
    std::byte* mapped_ = nullptr;
};

} // namespace stillframe::vulkan
