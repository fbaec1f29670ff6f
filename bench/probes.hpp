// Instruments: clocks, and counters of allocations, Vulkan commands and memory.
#pragma once

#include "common/device.hpp"

#include <chrono>
#include <cstdint>
#include <vector>

namespace bench {

double wall_ms();
/// This thread's CPU time. Where the system counts that in coarse ticks, wall time stands in, which is never less.
double thread_cpu_ms();
bool cpu_clocks_are_fine();

/// This thread's calls of operator new so far.
std::uint64_t allocations();
double resident_mib();

/// Holds a loop to 60 Hz. As under vertical sync, a late frame is not made up for.
class Pacer {
public:
    void wait();

private:
    std::chrono::steady_clock::time_point due_;
};

/// Adds up what the calls made through it cost their thread.
struct Meter {
    double cpu_ms = 0;
    std::uint64_t allocated = 0;

    template <class Function>
    void operator()(Function function) {
        const std::uint64_t allocated_before = allocations();
        const double start = thread_cpu_ms();
        function();
        cpu_ms += thread_cpu_ms() - start;
        allocated += allocations() - allocated_before;
    }
};

struct VulkanCalls {
    std::uint64_t commands = 0;
    std::uint64_t submits = 0;
    /// A command that was looked up but cannot be counted, or null.
    const char* uncounted = nullptr;
};

/// A loader whose commands and submits are counted in `vulkan_calls`. For one thread.
VKAPI_ATTR PFN_vkVoidFunction VKAPI_CALL counting_instance_proc_addr(VkInstance instance, const char* name);
VulkanCalls& vulkan_calls();

/// Timestamp queries on the graphics queue.
class GpuClock {
public:
    GpuClock(const host::Device& device, std::uint32_t capacity);

    /// Forgets the earlier stamps.
    void restart(VkCommandBuffer commands);
    /// Notes when all earlier commands have finished.
    void stamp(VkCommandBuffer commands);
    /// The milliseconds from each stamp to the next. Waits for them.
    std::vector<double> intervals_ms() const;

private:
    const host::Device& device_;
    std::uint32_t capacity_;
    std::uint32_t used_ = 0;
    std::uint64_t valid_bits_ = 0;
    host::Owned<VkQueryPool, vkDestroyQueryPool> pool_;
};

} // namespace bench
