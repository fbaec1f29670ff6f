// A Vulkan layer, for tests only, that makes a software driver look like a discrete GPU. It goes below the validation
// layer, which then checks queue families, memory types and hazards between queues as it would on such a GPU.
// It knows core Vulkan 1.2, and expects the driver to have one queue family and one memory type.
#pragma once

#include <vulkan/vulkan_core.h>

#include <cstddef>
#include <map>
#include <mutex>
#include <span>
#include <string_view>
#include <vector>

/// The next layer's `function`, for an Instance or a Device.
#define NEXT(owner, function) reinterpret_cast<PFN_##function>((owner).next(#function))
/// An entry of a Hook table.
#define HOOK(function, replacement)                                                                                    \
    Hook {                                                                                                             \
        #function, reinterpret_cast<PFN_vkVoidFunction>(static_cast<PFN_##function>(replacement))                      \
    }

namespace layer {

struct Instance {
    VkInstance handle = VK_NULL_HANDLE;
    /// Looked up at creation, since the loader later answers with the top of the chain.
    std::map<std::string_view, PFN_vkVoidFunction> functions;
    PFN_vkGetInstanceProcAddr get_proc_addr = nullptr;
    bool has_cached_memory = true;

    PFN_vkVoidFunction next(const char* name) const { return functions.at(name); }
};

struct Allocation {
    std::uint32_t type = 0;
    VkDeviceSize size = 0;
    /// While non-coherent memory is mapped: the driver's mapping, and what the CPU sees instead. Both span all of it.
    std::byte* mapped = nullptr;
    std::span<std::byte> shadow;
    std::vector<std::byte> shadow_storage;
};

struct Device {
    VkDevice handle = VK_NULL_HANDLE;
    PFN_vkGetDeviceProcAddr get_proc_addr = nullptr;
    bool has_cached_memory = true;

    /// Its address is the transfer queue's handle. Like any dispatchable object, it holds the loader's table.
    void* transfer_queue = nullptr;
    std::mutex queue_mutex;

    std::map<VkDeviceMemory, Allocation> allocations;
    std::mutex memory_mutex;

    PFN_vkVoidFunction next(const char* name) const { return get_proc_addr(handle, name); }
};

/// From an instance or one of its physical devices.
Instance& instance_of(const void* handle);
/// From a device, or one of its queues or command buffers.
Device& device_of(const void* handle);

struct Hook {
    std::string_view name;
    PFN_vkVoidFunction function;
};

std::span<const Hook> memory_hooks();
std::span<const Hook> queue_hooks();

/// The second half of Vulkan's count-then-fill calls. `assign(slot, item)` writes one item.
template <class Item, class Slot, class Assign>
VkResult list(const std::vector<Item>& items, std::uint32_t* count, Slot* slots, Assign assign) {
    if (slots == nullptr || *count > items.size()) {
        *count = static_cast<std::uint32_t>(items.size());
    }
    for (std::uint32_t i = 0; slots != nullptr && i < *count; ++i) {
        assign(slots[i], items[i]);
    }
    return *count < items.size() ? VK_INCOMPLETE : VK_SUCCESS;
}

} // namespace layer
