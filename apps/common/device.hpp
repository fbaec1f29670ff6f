// The one Vulkan device that the command line, the examples, the tests and the benchmark share.
#pragma once

#include "common/failure.hpp"

#include <stillframe/vulkan.hpp>

#include <vulkan/vulkan.h>

#include <functional>
#include <memory>
#include <string>
#include <vector>

namespace host {

/// Throws if `result` is an error.
void require(VkResult result, const char* call);

struct DeviceOptions {
    /// Turns on the validation layer with its synchronization checks, and receives each warning and error.
    std::function<void(const std::string&)> on_validation{};
    /// Layers to put between the validation layer and the driver.
    std::vector<const char*> layers{};
    std::vector<const char*> instance_extensions{};
    /// For a window: makes its surface, which the Device then owns. The queue can present to it.
    std::function<VkSurfaceKHR(VkInstance)> make_surface{};
    /// Lets a peer library add its features and extensions. What it points to must outlive the constructor.
    std::function<void(VkPhysicalDevice, VkDeviceCreateInfo&)> adjust_device{};
};

/// Picks a discrete GPU, else an integrated one, else a software driver. The environment variable STILLFRAME_DEVICE
/// narrows the choice to devices whose name contains it.
class Device {
public:
    explicit Device(DeviceOptions options = {});
    Device(const Device&) = delete;
    Device& operator=(const Device&) = delete;
    ~Device();

    VkInstance instance() const { return instance_; }
    VkPhysicalDevice physical() const { return physical_; }
    VkDevice handle() const { return device_; }
    VkSurfaceKHR surface() const { return surface_; }
    const VkPhysicalDeviceProperties& properties() const { return properties_; }
    bool is_software() const { return properties_.deviceType == VK_PHYSICAL_DEVICE_TYPE_CPU; }
    stillframe::vulkan::Queue queue() const { return queue_; }
    /// Null if the device has no family for transfers alone.
    stillframe::vulkan::Queue transfer_queue() const { return transfer_queue_; }

    /// What stillframe::vulkan::attach needs, with the transfer queue lent if there is one.
    stillframe::vulkan::Host host() const;

    /// The first of `allowed` memory types that has `required` and `preferred`, or else just `required`.
    std::uint32_t memory_type(std::uint32_t allowed, VkMemoryPropertyFlags required,
                              VkMemoryPropertyFlags preferred = 0) const;

    void wait_idle() const;

private:
    void create_instance();
    void choose_physical_device();
    void create_device();
    void destroy();

    DeviceOptions options_;
    VkInstance instance_ = VK_NULL_HANDLE;
    VkDebugUtilsMessengerEXT messenger_ = VK_NULL_HANDLE;
    VkSurfaceKHR surface_ = VK_NULL_HANDLE;
    VkPhysicalDevice physical_ = VK_NULL_HANDLE;
    VkPhysicalDeviceProperties properties_{};
    VkDevice device_ = VK_NULL_HANDLE;
    stillframe::vulkan::Queue queue_;
    stillframe::vulkan::Queue transfer_queue_;
};

/// Owns one object of a Device.
template <class Handle, void (*destroy)(VkDevice, Handle, const VkAllocationCallbacks*)>
class Owned {
public:
    Owned() = default;
    /// `Owned<VkFence, vkDestroyFence> fence(device, vkCreateFence, {.sType = ...});`
    template <class Info>
    Owned(const Device& device, VkResult (*create)(VkDevice, const Info*, const VkAllocationCallbacks*, Handle*),
          const std::type_identity_t<Info>& info)
        : device_(device.handle()) {
        require(create(device_, &info, nullptr, &handle_), "creating a Vulkan object");
    }
    Owned(const Device& device, Handle adopted) : device_(device.handle()), handle_(adopted) {}
    Owned(Owned&& other) noexcept { swap(other); }
    Owned& operator=(Owned&& other) noexcept {
        Owned(std::move(other)).swap(*this);
        return *this;
    }
    ~Owned() {
        if (handle_ != VK_NULL_HANDLE) {
            destroy(device_, handle_, nullptr);
        }
    }

    operator Handle() const { return handle_; }
    const Handle* address() const { return &handle_; }

private:
    void swap(Owned& other) noexcept {
        std::swap(device_, other.device_);
        std::swap(handle_, other.handle_);
    }

    VkDevice device_ = VK_NULL_HANDLE;
    Handle handle_ = VK_NULL_HANDLE;
};

/// Calls one of Vulkan's count-then-fill functions.
template <class Item, class Function, class... Args>
std::vector<Item> enumerate(Function function, Args... args) {
    std::uint32_t count = 0;
    function(args..., &count, nullptr);
    std::vector<Item> items(count);
    function(args..., &count, items.data());
    items.resize(count);
    return items;
}

} // namespace host
