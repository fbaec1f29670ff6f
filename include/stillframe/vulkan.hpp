// Stillframe on a host's Vulkan 1.2 device. It needs no extension or feature, and does not link the loader.
#pragma once

#include <stillframe/gpu.hpp>

#include <vulkan/vulkan_core.h>

#include <cstdint>
#include <functional>
#include <optional>

namespace stillframe::vulkan {

struct Queue {
    VkQueue handle = VK_NULL_HANDLE;
    std::uint32_t family = 0;
};

/// The host keeps all of these, and keeps them alive for as long as the Gpu.
struct Host {
    PFN_vkGetInstanceProcAddr get_instance_proc_addr = nullptr;
    VkInstance instance = VK_NULL_HANDLE;
    VkPhysicalDevice physical_device = VK_NULL_HANDLE;
    VkDevice device = VK_NULL_HANDLE;
    /// Of a family with graphics and compute. Works may be submitted to any queue of that family.
    Queue queue{};
    /// Optional. Reads then cross the bus while the next frames render.
    Queue transfer_queue{};
    /// Optional, both or neither. Called around each of the library's own submits, for hosts that use a queue on
    /// several threads. Do not hold the lock when calling `submitted`, `poll`, `drain` or anything that waits.
    std::function<void(VkQueue)> lock_queue{};
    std::function<void(VkQueue)> unlock_queue{};
    VkPipelineCache pipeline_cache = VK_NULL_HANDLE;
    const VkAllocationCallbacks* allocator = nullptr;
};

/// Describes one 2D subresource of a host image with optimal tiling. The image must live until the commands that
/// use it have run. It comes back in the same layout, and never changes queue family.
struct Image {
    VkImage handle = VK_NULL_HANDLE;
    VkFormat format = VK_FORMAT_UNDEFINED;
    VkExtent2D extent{}; ///< Of mip level 0.
    /// A source needs TRANSFER_SRC or SAMPLED; a target needs COLOR_ATTACHMENT.
    VkImageUsageFlags usage = 0;
    VkImageLayout layout = VK_IMAGE_LAYOUT_UNDEFINED;

    /// The part to use, from the top left of the picture. Absent means all of it.
    std::optional<Rect> rect{};
    /// Tells the host's views apart: see PlayOptions::view. Pooled stills follow the size of each view.
    std::uint32_t view = 0;
    ColorSpace color_space = ColorSpace::automatic;
    Origin origin = Origin::top_left;
    bool premultiplied = false;
    VkSampleCountFlagBits samples = VK_SAMPLE_COUNT_1_BIT;
    std::uint32_t mip_level = 0;
    std::uint32_t array_layer = 0; ///< Or cube face.

    /// How the host uses the image before and after the call. The default is always safe; a narrower scope lets the
    /// GPU overlap more.
    VkPipelineStageFlags stages = VK_PIPELINE_STAGE_ALL_COMMANDS_BIT;
    VkAccessFlags access = VK_ACCESS_MEMORY_READ_BIT | VK_ACCESS_MEMORY_WRITE_BIT;

    operator ImageRef() const { return {this}; }
};

/// A still, for the host's own shaders. The library owns the handles; do not change the layout.
struct Texture {
    VkImage image = VK_NULL_HANDLE;
    /// Samples as the source did, so an sRGB format is decoded. Alpha reads as 1 unless the still keeps it.
    VkImageView view = VK_NULL_HANDLE;
    VkFormat format = VK_FORMAT_UNDEFINED;
    VkExtent2D extent{};
    VkImageLayout layout = VK_IMAGE_LAYOUT_SHADER_READ_ONLY_OPTIMAL;
    Origin origin = Origin::top_left;
};

/// Calls come outside a render pass. They clobber the bound pipelines, descriptor sets, push constants and dynamic
/// state.
class Work : public stillframe::Work {
public:
    /// Lends `still` to any shader stage in the rest of this command buffer, and keeps it alive until that has run.
    Result<Texture> texture(const Still& still);

    /// Call it after the command buffer was submitted to `queue`, while the queue is still yours to use. Submits the
    /// library's own transfers, and fires the callbacks of finished reads. Never waits for the GPU.
    Status submitted(VkQueue queue) { return finish(queue); }
};

class Gpu : public stillframe::Gpu {
public:
    /// Starts a Work for a primary command buffer that is being recorded. Costs nothing until it is used.
    Work record(VkCommandBuffer commands, const Frame& frame = {});
};

/// Blocks while it creates a few small objects and two worker threads. Uses no queue.
Result<Gpu> attach(const Host& host, const GpuOptions& options = {});

} // namespace stillframe::vulkan
