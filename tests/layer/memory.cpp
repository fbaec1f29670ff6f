// A discrete GPU's memory types, all taken from the driver's only one. The cached type is not coherent: the CPU sees a
// shadow copy, which starts as garbage and meets the real bytes only in a flush or an invalidate.
#include "layer.hpp"

#include <algorithm>
#include <array>
#include <cstring>
#include <memory>

namespace layer {
namespace {

enum MemoryType : std::uint8_t { device_local, uncached, cached };

constexpr std::byte garbage{0xCD};
constexpr std::size_t map_alignment = 64;

std::uint32_t type_count(bool has_cached_memory) {
    return has_cached_memory ? 3 : 2;
}

VKAPI_ATTR void VKAPI_CALL get_properties(VkPhysicalDevice physical, VkPhysicalDeviceMemoryProperties* properties) {
    constexpr VkDeviceSize heap_size = VkDeviceSize{2} << 30;
    *properties = {.memoryTypeCount = type_count(instance_of(physical).has_cached_memory),
                   .memoryTypes = {{VK_MEMORY_PROPERTY_DEVICE_LOCAL_BIT, 0},
                                   {VK_MEMORY_PROPERTY_HOST_VISIBLE_BIT | VK_MEMORY_PROPERTY_HOST_COHERENT_BIT, 1},
                                   {VK_MEMORY_PROPERTY_HOST_VISIBLE_BIT | VK_MEMORY_PROPERTY_HOST_CACHED_BIT, 1}},
                   .memoryHeapCount = 2,
                   .memoryHeaps = {{heap_size, VK_MEMORY_HEAP_DEVICE_LOCAL_BIT}, {heap_size, 0}}};
}

VKAPI_ATTR void VKAPI_CALL get_properties2(VkPhysicalDevice physical, VkPhysicalDeviceMemoryProperties2* properties) {
    get_properties(physical, &properties->memoryProperties);
}

VKAPI_ATTR void VKAPI_CALL get_buffer_needs2(VkDevice handle, const VkBufferMemoryRequirementsInfo2* info,
                                             VkMemoryRequirements2* needs) {
    const Device& device = device_of(handle);
    NEXT(device, vkGetBufferMemoryRequirements2)(handle, info, needs);
    needs->memoryRequirements.memoryTypeBits = (1U << type_count(device.has_cached_memory)) - 1;
}

VKAPI_ATTR void VKAPI_CALL get_buffer_needs(VkDevice handle, VkBuffer buffer, VkMemoryRequirements* needs) {
    const Device& device = device_of(handle);
    NEXT(device, vkGetBufferMemoryRequirements)(handle, buffer, needs);
    needs->memoryTypeBits = (1U << type_count(device.has_cached_memory)) - 1;
}

VKAPI_ATTR void VKAPI_CALL get_image_needs2(VkDevice handle, const VkImageMemoryRequirementsInfo2* info,
                                            VkMemoryRequirements2* needs) {
    NEXT(device_of(handle), vkGetImageMemoryRequirements2)(handle, info, needs);
    needs->memoryRequirements.memoryTypeBits = 1U << device_local;
}

VKAPI_ATTR void VKAPI_CALL get_image_needs(VkDevice handle, VkImage image, VkMemoryRequirements* needs) {
    NEXT(device_of(handle), vkGetImageMemoryRequirements)(handle, image, needs);
    needs->memoryTypeBits = 1U << device_local;
}

VKAPI_ATTR VkResult VKAPI_CALL allocate(VkDevice handle, const VkMemoryAllocateInfo* info,
                                        const VkAllocationCallbacks* allocator, VkDeviceMemory* memory) {
    Device& device = device_of(handle);
    VkMemoryAllocateInfo real = *info;
    real.memoryTypeIndex = 0;
    const VkResult result = NEXT(device, vkAllocateMemory)(handle, &real, allocator, memory);
    if (result == VK_SUCCESS) {
        const std::scoped_lock lock(device.memory_mutex);
        device.allocations[*memory] = {.type = info->memoryTypeIndex, .size = info->allocationSize};
    }
    return result;
}

VKAPI_ATTR void VKAPI_CALL free_memory(VkDevice handle, VkDeviceMemory memory, const VkAllocationCallbacks* allocator) {
    Device& device = device_of(handle);
    const std::scoped_lock lock(device.memory_mutex);
    device.allocations.erase(memory);
    NEXT(device, vkFreeMemory)(handle, memory, allocator);
}

VKAPI_ATTR VkResult VKAPI_CALL map(VkDevice handle, VkDeviceMemory memory, VkDeviceSize offset, VkDeviceSize /*size*/,
                                   VkMemoryMapFlags flags, void** data) {
    Device& device = device_of(handle);
    const std::scoped_lock lock(device.memory_mutex);
    Allocation& allocation = device.allocations.at(memory);
    if (allocation.type == device_local) {
        return VK_ERROR_MEMORY_MAP_FAILED;
    }
    void* start = nullptr;
    if (const VkResult result = NEXT(device, vkMapMemory)(handle, memory, 0, VK_WHOLE_SIZE, flags, &start);
        result != VK_SUCCESS) {
        return result;
    }
    if (allocation.type == cached) {
        allocation.mapped = static_cast<std::byte*>(start);
        std::size_t space = allocation.size + map_alignment;
        allocation.shadow_storage.assign(space, garbage);
        start = allocation.shadow_storage.data();
        allocation.shadow = {static_cast<std::byte*>(std::align(map_alignment, allocation.size, start, space)),
                             allocation.size};
    }
    *data = static_cast<std::byte*>(start) + offset;
    return VK_SUCCESS;
}

VKAPI_ATTR void VKAPI_CALL unmap(VkDevice handle, VkDeviceMemory memory) {
    Device& device = device_of(handle);
    const std::scoped_lock lock(device.memory_mutex);
    Allocation& allocation = device.allocations.at(memory);
    allocation = {.type = allocation.type, .size = allocation.size};
    NEXT(device, vkUnmapMemory)(handle, memory);
}

enum class Towards : std::uint8_t { cpu, gpu };

template <Towards towards>
VKAPI_ATTR VkResult VKAPI_CALL synchronize(VkDevice handle, std::uint32_t count, const VkMappedMemoryRange* ranges) {
    Device& device = device_of(handle);
    const std::scoped_lock lock(device.memory_mutex);
    for (const VkMappedMemoryRange& range : std::span(ranges, count)) {
        const Allocation& allocation = device.allocations.at(range.memory);
        if (range.offset >= allocation.shadow.size()) {
            continue;
        }
        std::byte* cpu = allocation.shadow.data() + range.offset;
        std::byte* gpu = allocation.mapped + range.offset;
        std::memcpy(towards == Towards::cpu ? cpu : gpu, towards == Towards::cpu ? gpu : cpu,
                    std::min(range.size, allocation.size - range.offset));
    }
    return VK_SUCCESS;
}

} // namespace

std::span<const Hook> memory_hooks() {
    static const std::array hooks{HOOK(vkGetPhysicalDeviceMemoryProperties, get_properties),
                                  HOOK(vkGetPhysicalDeviceMemoryProperties2, get_properties2),
                                  HOOK(vkGetBufferMemoryRequirements, get_buffer_needs),
                                  HOOK(vkGetBufferMemoryRequirements2, get_buffer_needs2),
                                  HOOK(vkGetImageMemoryRequirements, get_image_needs),
                                  HOOK(vkGetImageMemoryRequirements2, get_image_needs2),
                                  HOOK(vkAllocateMemory, allocate),
                                  HOOK(vkFreeMemory, free_memory),
                                  HOOK(vkMapMemory, map),
                                  HOOK(vkUnmapMemory, unmap),
                                  HOOK(vkInvalidateMappedMemoryRanges, synchronize<Towards::cpu>),
                                  HOOK(vkFlushMappedMemoryRanges, synchronize<Towards::gpu>)};
    return hooks;
}

} // namespace layer
