#include "vulkan/device.hpp"

#include "base/hot_code.hpp"
#include "base/text.hpp"

#include <vector>

namespace stillframe::vulkan {
namespace {

using base::make_error;
using render::Memory;

constexpr int best_suitability = 7;

/// Higher is better; negative will not do.
int suitability(VkMemoryPropertyFlags flags, Memory use) {
    constexpr VkMemoryPropertyFlags ordinary =
        VK_MEMORY_PROPERTY_DEVICE_LOCAL_BIT | VK_MEMORY_PROPERTY_HOST_VISIBLE_BIT |
        VK_MEMORY_PROPERTY_HOST_COHERENT_BIT | VK_MEMORY_PROPERTY_HOST_CACHED_BIT;
    const int local = (flags & VK_MEMORY_PROPERTY_DEVICE_LOCAL_BIT) != 0 ? 1 : 0;
    const int visible = (flags & VK_MEMORY_PROPERTY_HOST_VISIBLE_BIT) != 0 ? 1 : 0;
    const int coherent = (flags & VK_MEMORY_PROPERTY_HOST_COHERENT_BIT) != 0 ? 1 : 0;
    const int cached = (flags & VK_MEMORY_PROPERTY_HOST_CACHED_BIT) != 0 ? 1 : 0;
    if ((flags & ~ordinary) != 0) {
        return -1; // Protected, lazy and vendor types need features or usages that we do not have.
    }
    switch (use) {
    // Mappable device memory is scarce, and the host may want it.
    case Memory::device: return 2 * local + (1 - visible);
    // The CPU reads uncached memory a hundred times slower, and device memory slower still.
    case Memory::readback: return visible == 0 ? -1 : 4 * cached + 2 * (1 - local) + coherent;
    default: return visible == 0 || coherent == 0 ? -1 : 1 - local;
    }
}

Status validate_handles(const Host& host) {
    const auto handles = {std::pair{host.get_instance_proc_addr != nullptr, "get_instance_proc_addr"},
                          std::pair{host.instance != VK_NULL_HANDLE, "instance"},
                          std::pair{host.physical_device != VK_NULL_HANDLE, "physical_device"},
                          std::pair{host.device != VK_NULL_HANDLE, "device"},
                          std::pair{host.queue.handle != VK_NULL_HANDLE, "queue.handle"}};
    for (const auto& [present, name] : handles) {
        if (!present) {
            return make_error(ErrorCode::invalid_argument, "host.", name, " is null");
        }
    }
    if (static_cast<bool>(host.lock_queue) != static_cast<bool>(host.unlock_queue)) {
        return Error::fixed(ErrorCode::invalid_argument, "host.lock_queue and host.unlock_queue must come together");
    }
    return {};
}

} // namespace

Status Device::open(const Host& lent) {
    host = lent;
    Status status = validate_handles(host);
    status = status ? load(host) : status;
    if (!status) {
        return status;
    }
    vkGetPhysicalDeviceProperties(host.physical_device, &properties);
    if (properties.apiVersion < VK_API_VERSION_1_2) {
        return make_error(ErrorCode::unsupported, "host.physical_device has Vulkan 1.",
                          VK_API_VERSION_MINOR(properties.apiVersion), ", but 1.2 is needed");
    }
    VkPhysicalDeviceMaintenance3Properties limits{.sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_MAINTENANCE_3_PROPERTIES};
    VkPhysicalDeviceProperties2 chain{.sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_PROPERTIES_2, .pNext = &limits};
    vkGetPhysicalDeviceProperties2(host.physical_device, &chain);
    max_allocation = limits.maxMemoryAllocationSize;
    vkGetPhysicalDeviceMemoryProperties(host.physical_device, &memory_);
    return validate_queues();
}

Status Device::validate_queues() const {
    std::uint32_t count = 0;
    vkGetPhysicalDeviceQueueFamilyProperties(host.physical_device, &count, nullptr);
    std::vector<VkQueueFamilyProperties> families(count);
    vkGetPhysicalDeviceQueueFamilyProperties(host.physical_device, &count, families.data());
    const auto abilities = [&](const Queue& queue) {
        return queue.family < count ? families[queue.family].queueFlags : 0;
    };

    constexpr VkQueueFlags drawing = VK_QUEUE_GRAPHICS_BIT | VK_QUEUE_COMPUTE_BIT;
    if ((abilities(host.queue) & drawing) != drawing) {
        return make_error(ErrorCode::invalid_argument, "host.queue.family, ", host.queue.family,
                          ", is not a family with both graphics and compute");
    }
    if (host.transfer_queue.handle != VK_NULL_HANDLE &&
        (abilities(host.transfer_queue) & (drawing | VK_QUEUE_TRANSFER_BIT)) == 0) {
        return make_error(ErrorCode::invalid_argument, "host.transfer_queue.family, ", host.transfer_queue.family,
                          ", is not a family that can transfer");
    }
    return {};
}

Status Device::allocate(Allocation& allocation, const VkMemoryRequirements& needs, Memory use) const {
    Status status = Error::fixed(ErrorCode::unsupported, "the device has no suitable memory type");
    // When the best type's heap is full, a slower one is better than none.
    for (int score = best_suitability; score >= 0; --score) {
        for (std::uint32_t index = 0; index < memory_.memoryTypeCount; ++index) {
            const VkMemoryType& type = memory_.memoryTypes[index];
            if ((needs.memoryTypeBits >> index & 1U) == 0 || suitability(type.propertyFlags, use) != score) {
                continue;
            }
            if (needs.size > max_allocation || needs.size > memory_.memoryHeaps[type.heapIndex].size) {
                status = make_error(ErrorCode::too_large, needs.size,
                                    " bytes are more than the device can allocate at once");
                continue;
            }
            allocation.bytes = needs.size;
            allocation.coherent = (type.propertyFlags & VK_MEMORY_PROPERTY_HOST_COHERENT_BIT) != 0;
            const VkMemoryAllocateInfo info{.sType = VK_STRUCTURE_TYPE_MEMORY_ALLOCATE_INFO,
                                            .allocationSize = needs.size,
                                            .memoryTypeIndex = index};
            status = create(allocation.memory, info, vkAllocateMemory, vkFreeMemory, "vkAllocateMemory");
            if (status.error().code() != ErrorCode::out_of_memory) {
                return status;
            }
        }
    }
    return status;
}

template <class Call>
VkResult Device::with_queue(VkQueue queue, Call call) const {
    if (host.lock_queue) {
        host.lock_queue(queue);
    }
    const VkResult result = call();
    if (host.unlock_queue) {
        host.unlock_queue(queue);
    }
    return result;
}

STILLFRAME_EACH_FRAME Status Device::submit(VkQueue queue, VkCommandBuffer commands, VkFence fence) const {
    const VkSubmitInfo info{.sType = VK_STRUCTURE_TYPE_SUBMIT_INFO,
                            .commandBufferCount = commands != VK_NULL_HANDLE ? 1U : 0U,
                            .pCommandBuffers = &commands};
    return status_of(with_queue(queue, [&] { return vkQueueSubmit(queue, 1, &info, fence); }), "vkQueueSubmit");
}

Status Device::wait_idle(VkQueue queue) const {
    return status_of(with_queue(queue, [&] { return vkQueueWaitIdle(queue); }), "vkQueueWaitIdle");
}

} // namespace stillframe::vulkan
