#pragma once

#include "vulkan/device.hpp"

namespace stillframe::vulkan {

/// Tells when one submit of ours, and all before it in its queue, has finished.
/// Declare it last in its owner, so that it is destroyed before what the submit uses.
class Fence {
public:
    explicit Fence(const Device& device) : device_(device) {}
    Fence(const Fence&) = delete;
    Fence& operator=(const Fence&) = delete;
    /// Waits, which only a lost device makes necessary, and which ends on one.
    ~Fence();

    Status create();
    Status submit(VkQueue queue, VkCommandBuffer commands);
    Result<bool> test();

private:
    const Device& device_;
    Owned<VkFence> fence_;
    bool pending_ = false;
    std::uint32_t failures_in_a_row_ = 0;
};

} // namespace stillframe::vulkan
