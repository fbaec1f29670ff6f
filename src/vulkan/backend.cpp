#include "vulkan/backend.hpp"

#include "base/hot_code.hpp"
#include "base/text.hpp"
#include "vulkan/download.hpp"
#include "vulkan/formats.hpp"
#include "vulkan/recording.hpp"

#include <algorithm>
#include <bit>
#include <utility>

namespace stillframe::vulkan {
namespace {

using base::make_error;

/// Keeps each dispatch short, and its group counts within what every device allows.
constexpr std::uint64_t largest_pack = 64ULL << 20;

Error unsupported_format(VkFormat format, const char* argument) {
    const std::string known = base::join(image_formats(), ", ", [](const auto& pair) { return name(pair.first); });
    return make_error(ErrorCode::unsupported, argument, ".format, VkFormat ", static_cast<int>(format),
                      ", is not supported; the supported formats are ", known);
}

Status validate_description(const Image& image, const char* argument, bool needs_handle) {
    // A minimised window has no swapchain, so its emptiness is the cause to report.
    const bool has_pixels = image.extent.width != 0 && image.extent.height != 0;
    if (!has_pixels) {
        return {};
    }
    if (needs_handle && image.handle == VK_NULL_HANDLE) {
        return make_error(ErrorCode::invalid_argument, argument, ".handle is null");
    }
    if (needs_handle && (image.layout == VK_IMAGE_LAYOUT_UNDEFINED || image.layout == VK_IMAGE_LAYOUT_PREINITIALIZED)) {
        return make_error(ErrorCode::invalid_argument, argument,
                          ".layout is UNDEFINED or PREINITIALIZED, which an image cannot be given back in");
    }
    if (from_vulkan(image.format) == Format::unknown) {
        return unsupported_format(image.format, argument);
    }
    const std::array one_aspect{VK_IMAGE_LAYOUT_DEPTH_ATTACHMENT_OPTIMAL, VK_IMAGE_LAYOUT_DEPTH_READ_ONLY_OPTIMAL,
                                VK_IMAGE_LAYOUT_STENCIL_ATTACHMENT_OPTIMAL, VK_IMAGE_LAYOUT_STENCIL_READ_ONLY_OPTIMAL};
    if (std::popcount(all_aspects(from_vulkan(image.format))) > 1 && std::ranges::count(one_aspect, image.layout) > 0) {
        return make_error(
            ErrorCode::unsupported, argument,
            ".layout is for depth or stencil alone, but the image has both; use a layout that covers both");
    }
    const auto samples = static_cast<std::uint32_t>(image.samples);
    if (std::popcount(samples) > 1 || samples > VK_SAMPLE_COUNT_64_BIT) {
        return make_error(ErrorCode::invalid_argument, argument, ".samples, ", samples, ", is not a sample count");
    }
    if (std::cmp_greater_equal(image.mip_level, std::bit_width(std::max(image.extent.width, image.extent.height)))) {
        return make_error(ErrorCode::out_of_range, argument, ".mip_level, ", image.mip_level, ", is beyond any that a ",
                          Size{image.extent.width, image.extent.height}, " image has");
    }
    return {};
}

} // namespace

Status Backend::open(const Host& host) {
    if (Status opened = device_.open(host); !opened) {
        return opened;
    }
    const VkPhysicalDeviceLimits& limits = device_.properties.limits;
    const VkPhysicalDeviceType type = device_.properties.deviceType;
    capabilities_ = {
        .max_side = std::min({limits.maxImageDimension2D, limits.maxFramebufferWidth, limits.maxFramebufferHeight}),
        .max_buffer_bytes = device_.max_allocation,
        .max_pack_bytes = std::min<std::uint64_t>(limits.maxStorageBufferRange, largest_pack),
        .unified_memory = type == VK_PHYSICAL_DEVICE_TYPE_INTEGRATED_GPU || type == VK_PHYSICAL_DEVICE_TYPE_CPU,
        .transfer_queue = host.transfer_queue.handle != VK_NULL_HANDLE,
        .queues_locked = static_cast<bool>(host.lock_queue),
        .sample_usage = "VK_IMAGE_USAGE_SAMPLED_BIT",
        .copy_usage = "VK_IMAGE_USAGE_TRANSFER_SRC_BIT",
        .draw_usage = "VK_IMAGE_USAGE_COLOR_ATTACHMENT_BIT"};
    for (const auto& [format, native] : image_formats()) {
        VkFormatProperties properties{};
        device_.vkGetPhysicalDeviceFormatProperties(host.physical_device, native, &properties);
        const auto has = [&](VkFormatFeatureFlags features) {
            return (properties.optimalTilingFeatures & features) == features;
        };
        support_[static_cast<std::size_t>(format)] = {.sample = has(VK_FORMAT_FEATURE_SAMPLED_IMAGE_BIT |
                                                                    VK_FORMAT_FEATURE_TRANSFER_SRC_BIT |
                                                                    VK_FORMAT_FEATURE_TRANSFER_DST_BIT),
                                                      .filter = has(VK_FORMAT_FEATURE_SAMPLED_IMAGE_FILTER_LINEAR_BIT),
                                                      .draw = has(VK_FORMAT_FEATURE_COLOR_ATTACHMENT_BIT)};
    }
    return programs_.create();
}

STILLFRAME_EACH_FRAME render::FormatSupport Backend::support(Format format) const {
    const auto index = static_cast<std::size_t>(format);
    return index < support_.size() ? support_[index] : render::FormatSupport{};
}

STILLFRAME_EACH_FRAME Result<render::Image> Backend::adopt(const void* description, const char* argument,
                                                           render::Purpose purpose) const {
    const auto& image = *static_cast<const Image*>(description);
    if (const Status valid = validate_description(image, argument, purpose == render::Purpose::record); !valid) {
        return valid.error();
    }
    const Size size = render::mip_size({image.extent.width, image.extent.height}, image.mip_level);
    return render::Image{.host = description,
                         .identity = std::bit_cast<std::uint64_t>(image.handle),
                         .size = size,
                         .rect = image.rect.value_or(Rect{0, 0, size.width, size.height}),
                         .format = from_vulkan(image.format),
                         .color_space = image.color_space,
                         .origin = image.origin,
                         .premultiplied = image.premultiplied,
                         .samples = std::max<std::uint32_t>(image.samples, 1),
                         .view = image.view,
                         .usage = {.sample = (image.usage & VK_IMAGE_USAGE_SAMPLED_BIT) != 0,
                                   .copy = (image.usage & VK_IMAGE_USAGE_TRANSFER_SRC_BIT) != 0,
                                   .draw = (image.usage & VK_IMAGE_USAGE_COLOR_ATTACHMENT_BIT) != 0}};
}

Result<std::unique_ptr<render::Surface>> Backend::make_surface(Size size, Format format) {
    auto surface = std::make_unique<Surface>();
    return render::if_created<render::Surface>(surface->create(device_, size, format, support(format).draw), surface);
}

Result<std::unique_ptr<render::Buffer>> Backend::make_buffer(render::Memory memory, std::uint64_t bytes) {
    auto buffer = std::make_unique<Buffer>(device_);
    return render::if_created<render::Buffer>(buffer->create(memory, bytes), buffer);
}

Result<std::unique_ptr<render::Pipeline>> Backend::make_pipeline(const CompiledEffect& effect,
                                                                 const render::DrawVariant& variant) {
    auto pipeline = std::make_unique<Pipeline>();
    return render::if_created<render::Pipeline>(programs_.build(*pipeline, effect, variant), pipeline);
}

Result<std::unique_ptr<render::Pipeline>> Backend::make_pipeline(const render::Conversion& conversion) {
    auto pipeline = std::make_unique<Pipeline>();
    return render::if_created<render::Pipeline>(programs_.build(*pipeline, conversion), pipeline);
}

Result<std::unique_ptr<render::Recording>> Backend::make_recording() {
    auto recording = std::make_unique<Recording>(device_, programs_);
    return render::if_created<render::Recording>(recording->create(), recording);
}

Result<std::unique_ptr<render::Download>> Backend::make_download() {
    auto download = std::make_unique<Download>(device_);
    return render::if_created<render::Download>(download->create(), download);
}

} // namespace stillframe::vulkan
