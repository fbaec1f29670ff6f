#pragma once

#include "common/device.hpp"

#include <functional>
#include <vector>

namespace host {

/// A ring of command buffers for the graphics queue, as any frame loop has.
class Frames {
public:
    explicit Frames(const Device& device, std::uint32_t in_flight = 2);
    Frames(const Frames&) = delete;
    Frames& operator=(const Frames&) = delete;
    ~Frames();

    /// Waits for the frame that last used the next slot, and begins its command buffer.
    VkCommandBuffer begin();
    /// Ends and submits the command buffer. It need not be called: the next `begin` then throws the commands away.
    void submit(VkSemaphore wait = VK_NULL_HANDLE, VkSemaphore signal = VK_NULL_HANDLE);
    /// Waits for all submitted frames.
    void wait() const;

    /// Records, submits and waits.
    void run(const std::function<void(VkCommandBuffer)>& record);

    /// The slot of the frame being recorded, for resources that are kept per frame in flight.
    std::size_t slot() const { return slot_; }

private:
    struct Slot {
        Owned<VkCommandPool, vkDestroyCommandPool> pool;
        Owned<VkFence, vkDestroyFence> finished;
        VkCommandBuffer commands = VK_NULL_HANDLE;
    };

    const Device& device_;
    std::vector<Slot> slots_;
    std::size_t slot_ = 0;
};

} // namespace host
