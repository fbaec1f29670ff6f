#pragma once

#include "vulkan/programs.hpp"
#include "vulkan/storage.hpp"

#include <array>

namespace stillframe::vulkan {

struct ImageUse {
    VkImageLayout layout;
    VkPipelineStageFlags stages;
    VkAccessFlags access;
};

namespace uses {

inline constexpr ImageUse copy_source{VK_IMAGE_LAYOUT_TRANSFER_SRC_OPTIMAL, VK_PIPELINE_STAGE_TRANSFER_BIT,
                                      VK_ACCESS_TRANSFER_READ_BIT};
inline constexpr ImageUse copy_destination{VK_IMAGE_LAYOUT_TRANSFER_DST_OPTIMAL, VK_PIPELINE_STAGE_TRANSFER_BIT,
                                           VK_ACCESS_TRANSFER_WRITE_BIT};
inline constexpr ImageUse draw_input{VK_IMAGE_LAYOUT_SHADER_READ_ONLY_OPTIMAL, VK_PIPELINE_STAGE_FRAGMENT_SHADER_BIT,
                                     VK_ACCESS_SHADER_READ_BIT};
inline constexpr ImageUse pack_input{VK_IMAGE_LAYOUT_SHADER_READ_ONLY_OPTIMAL, VK_PIPELINE_STAGE_COMPUTE_SHADER_BIT,
                                     VK_ACCESS_SHADER_READ_BIT};
inline constexpr ImageUse draw_target{VK_IMAGE_LAYOUT_COLOR_ATTACHMENT_OPTIMAL,
                                      VK_PIPELINE_STAGE_COLOR_ATTACHMENT_OUTPUT_BIT,
                                      VK_ACCESS_COLOR_ATTACHMENT_READ_BIT | VK_ACCESS_COLOR_ATTACHMENT_WRITE_BIT};

} // namespace uses

/// The two barriers around one operation: the first takes its images from their owners, the second gives them back.
class Barriers {
public:
    void add(const render::Image& image, const ImageUse& use);
    /// For a surface that is about to be overwritten.
    void add_overwritten(const Surface& surface, const ImageUse& use);
    /// Also makes what the operation writes to `buffer` visible to its next reader: the CPU, or a download.
    void add_written(const Buffer& buffer, VkAccessFlags access);

    void before(const Device& device, VkCommandBuffer commands) const;
    void after(const Device& device, VkCommandBuffer commands);

private:
    void add(const Image& image, VkImageLayout current, const ImageUse& use);

    std::array<VkImageMemoryBarrier, draw_inputs + 1> images_{};
    std::array<VkImageLayout, draw_inputs + 1> owner_layouts_{};
    std::uint32_t count_ = 0;
    VkMemoryBarrier written_{.sType = VK_STRUCTURE_TYPE_MEMORY_BARRIER};
    VkPipelineStageFlags owner_stages_ = 0;
    VkPipelineStageFlags our_stages_ = 0;
    VkPipelineStageFlags reader_stages_ = 0;
};

} // namespace stillframe::vulkan
