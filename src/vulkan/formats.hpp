#pragma once

#include "render/seam.hpp"

#include <vulkan/vulkan_core.h>

#include <span>
#include <utility>

namespace stillframe::vulkan {

/// Every format that an image may have.
std::span<const std::pair<Format, VkFormat>> image_formats();

/// Undefined or unknown if there is none.
VkFormat to_vulkan(Format format);
Format from_vulkan(VkFormat format);

VkImageAspectFlags all_aspects(Format format);
VkImageAspectFlags to_vulkan(render::Aspect aspect);

} // namespace stillframe::vulkan
