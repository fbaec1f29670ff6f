// A Vulkan loader that watches the library's calls, and makes chosen ones fail.
#pragma once

#include <vulkan/vulkan_core.h>

#include <cstdint>
#include <limits>
#include <mutex>
#include <vector>

namespace test {

/// Sees all of core Vulkan 1.2, but only the calls that come through `get_instance_proc_addr`, so none of the test's
/// own. Function pointers carry no context, so the newest Spy hears them all. All calls suit any thread.
///
/// `functions` is a shell pattern: "vkCmd*", "vkCreate*Pipelines", "*". One that matches no function throws.
class Spy {
public:
    struct Submit {
        VkQueue queue = VK_NULL_HANDLE;
        std::uint32_t command_buffers = 0;
    };

    /// What was passed to the driver, in order.
    struct Log {
        std::vector<VkDeviceSize> buffer_copies; ///< The bytes of each region of vkCmdCopyBuffer.
        std::vector<VkExtent3D> image_copies;    ///< The texels of each region of vkCmdCopyImageToBuffer.
        std::vector<VkMemoryAllocateInfo> allocations;
        std::vector<VkMappedMemoryRange> invalidated;
        std::vector<Submit> submits;
    };

    static constexpr std::uint64_t forever = std::numeric_limits<std::uint64_t>::max();

    Spy();
    Spy(const Spy&) = delete;
    Spy& operator=(const Spy&) = delete;
    ~Spy();

    static VKAPI_ATTR PFN_vkVoidFunction VKAPI_CALL get_instance_proc_addr(VkInstance instance, const char* name);

    std::uint64_t calls(const char* functions) const;
    /// Calls that can block: for a fence, a semaphore, a queue or the device.
    std::uint64_t waits() const { return calls("vkWaitFor*") + calls("vkWaitSemaphores") + calls("*WaitIdle"); }
    Log log() const;
    /// Zeroes the counts and empties the log.
    void forget();

    /// From the `nth` next call of `functions` that return a VkResult, `times` such calls return `result` without
    /// reaching the driver. VK_NOT_READY from vkGetFenceStatus makes the GPU look slow.
    void fail(const char* functions, VkResult result, std::uint64_t nth = 1, std::uint64_t times = 1);
    void stop_failing();
    /// How many calls were made to fail since `forget`.
    std::uint64_t failures() const;

private:
    template <auto function, std::size_t index, class Signature>
    friend struct Hook;

    struct Fault {
        std::vector<bool> functions;
        VkResult result = VK_SUCCESS;
        std::uint64_t calls_to_spare = 0;
        std::uint64_t calls_to_fail = 0;
    };

    VkResult planned_result(std::size_t function);

    Spy* previous_;
    mutable std::mutex mutex_;
    std::vector<std::uint64_t> calls_;
    std::vector<Fault> faults_;
    std::uint64_t failures_ = 0;
    Log log_;
};

} // namespace test
