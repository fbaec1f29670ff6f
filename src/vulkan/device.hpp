#pragma once

#include "render/seam.hpp"
#include "vulkan/functions.hpp"

#include <utility>

namespace stillframe::vulkan {

/// Owns one object of the device.
template <class Handle>
class Owned {
public:
    using Destroy = void(VKAPI_PTR*)(VkDevice, Handle, const VkAllocationCallbacks*);

    Owned() = default;
    Owned(const Host& host, Handle handle, Destroy destroy) : host_(&host), handle_(handle), destroy_(destroy) {}
    Owned(Owned&& other) noexcept { *this = std::move(other); }
    Owned& operator=(Owned&& other) noexcept {
        std::swap(host_, other.host_);
        std::swap(handle_, other.handle_);
        std::swap(destroy_, other.destroy_);
        return *this;
    }
    ~Owned() {
        if (handle_ != VK_NULL_HANDLE) {
            destroy_(host_->device, handle_, host_->allocator);
        }
    }

    Handle get() const { return handle_; }
    const Handle* address() const { return &handle_; }

private:
    const Host* host_ = nullptr;
    Handle handle_ = VK_NULL_HANDLE;
    Destroy destroy_ = nullptr;
};

struct Allocation {
    Owned<VkDeviceMemory> memory;
    VkDeviceSize bytes = 0;
    bool coherent = false;
};

/// The host's device: its functions, limits, memory and queues. Constant after `open`, so any thread may use it.
class Device : public Functions {
public:
    Device() = default;
    Device(const Device&) = delete;
    Device& operator=(const Device&) = delete;
    ~Device() = default;

    Status open(const Host& lent);

    template <class Handle, class Info>
    Status create(Owned<Handle>& object, const Info& info,
                  VkResult(VKAPI_PTR* make)(VkDevice, const Info*, const VkAllocationCallbacks*, Handle*),
                  typename Owned<Handle>::Destroy destroy, const char* call) const {
        Handle handle = VK_NULL_HANDLE;
        Status made = status_of(make(host.device, &info, host.allocator, &handle), call);
        if (made) {
            object = {host, handle, destroy};
        }
        return made;
    }

    Status allocate(Allocation& allocation, const VkMemoryRequirements& needs, render::Memory use) const;

    /// Under the host's lock. `commands` may be null, and the fence then marks all that came before in the queue.
    Status submit(VkQueue queue, VkCommandBuffer commands, VkFence fence) const;
    Status wait_idle(VkQueue queue) const;

    Host host;
    VkPhysicalDeviceProperties properties{};
    VkDeviceSize max_allocation = 0;

private:
    Status validate_queues() const;
    template <class Call>
    VkResult with_queue(VkQueue queue, Call call) const;

    VkPhysicalDeviceMemoryProperties memory_{};
};

/// `STILLFRAME_CREATE(device, Fence, fence, info)` calls vkCreateFence, and lets `fence` own the result.
#define STILLFRAME_CREATE(device, Kind, object, info)                                                                  \
    (device).create(object, info, (device).vkCreate##Kind, (device).vkDestroy##Kind, "vkCreate" #Kind)

} // namespace stillframe::vulkan
