// A second queue family, for transfers alone, whose work goes to the driver's only queue.
#include "layer.hpp"

#include <array>

namespace layer {
namespace {

constexpr std::uint32_t transfer_family = 1;

std::vector<VkQueueFamilyProperties> families() {
    return {{.queueFlags = VK_QUEUE_GRAPHICS_BIT | VK_QUEUE_COMPUTE_BIT | VK_QUEUE_TRANSFER_BIT,
             .queueCount = 1,
             .timestampValidBits = 64,
             .minImageTransferGranularity = {1, 1, 1}},
            // The least that a GPU may offer: no timestamps, and copies of whole mip levels only.
            {.queueFlags = VK_QUEUE_TRANSFER_BIT, .queueCount = 1}};
}

VKAPI_ATTR void VKAPI_CALL get_families(VkPhysicalDevice /*physical*/, std::uint32_t* count,
                                        VkQueueFamilyProperties* properties) {
    list(families(), count, properties, [](auto& slot, const auto& family) { slot = family; });
}

VKAPI_ATTR void VKAPI_CALL get_families2(VkPhysicalDevice /*physical*/, std::uint32_t* count,
                                         VkQueueFamilyProperties2* properties) {
    list(families(), count, properties, [](auto& slot, const auto& family) { slot.queueFamilyProperties = family; });
}

VkQueue real_queue(const Device& device) {
    VkQueue queue = VK_NULL_HANDLE;
    NEXT(device, vkGetDeviceQueue)(device.handle, 0, 0, &queue);
    return queue;
}

VKAPI_ATTR void VKAPI_CALL get_queue(VkDevice handle, std::uint32_t family, std::uint32_t /*index*/, VkQueue* queue) {
    Device& device = device_of(handle);
    *queue = family == transfer_family ? reinterpret_cast<VkQueue>(&device.transfer_queue) : real_queue(device);
}

VKAPI_ATTR void VKAPI_CALL get_queue2(VkDevice handle, const VkDeviceQueueInfo2* info, VkQueue* queue) {
    get_queue(handle, info->queueFamilyIndex, info->queueIndex, queue);
}

VKAPI_ATTR VkResult VKAPI_CALL submit(VkQueue queue, std::uint32_t count, const VkSubmitInfo* submits, VkFence fence) {
    Device& device = device_of(queue);
    const std::scoped_lock lock(device.queue_mutex);
    return NEXT(device, vkQueueSubmit)(real_queue(device), count, submits, fence);
}

VKAPI_ATTR VkResult VKAPI_CALL wait_idle(VkQueue queue) {
    Device& device = device_of(queue);
    const std::scoped_lock lock(device.queue_mutex);
    return NEXT(device, vkQueueWaitIdle)(real_queue(device));
}

VKAPI_ATTR VkResult VKAPI_CALL create_command_pool(VkDevice device, const VkCommandPoolCreateInfo* info,
                                                   const VkAllocationCallbacks* allocator, VkCommandPool* pool) {
    VkCommandPoolCreateInfo real = *info;
    real.queueFamilyIndex = 0;
    return NEXT(device_of(device), vkCreateCommandPool)(device, &real, allocator, pool);
}

template <class Info>
Info unshared(Info info) {
    info.sharingMode = VK_SHARING_MODE_EXCLUSIVE;
    info.queueFamilyIndexCount = 0;
    return info;
}

VKAPI_ATTR VkResult VKAPI_CALL create_buffer(VkDevice device, const VkBufferCreateInfo* info,
                                             const VkAllocationCallbacks* allocator, VkBuffer* buffer) {
    const auto real = unshared(*info);
    return NEXT(device_of(device), vkCreateBuffer)(device, &real, allocator, buffer);
}

VKAPI_ATTR VkResult VKAPI_CALL create_image(VkDevice device, const VkImageCreateInfo* info,
                                            const VkAllocationCallbacks* allocator, VkImage* image) {
    const auto real = unshared(*info);
    return NEXT(device_of(device), vkCreateImage)(device, &real, allocator, image);
}

template <class Barrier>
std::vector<Barrier> without_families(const Barrier* first, std::uint32_t count) {
    std::vector<Barrier> barriers(first, first + count);
    for (Barrier& barrier : barriers) {
        barrier.srcQueueFamilyIndex = VK_QUEUE_FAMILY_IGNORED;
        barrier.dstQueueFamilyIndex = VK_QUEUE_FAMILY_IGNORED;
    }
    return barriers;
}

VKAPI_ATTR void VKAPI_CALL pipeline_barrier(VkCommandBuffer commands, VkPipelineStageFlags before,
                                            VkPipelineStageFlags after, VkDependencyFlags flags,
                                            std::uint32_t memory_count, const VkMemoryBarrier* memory,
                                            std::uint32_t buffer_count, const VkBufferMemoryBarrier* buffers,
                                            std::uint32_t image_count, const VkImageMemoryBarrier* images) {
    const auto record = NEXT(device_of(commands), vkCmdPipelineBarrier);
    record(commands, before, after, flags, memory_count, memory, buffer_count,
           without_families(buffers, buffer_count).data(), image_count, without_families(images, image_count).data());
}

} // namespace

std::span<const Hook> queue_hooks() {
    static const std::array hooks{HOOK(vkGetPhysicalDeviceQueueFamilyProperties, get_families),
                                  HOOK(vkGetPhysicalDeviceQueueFamilyProperties2, get_families2),
                                  HOOK(vkGetDeviceQueue, get_queue),
                                  HOOK(vkGetDeviceQueue2, get_queue2),
                                  HOOK(vkQueueSubmit, submit),
                                  HOOK(vkQueueWaitIdle, wait_idle),
                                  HOOK(vkCreateCommandPool, create_command_pool),
                                  HOOK(vkCreateBuffer, create_buffer),
                                  HOOK(vkCreateImage, create_image),
                                  HOOK(vkCmdPipelineBarrier, pipeline_barrier)};
    return hooks;
}

} // namespace layer
