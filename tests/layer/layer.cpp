// Joins the loader's chains, and says what kind of device this is.
#include "layer.hpp"
#include "names.hpp"

#include <vulkan/vk_layer.h>

#include <algorithm>
#include <array>

namespace layer {
namespace {

/// Finds state by the loader's table, which a dispatchable object shares with its children.
template <class State>
class Registry {
public:
    static const void* key(const void* handle) { return *static_cast<const void* const*>(handle); }

    State& operator[](const void* handle) {
        const std::scoped_lock lock(mutex_);
        return states_[key(handle)];
    }
    void erase(const void* handle) {
        const std::scoped_lock lock(mutex_);
        states_.erase(key(handle));
    }

private:
    std::mutex mutex_;
    std::map<const void*, State> states_;
};

Registry<Instance> instances;
Registry<Device> devices;

/// Takes this layer's link off the chain that the loader put among the create info's extensions.
template <class Info>
auto take_link(const void* chain, VkStructureType type) {
    const auto* info = static_cast<const Info*>(chain);
    while (info->sType != type || info->function != VK_LAYER_LINK_INFO) {
        info = static_cast<const Info*>(info->pNext);
    }
    const auto link = *info->u.pLayerInfo;
    const_cast<Info*>(info)->u.pLayerInfo = link.pNext;
    return link;
}

VKAPI_ATTR VkResult VKAPI_CALL create_instance(const VkInstanceCreateInfo* info, const VkAllocationCallbacks* allocator,
                                               VkInstance* handle) {
    const auto get = take_link<VkLayerInstanceCreateInfo>(info->pNext, VK_STRUCTURE_TYPE_LOADER_INSTANCE_CREATE_INFO)
                         .pfnNextGetInstanceProcAddr;
    const VkResult result =
        reinterpret_cast<PFN_vkCreateInstance>(get(VK_NULL_HANDLE, "vkCreateInstance"))(info, allocator, handle);
    if (result != VK_SUCCESS) {
        return result;
    }
    Instance& instance = instances[*handle];
    instance.handle = *handle;
    instance.get_proc_addr = get;
    instance.has_cached_memory =
        std::ranges::none_of(std::span(info->ppEnabledLayerNames, info->enabledLayerCount),
                             [](std::string_view name) { return name == discrete_uncached_name; });
    for (const char* name : {"vkDestroyInstance", "vkEnumeratePhysicalDevices", "vkGetPhysicalDeviceProperties",
                             "vkGetPhysicalDeviceProperties2"}) {
        instance.functions[name] = get(*handle, name);
    }
    return VK_SUCCESS;
}

VKAPI_ATTR void VKAPI_CALL destroy_instance(VkInstance handle, const VkAllocationCallbacks* allocator) {
    const auto destroy = NEXT(instances[handle], vkDestroyInstance);
    instances.erase(handle);
    destroy(handle, allocator);
}

/// Hides real GPUs, whose queues and memory this layer could not map.
VKAPI_ATTR VkResult VKAPI_CALL enumerate_physical_devices(VkInstance handle, std::uint32_t* count,
                                                          VkPhysicalDevice* physicals) {
    const Instance& instance = instances[handle];
    std::uint32_t found = 64;
    std::vector<VkPhysicalDevice> software(found);
    if (const VkResult result = NEXT(instance, vkEnumeratePhysicalDevices)(handle, &found, software.data());
        result < VK_SUCCESS) {
        return result;
    }
    software.resize(found);
    std::erase_if(software, [&](VkPhysicalDevice physical) {
        VkPhysicalDeviceProperties properties{};
        NEXT(instance, vkGetPhysicalDeviceProperties)(physical, &properties);
        return properties.deviceType != VK_PHYSICAL_DEVICE_TYPE_CPU;
    });
    return list(software, count, physicals, [](auto& slot, auto item) { slot = item; });
}

/// The alignments are the coarsest that Vulkan allows.
void disguise(VkPhysicalDeviceProperties& properties) {
    properties.deviceType = VK_PHYSICAL_DEVICE_TYPE_DISCRETE_GPU;
    properties.limits.nonCoherentAtomSize = 256;
    properties.limits.minStorageBufferOffsetAlignment = 256;
    properties.limits.minUniformBufferOffsetAlignment = 256;
}

VKAPI_ATTR void VKAPI_CALL get_properties(VkPhysicalDevice physical, VkPhysicalDeviceProperties* properties) {
    NEXT(instances[physical], vkGetPhysicalDeviceProperties)(physical, properties);
    disguise(*properties);
}

VKAPI_ATTR void VKAPI_CALL get_properties2(VkPhysicalDevice physical, VkPhysicalDeviceProperties2* properties) {
    NEXT(instances[physical], vkGetPhysicalDeviceProperties2)(physical, properties);
    disguise(properties->properties);
}

VKAPI_ATTR VkResult VKAPI_CALL create_device(VkPhysicalDevice physical, const VkDeviceCreateInfo* info,
                                             const VkAllocationCallbacks* allocator, VkDevice* handle) {
    const Instance& instance = instances[physical];
    const auto link = take_link<VkLayerDeviceCreateInfo>(info->pNext, VK_STRUCTURE_TYPE_LOADER_DEVICE_CREATE_INFO);
    VkDeviceQueueCreateInfo queue = info->pQueueCreateInfos[0];
    queue.queueFamilyIndex = 0;
    VkDeviceCreateInfo one_queue = *info;
    one_queue.queueCreateInfoCount = 1;
    one_queue.pQueueCreateInfos = &queue;
    const auto create =
        reinterpret_cast<PFN_vkCreateDevice>(link.pfnNextGetInstanceProcAddr(instance.handle, "vkCreateDevice"));
    const VkResult result = create(physical, &one_queue, allocator, handle);
    if (result == VK_SUCCESS) {
        Device& device = devices[*handle];
        device.handle = *handle;
        device.get_proc_addr = link.pfnNextGetDeviceProcAddr;
        device.has_cached_memory = instance.has_cached_memory;
        device.transfer_queue = const_cast<void*>(Registry<Device>::key(*handle));
    }
    return result;
}

VKAPI_ATTR void VKAPI_CALL destroy_device(VkDevice handle, const VkAllocationCallbacks* allocator) {
    const auto destroy = NEXT(devices[handle], vkDestroyDevice);
    devices.erase(handle);
    destroy(handle, allocator);
}

PFN_vkVoidFunction find_hook(std::string_view name);

VKAPI_ATTR PFN_vkVoidFunction VKAPI_CALL get_instance_proc_addr(VkInstance handle, const char* name) {
    const PFN_vkVoidFunction hook = find_hook(name);
    return hook != nullptr || handle == VK_NULL_HANDLE ? hook : instances[handle].get_proc_addr(handle, name);
}

VKAPI_ATTR PFN_vkVoidFunction VKAPI_CALL get_device_proc_addr(VkDevice handle, const char* name) {
    const PFN_vkVoidFunction next = devices[handle].next(name);
    const PFN_vkVoidFunction hook = find_hook(name);
    return next != nullptr && hook != nullptr ? hook : next;
}

PFN_vkVoidFunction find_hook(std::string_view name) {
    static const std::array own{HOOK(vkGetInstanceProcAddr, get_instance_proc_addr),
                                HOOK(vkGetDeviceProcAddr, get_device_proc_addr),
                                HOOK(vkCreateInstance, create_instance),
                                HOOK(vkDestroyInstance, destroy_instance),
                                HOOK(vkEnumeratePhysicalDevices, enumerate_physical_devices),
                                HOOK(vkGetPhysicalDeviceProperties, get_properties),
                                HOOK(vkGetPhysicalDeviceProperties2, get_properties2),
                                HOOK(vkCreateDevice, create_device),
                                HOOK(vkDestroyDevice, destroy_device)};
    for (const auto hooks : {std::span<const Hook>(own), memory_hooks(), queue_hooks()}) {
        if (const auto hook = std::ranges::find(hooks, name, &Hook::name); hook != hooks.end()) {
            return hook->function;
        }
    }
    return nullptr;
}

} // namespace

Instance& instance_of(const void* handle) {
    return instances[handle];
}

Device& device_of(const void* handle) {
    return devices[handle];
}

} // namespace layer

// NOLINTNEXTLINE(readability-identifier-naming,readability-inconsistent-declaration-parameter-name): the loader's names
VK_LAYER_EXPORT VkResult VKAPI_CALL vkNegotiateLoaderLayerInterfaceVersion(VkNegotiateLayerInterface* interface) {
    interface->loaderLayerInterfaceVersion = 2;
    interface->pfnGetInstanceProcAddr = layer::get_instance_proc_addr;
    interface->pfnGetDeviceProcAddr = layer::get_device_proc_addr;
    interface->pfnGetPhysicalDeviceProcAddr = nullptr;
    return VK_SUCCESS;
}
