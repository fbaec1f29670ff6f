#include "common/device.hpp"

#include <array>
#include <cstdlib>
#include <optional>
#include <string_view>

namespace host {
namespace {

VKAPI_ATTR VkBool32 VKAPI_CALL forward_message(VkDebugUtilsMessageSeverityFlagBitsEXT /*severity*/,
                                               VkDebugUtilsMessageTypeFlagsEXT /*type*/,
                                               const VkDebugUtilsMessengerCallbackDataEXT* data, void* options) {
    static_cast<DeviceOptions*>(options)->on_validation(data->pMessage);
    return VK_FALSE;
}

/// The layer of Debian 12 takes this switch from the environment only, and misses hazards between submits without it.
void validate_across_submits() {
    setenv("VK_LAYER_ENABLES",
           "VK_VALIDATION_FEATURE_ENABLE_SYNCHRONIZATION_VALIDATION_EXT:"
           "VALIDATION_CHECK_ENABLE_SYNCHRONIZATION_VALIDATION_QUEUE_SUBMIT",
           1);
}

int rank(VkPhysicalDeviceType type) {
    switch (type) {
    case VK_PHYSICAL_DEVICE_TYPE_DISCRETE_GPU: return 3;
    case VK_PHYSICAL_DEVICE_TYPE_INTEGRATED_GPU: return 2;
    case VK_PHYSICAL_DEVICE_TYPE_CPU: return 0;
    default: return 1;
    }
}

constexpr VkQueueFlags graphics_and_compute = VK_QUEUE_GRAPHICS_BIT | VK_QUEUE_COMPUTE_BIT;

std::optional<std::uint32_t> graphics_family(VkPhysicalDevice device, VkSurfaceKHR surface) {
    const auto families = enumerate<VkQueueFamilyProperties>(vkGetPhysicalDeviceQueueFamilyProperties, device);
    for (std::uint32_t family = 0; family < families.size(); ++family) {
        VkBool32 presents = VK_TRUE;
        if (surface != VK_NULL_HANDLE) {
            vkGetPhysicalDeviceSurfaceSupportKHR(device, family, surface, &presents);
        }
        if ((families[family].queueFlags & graphics_and_compute) == graphics_and_compute && presents == VK_TRUE) {
            return family;
        }
    }
    return std::nullopt;
}

std::optional<std::uint32_t> transfer_family(VkPhysicalDevice device) {
    const auto families = enumerate<VkQueueFamilyProperties>(vkGetPhysicalDeviceQueueFamilyProperties, device);
    for (std::uint32_t family = 0; family < families.size(); ++family) {
        if ((families[family].queueFlags & ~VK_QUEUE_SPARSE_BINDING_BIT) == VK_QUEUE_TRANSFER_BIT) {
            return family;
        }
    }
    return std::nullopt;
}

} // namespace

void require(VkResult result, const char* call) {
    if (result < VK_SUCCESS) {
        throw std::runtime_error(std::string(call) + " failed with VkResult " + std::to_string(result));
    }
}

Device::Device(DeviceOptions options) : options_(std::move(options)) {
    try {
        create_instance();
        if (options_.make_surface) {
            surface_ = options_.make_surface(instance_);
        }
        choose_physical_device();
        create_device();
    } catch (...) {
        destroy();
        throw;
    }
}

Device::~Device() {
    destroy();
}

void Device::create_instance() {
    const VkDebugUtilsMessengerCreateInfoEXT messenger{
        .sType = VK_STRUCTURE_TYPE_DEBUG_UTILS_MESSENGER_CREATE_INFO_EXT,
        .messageSeverity =
            VK_DEBUG_UTILS_MESSAGE_SEVERITY_WARNING_BIT_EXT | VK_DEBUG_UTILS_MESSAGE_SEVERITY_ERROR_BIT_EXT,
        .messageType = VK_DEBUG_UTILS_MESSAGE_TYPE_VALIDATION_BIT_EXT | VK_DEBUG_UTILS_MESSAGE_TYPE_PERFORMANCE_BIT_EXT,
        .pfnUserCallback = forward_message,
        .pUserData = &options_};
    auto layers = options_.layers;
    auto extensions = options_.instance_extensions;
    if (options_.on_validation) {
        validate_across_submits();
        layers.insert(layers.begin(), "VK_LAYER_KHRONOS_validation");
        extensions.push_back(VK_EXT_DEBUG_UTILS_EXTENSION_NAME);
    }
    const VkApplicationInfo application{.sType = VK_STRUCTURE_TYPE_APPLICATION_INFO,
                                        .pApplicationName = "stillframe",
                                        .apiVersion = VK_API_VERSION_1_2};
    const VkInstanceCreateInfo info{.sType = VK_STRUCTURE_TYPE_INSTANCE_CREATE_INFO,
                                    .pNext = options_.on_validation ? &messenger : nullptr,
                                    .pApplicationInfo = &application,
                                    .enabledLayerCount = static_cast<std::uint32_t>(layers.size()),
                                    .ppEnabledLayerNames = layers.data(),
                                    .enabledExtensionCount = static_cast<std::uint32_t>(extensions.size()),
                                    .ppEnabledExtensionNames = extensions.data()};
    const VkResult result = vkCreateInstance(&info, nullptr, &instance_);
    if (result == VK_ERROR_INCOMPATIBLE_DRIVER) {
        throw std::runtime_error("no Vulkan driver was found; Debian's mesa-vulkan-drivers has one that needs no GPU");
    }
    if (result == VK_ERROR_LAYER_NOT_PRESENT) {
        throw std::runtime_error(
            "a Vulkan layer is missing; Debian's vulkan-validationlayers has the validation layer");
    }
    require(result, "vkCreateInstance");
    if (options_.on_validation) {
        const auto create = reinterpret_cast<PFN_vkCreateDebugUtilsMessengerEXT>(
            vkGetInstanceProcAddr(instance_, "vkCreateDebugUtilsMessengerEXT"));
        require(create(instance_, &messenger, nullptr, &messenger_), "vkCreateDebugUtilsMessengerEXT");
    }
}

void Device::choose_physical_device() {
    const char* setting = std::getenv("STILLFRAME_DEVICE");
    const std::string wanted = setting != nullptr ? setting : "";
    for (VkPhysicalDevice candidate : enumerate<VkPhysicalDevice>(vkEnumeratePhysicalDevices, instance_)) {
        VkPhysicalDeviceProperties properties{};
        vkGetPhysicalDeviceProperties(candidate, &properties);
        const auto family = graphics_family(candidate, surface_);
        if (family && properties.apiVersion >= VK_API_VERSION_1_2 &&
            std::string_view(properties.deviceName).contains(wanted) &&
            (physical_ == VK_NULL_HANDLE || rank(properties.deviceType) > rank(properties_.deviceType))) {
            physical_ = candidate;
            properties_ = properties;
            queue_.family = *family;
        }
    }
    if (physical_ == VK_NULL_HANDLE) {
        throw std::runtime_error("no Vulkan 1.2 device was found" +
                                 (wanted.empty() ? "" : " whose name contains STILLFRAME_DEVICE, '" + wanted + "'"));
    }
}

void Device::create_device() {
    const float priority = 1;
    const auto transfer = transfer_family(physical_);
    const auto one_queue = [&](std::uint32_t family) {
        return VkDeviceQueueCreateInfo{.sType = VK_STRUCTURE_TYPE_DEVICE_QUEUE_CREATE_INFO,
                                       .queueFamilyIndex = family,
                                       .queueCount = 1,
                                       .pQueuePriorities = &priority};
    };
    const std::array queues{one_queue(queue_.family), one_queue(transfer.value_or(0))};
    const char* swapchain = VK_KHR_SWAPCHAIN_EXTENSION_NAME;
    VkDeviceCreateInfo info{.sType = VK_STRUCTURE_TYPE_DEVICE_CREATE_INFO,
                            .queueCreateInfoCount = transfer ? 2U : 1U,
                            .pQueueCreateInfos = queues.data(),
                            .enabledExtensionCount = surface_ != VK_NULL_HANDLE ? 1U : 0U,
                            .ppEnabledExtensionNames = &swapchain};
    if (options_.adjust_device) {
        options_.adjust_device(physical_, info);
    }
    require(vkCreateDevice(physical_, &info, nullptr, &device_), "vkCreateDevice");
    vkGetDeviceQueue(device_, queue_.family, 0, &queue_.handle);
    if (transfer) {
        transfer_queue_.family = *transfer;
        vkGetDeviceQueue(device_, *transfer, 0, &transfer_queue_.handle);
    }
}

void Device::destroy() {
    if (device_ != VK_NULL_HANDLE) {
        vkDeviceWaitIdle(device_);
        vkDestroyDevice(device_, nullptr);
    }
    if (surface_ != VK_NULL_HANDLE) {
        vkDestroySurfaceKHR(instance_, surface_, nullptr);
    }
    if (messenger_ != VK_NULL_HANDLE) {
        reinterpret_cast<PFN_vkDestroyDebugUtilsMessengerEXT>(
            vkGetInstanceProcAddr(instance_, "vkDestroyDebugUtilsMessengerEXT"))(instance_, messenger_, nullptr);
    }
    vkDestroyInstance(instance_, nullptr);
}

stillframe::vulkan::Host Device::host() const {
    return {.get_instance_proc_addr = vkGetInstanceProcAddr,
            .instance = instance_,
            .physical_device = physical_,
            .device = device_,
            .queue = queue_,
            .transfer_queue = transfer_queue_};
}

std::uint32_t Device::memory_type(std::uint32_t allowed, VkMemoryPropertyFlags required,
                                  VkMemoryPropertyFlags preferred) const {
    VkPhysicalDeviceMemoryProperties memory{};
    vkGetPhysicalDeviceMemoryProperties(physical_, &memory);
    for (const VkMemoryPropertyFlags wanted : {required | preferred, required}) {
        for (std::uint32_t type = 0; type < memory.memoryTypeCount; ++type) {
            if ((allowed >> type & 1U) != 0 && (memory.memoryTypes[type].propertyFlags & wanted) == wanted) {
                return type;
            }
        }
    }
    throw std::runtime_error("the device has no suitable memory type");
}

void Device::wait_idle() const {
    require(vkDeviceWaitIdle(device_), "vkDeviceWaitIdle");
}

} // namespace host
