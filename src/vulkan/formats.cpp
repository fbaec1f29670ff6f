#include "vulkan/formats.hpp"

#include "base/format.hpp"

#include <algorithm>
#include <array>

namespace stillframe::vulkan {
namespace {

using FormatPair = std::pair<Format, VkFormat>;

constexpr auto format_pairs = std::to_array<FormatPair>({
    {Format::rgba8, VK_FORMAT_R8G8B8A8_UNORM},
    {Format::rgba8_srgb, VK_FORMAT_R8G8B8A8_SRGB},
    {Format::bgra8, VK_FORMAT_B8G8R8A8_UNORM},
    {Format::bgra8_srgb, VK_FORMAT_B8G8R8A8_SRGB},
    {Format::rgb10a2, VK_FORMAT_A2B10G10R10_UNORM_PACK32},
    {Format::bgr10a2, VK_FORMAT_A2R10G10B10_UNORM_PACK32},
    {Format::rg11b10f, VK_FORMAT_B10G11R11_UFLOAT_PACK32},
    {Format::rgba16, VK_FORMAT_R16G16B16A16_UNORM},
    {Format::rgba16f, VK_FORMAT_R16G16B16A16_SFLOAT},
    {Format::rgba32f, VK_FORMAT_R32G32B32A32_SFLOAT},
    {Format::r8, VK_FORMAT_R8_UNORM},
    {Format::rg8, VK_FORMAT_R8G8_UNORM},
    {Format::r16, VK_FORMAT_R16_UNORM},
    {Format::rg16, VK_FORMAT_R16G16_UNORM},
    {Format::r16f, VK_FORMAT_R16_SFLOAT},
    {Format::rg16f, VK_FORMAT_R16G16_SFLOAT},
    {Format::r32f, VK_FORMAT_R32_SFLOAT},
    {Format::rg32f, VK_FORMAT_R32G32_SFLOAT},
    {Format::r32ui, VK_FORMAT_R32_UINT},
    {Format::d16, VK_FORMAT_D16_UNORM},
    {Format::d24, VK_FORMAT_X8_D24_UNORM_PACK32},
    {Format::d24s8, VK_FORMAT_D24_UNORM_S8_UINT},
    {Format::d32f, VK_FORMAT_D32_SFLOAT},
    {Format::d32fs8, VK_FORMAT_D32_SFLOAT_S8_UINT},
    {Format::s8, VK_FORMAT_S8_UINT},
});

} // namespace

std::span<const FormatPair> image_formats() {
    return format_pairs;
}

VkFormat to_vulkan(Format format) {
    const auto found = std::ranges::find(format_pairs, format, &FormatPair::first);
    return found != format_pairs.end() ? found->second : VK_FORMAT_UNDEFINED;
}

Format from_vulkan(VkFormat format) {
    const auto found = std::ranges::find(format_pairs, format, &FormatPair::second);
    return found != format_pairs.end() ? found->first : Format::unknown;
}

VkImageAspectFlags all_aspects(Format format) {
    VkImageAspectFlags aspects = base::has_stencil(format) ? VK_IMAGE_ASPECT_STENCIL_BIT : 0;
    aspects |= base::facts(format).numeric == base::Numeric::depth ? VK_IMAGE_ASPECT_DEPTH_BIT : 0;
    return aspects != 0 ? aspects : VkImageAspectFlags{VK_IMAGE_ASPECT_COLOR_BIT};
}

VkImageAspectFlags to_vulkan(render::Aspect aspect) {
    switch (aspect) {
    case render::Aspect::depth: return VK_IMAGE_ASPECT_DEPTH_BIT;
    case render::Aspect::stencil: return VK_IMAGE_ASPECT_STENCIL_BIT;
    default: return VK_IMAGE_ASPECT_COLOR_BIT;
    }
}

} // namespace stillframe::vulkan
