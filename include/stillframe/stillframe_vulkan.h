// The C API on a host's Vulkan 1.2 device. It needs no extension or feature, and does not link the loader.
// docs/vulkan.md gives the rules for images, barriers and queues.
#pragma once

#include <stillframe/stillframe.h>

#include <vulkan/vulkan_core.h>

#ifdef __cplusplus
extern "C" {
#endif

/// The host keeps all of these alive for as long as the stillframe_gpu.
typedef struct stillframe_vulkan_host {
    size_t struct_size;
    PFN_vkGetInstanceProcAddr get_instance_proc_addr;
    VkInstance instance;
    VkPhysicalDevice physical_device;
    VkDevice device;
    VkQueue queue;          ///< Of a family with graphics and compute.
    VkQueue transfer_queue; ///< Optional. Reads then cross the bus while the next frames render.
    uint32_t queue_family;
    uint32_t transfer_queue_family;
    /// Optional, both or neither. Called around each of the library's own submits, for hosts that use a queue on
    /// several threads. Do not hold the lock when calling `submitted`, `poll`, `drain` or anything that waits.
    void (*lock_queue)(void* user, VkQueue queue);
    void (*unlock_queue)(void* user, VkQueue queue);
    void* user;
    VkPipelineCache pipeline_cache;
    const VkAllocationCallbacks* allocator;
} stillframe_vulkan_host;

/// One 2D subresource of a host image with optimal tiling. The image must live until the commands that use it have run.
/// It comes back in the same layout, and never changes queue family.
typedef struct stillframe_vulkan_image {
    size_t struct_size;
    VkImage handle;
    VkFormat format;
    VkExtent2D extent;       ///< Of mip level 0.
    VkImageUsageFlags usage; ///< A source needs TRANSFER_SRC or SAMPLED; a target needs COLOR_ATTACHMENT.
    VkImageLayout layout;

    uint32_t view;               ///< Tells the host's views apart.
    const stillframe_rect* rect; ///< The part to use. Default: all of it.
    stillframe_color_space color_space;
    bool bottom_row_first;
    bool premultiplied;
    VkSampleCountFlags samples;
    uint32_t mip_level;
    uint32_t array_layer; ///< Or cube face.

    /// How the host uses the image before and after the call. Default: all commands, and all memory.
    VkPipelineStageFlags stages;
    VkAccessFlags access;
} stillframe_vulkan_image;

/// A still, for the host's own shaders. The library owns the handles; do not change the layout.
typedef struct stillframe_vulkan_texture {
    size_t struct_size;
    VkImage image;
    VkImageView view;
    VkFormat format;
    VkExtent2D extent;
    VkImageLayout layout;
    bool bottom_row_first;
} stillframe_vulkan_texture;

/// Blocks while it creates a few small objects and two worker threads. Uses no queue. Any thread.
STILLFRAME_API stillframe_gpu* stillframe_vulkan_attach(const stillframe_vulkan_host* host,
                                                        const stillframe_gpu_options* options, stillframe_error* error);

/// Starts a work for a primary command buffer that is being recorded. Calls on it come outside a render pass, and
/// clobber the bound pipelines, descriptor sets, push constants and dynamic state. Any thread.
STILLFRAME_API stillframe_work* stillframe_vulkan_record(stillframe_gpu* gpu, VkCommandBuffer commands,
                                                         const stillframe_frame* frame, stillframe_error* error);

/// Lends `still` to any shader stage in the rest of this command buffer, and keeps it alive until that has run.
STILLFRAME_API stillframe_code stillframe_vulkan_lend(stillframe_work* work, const stillframe_still* still,
                                                      stillframe_vulkan_texture* texture, stillframe_error* error);

/// Call it after the command buffer was submitted to `queue`, while the queue is still yours to use. Fires the
/// callbacks of finished reads, and never waits for the GPU. Frees the work, unless an argument is invalid.
STILLFRAME_API stillframe_code stillframe_vulkan_submitted(stillframe_work* work, VkQueue queue,
                                                           stillframe_error* error);

#ifdef __cplusplus
}
#endif
