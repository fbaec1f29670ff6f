#include "probes.hpp"

#include <unistd.h>

#include <algorithm>
#include <cstdlib>
#include <ctime>
#include <fstream>
#include <map>
#include <new>
#include <string_view>
#include <thread>

namespace {

thread_local std::uint64_t allocation_count = 0;

void* counted(void* memory) {
    if (memory == nullptr) {
        throw std::bad_alloc();
    }
    ++allocation_count;
    return memory;
}

} // namespace

// The standard defines the array and nothrow forms in terms of these.
void* operator new(std::size_t size) {
    return counted(std::malloc(std::max<std::size_t>(size, 1)));
}

void* operator new(std::size_t size, std::align_val_t alignment) {
    const auto unit = static_cast<std::size_t>(alignment);
    return counted(std::aligned_alloc(unit, (size / unit + 1) * unit));
}

[[gnu::noinline]] void operator delete(void* memory) noexcept {
    std::free(memory);
}

void operator delete(void* memory, std::size_t /*size*/) noexcept {
    operator delete(memory);
}

void operator delete(void* memory, std::align_val_t /*alignment*/) noexcept {
    operator delete(memory);
}

void operator delete(void* memory, std::size_t /*size*/, std::align_val_t /*alignment*/) noexcept {
    operator delete(memory);
}

namespace bench {
namespace {

double read_ms(clockid_t clock) {
    timespec now{};
    clock_gettime(clock, &now);
    return static_cast<double>(now.tv_sec) * 1e3 + static_cast<double>(now.tv_nsec) * 1e-6;
}

template <auto function, std::uint64_t VulkanCalls::* counter, class Result, class... Args>
PFN_vkVoidFunction counting(Result (* /*signature*/)(Args...)) {
    return reinterpret_cast<PFN_vkVoidFunction>(+[](Args... args) {
        ++(vulkan_calls().*counter);
        return function(args...);
    });
}

VKAPI_ATTR PFN_vkVoidFunction VKAPI_CALL counting_device_proc_addr(VkDevice device, const char* name);

PFN_vkVoidFunction intercept(const char* name, PFN_vkVoidFunction real) {
#define COMMAND(function) {#function, counting<function, &VulkanCalls::commands>(function)}
    static const std::map<std::string_view, PFN_vkVoidFunction> wrappers{
        {"vkGetDeviceProcAddr", reinterpret_cast<PFN_vkVoidFunction>(counting_device_proc_addr)},
        {"vkQueueSubmit", counting<vkQueueSubmit, &VulkanCalls::submits>(vkQueueSubmit)},
        COMMAND(vkCmdBeginRenderPass),
        COMMAND(vkCmdBindDescriptorSets),
        COMMAND(vkCmdBindPipeline),
        COMMAND(vkCmdBlitImage),
        COMMAND(vkCmdClearAttachments),
        COMMAND(vkCmdClearColorImage),
        COMMAND(vkCmdCopyBuffer),
        COMMAND(vkCmdCopyBufferToImage),
        COMMAND(vkCmdCopyImage),
        COMMAND(vkCmdCopyImageToBuffer),
        COMMAND(vkCmdDispatch),
        COMMAND(vkCmdDraw),
        COMMAND(vkCmdEndRenderPass),
        COMMAND(vkCmdFillBuffer),
        COMMAND(vkCmdPipelineBarrier),
        COMMAND(vkCmdPushConstants),
        COMMAND(vkCmdResolveImage),
        COMMAND(vkCmdSetEvent),
        COMMAND(vkCmdSetScissor),
        COMMAND(vkCmdSetViewport),
        COMMAND(vkCmdUpdateBuffer)};
#undef COMMAND
    const std::string_view wanted = name;
    if (const auto found = wrappers.find(wanted); found != wrappers.end()) {
        return found->second;
    }
    if (wanted.starts_with("vkCmd") || wanted.starts_with("vkQueueSubmit")) {
        vulkan_calls().uncounted = name;
    }
    return real;
}

PFN_vkVoidFunction counting_device_proc_addr(VkDevice device, const char* name) {
    return intercept(name, vkGetDeviceProcAddr(device, name));
}

} // namespace

double wall_ms() {
    return read_ms(CLOCK_MONOTONIC);
}

bool cpu_clocks_are_fine() {
    static const bool fine = [] {
        const double start = read_ms(CLOCK_THREAD_CPUTIME_ID);
        double now = start;
        while (now == start) {
            now = read_ms(CLOCK_THREAD_CPUTIME_ID);
        }
        return now - start < 0.5;
    }();
    return fine;
}

double thread_cpu_ms() {
    return read_ms(cpu_clocks_are_fine() ? CLOCK_THREAD_CPUTIME_ID : CLOCK_MONOTONIC);
}

std::uint64_t allocations() {
    return allocation_count;
}

double resident_mib() {
    double total_pages = 0;
    double resident_pages = 0;
    if (!(std::ifstream("/proc/self/statm") >> total_pages >> resident_pages)) {
        throw std::runtime_error("cannot read /proc/self/statm");
    }
    return resident_pages * static_cast<double>(sysconf(_SC_PAGESIZE)) / (1 << 20);
}

void Pacer::wait() {
    due_ = std::max(due_ + std::chrono::microseconds(16667), std::chrono::steady_clock::now());
    std::this_thread::sleep_until(due_);
}

VulkanCalls& vulkan_calls() {
    static VulkanCalls calls;
    return calls;
}

PFN_vkVoidFunction counting_instance_proc_addr(VkInstance instance, const char* name) {
    return intercept(name, vkGetInstanceProcAddr(instance, name));
}

GpuClock::GpuClock(const host::Device& device, std::uint32_t capacity)
    : device_(device), capacity_(capacity), pool_(device, vkCreateQueryPool,
                                                  {.sType = VK_STRUCTURE_TYPE_QUERY_POOL_CREATE_INFO,
                                                   .queryType = VK_QUERY_TYPE_TIMESTAMP,
                                                   .queryCount = capacity}) {
    const auto families =
        host::enumerate<VkQueueFamilyProperties>(vkGetPhysicalDeviceQueueFamilyProperties, device.physical());
    const std::uint32_t bits = families[device.queue().family].timestampValidBits;
    if (bits == 0) {
        throw std::runtime_error("the graphics queue has no timestamps");
    }
    valid_bits_ = UINT64_MAX >> (64 - bits);
}

void GpuClock::restart(VkCommandBuffer commands) {
    vkCmdResetQueryPool(commands, pool_, 0, capacity_);
    used_ = 0;
}

void GpuClock::stamp(VkCommandBuffer commands) {
    vkCmdWriteTimestamp(commands, VK_PIPELINE_STAGE_BOTTOM_OF_PIPE_BIT, pool_, used_++);
}

std::vector<double> GpuClock::intervals_ms() const {
    std::vector<std::uint64_t> ticks(used_);
    host::require(vkGetQueryPoolResults(device_.handle(), pool_, 0, used_, used_ * sizeof(ticks[0]), ticks.data(),
                                        sizeof(ticks[0]), VK_QUERY_RESULT_64_BIT | VK_QUERY_RESULT_WAIT_BIT),
                  "vkGetQueryPoolResults");
    std::vector<double> intervals;
    for (std::size_t i = 1; i < ticks.size(); ++i) {
        intervals.push_back(static_cast<double>((ticks[i] - ticks[i - 1]) & valid_bits_) *
                            device_.properties().limits.timestampPeriod * 1e-6);
    }
    return intervals;
}

} // namespace bench
