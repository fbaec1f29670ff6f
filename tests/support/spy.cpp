#include "support/spy.hpp"

#include <fnmatch.h>

#include <array>
#include <atomic>
#include <span>
#include <stdexcept>
#include <string>
#include <string_view>
#include <type_traits>

namespace test {
namespace {

std::atomic<Spy*> newest_spy;

// NOLINTBEGIN(readability-identifier-naming): Vulkan's names
enum class Function : std::uint8_t {
#define VULKAN_FUNCTION(name) name,
#include "vulkan_functions.inc"
#undef VULKAN_FUNCTION
};
// NOLINTEND(readability-identifier-naming)

constexpr std::array names{
#define VULKAN_FUNCTION(name) #name,
#include "vulkan_functions.inc"
#undef VULKAN_FUNCTION
};

std::vector<bool> matching(const char* pattern) {
    std::vector<bool> matches;
    matches.reserve(names.size());
    for (const char* name : names) {
        matches.push_back(fnmatch(pattern, name, 0) == 0);
    }
    if (matches == std::vector<bool>(names.size())) {
        throw std::invalid_argument(std::string("no Vulkan 1.2 function matches ") + pattern);
    }
    return matches;
}

template <auto function>
struct Tag {};

template <auto function>
void note(Tag<function> /*tag*/, Spy::Log& /*log*/, auto... /*arguments*/) {}

void note(Tag<vkCmdCopyBuffer> /*tag*/, Spy::Log& log, VkCommandBuffer /*commands*/, VkBuffer /*from*/, VkBuffer /*to*/,
          std::uint32_t count, const VkBufferCopy* regions) {
    for (const VkBufferCopy& region : std::span(regions, count)) {
        log.buffer_copies.push_back(region.size);
    }
}

void note(Tag<vkCmdCopyImageToBuffer> /*tag*/, Spy::Log& log, VkCommandBuffer /*commands*/, VkImage /*from*/,
          VkImageLayout /*layout*/, VkBuffer /*to*/, std::uint32_t count, const VkBufferImageCopy* regions) {
    for (const VkBufferImageCopy& region : std::span(regions, count)) {
        log.image_copies.push_back(region.imageExtent);
    }
}

void note(Tag<vkAllocateMemory> /*tag*/, Spy::Log& log, VkDevice /*device*/, const VkMemoryAllocateInfo* info,
          const VkAllocationCallbacks* /*allocator*/, VkDeviceMemory* /*memory*/) {
    log.allocations.emplace_back(*info).pNext = nullptr;
}

void note(Tag<vkInvalidateMappedMemoryRanges> /*tag*/, Spy::Log& log, VkDevice /*device*/, std::uint32_t count,
          const VkMappedMemoryRange* ranges) {
    log.invalidated.insert(log.invalidated.end(), ranges, ranges + count);
}

void note(Tag<vkQueueSubmit> /*tag*/, Spy::Log& log, VkQueue queue, std::uint32_t count, const VkSubmitInfo* batches,
          VkFence /*fence*/) {
    Spy::Submit& submit = log.submits.emplace_back(Spy::Submit{.queue = queue});
    for (const VkSubmitInfo& batch : std::span(batches, count)) {
        submit.command_buffers += batch.commandBufferCount;
    }
}

} // namespace

template <auto function, std::size_t index, class Signature>
struct Hook;

template <auto function, std::size_t index, class Result, class... Arguments>
struct Hook<function, index, Result(Arguments...)> {
    static VKAPI_ATTR Result VKAPI_CALL call(Arguments... arguments) {
        if (Spy* spy = newest_spy) {
            const std::scoped_lock lock(spy->mutex_);
            ++spy->calls_[index];
            if constexpr (std::is_same_v<Result, VkResult>) {
                if (const VkResult planned = spy->planned_result(index); planned != VK_SUCCESS) {
                    return planned;
                }
            }
            note(Tag<function>{}, spy->log_, arguments...);
        }
        return function(arguments...);
    }
};

namespace {

PFN_vkVoidFunction watched(PFN_vkVoidFunction real, std::string_view name);

VKAPI_ATTR PFN_vkVoidFunction VKAPI_CALL get_device_proc_addr(VkDevice device, const char* name) {
    return watched(vkGetDeviceProcAddr(device, name), name);
}

PFN_vkVoidFunction watched(PFN_vkVoidFunction real, std::string_view name) {
    static const std::array hooks{
#define VULKAN_FUNCTION(name)                                                                                          \
    reinterpret_cast<PFN_vkVoidFunction>(Hook<name, static_cast<std::size_t>(Function::name), decltype(name)>::call),
#include "vulkan_functions.inc"
#undef VULKAN_FUNCTION
    };
    if (real == nullptr) {
        return nullptr;
    }
    if (name == "vkGetInstanceProcAddr") {
        return reinterpret_cast<PFN_vkVoidFunction>(Spy::get_instance_proc_addr);
    }
    if (name == "vkGetDeviceProcAddr") {
        return reinterpret_cast<PFN_vkVoidFunction>(get_device_proc_addr);
    }
    for (std::size_t i = 0; i < names.size(); ++i) {
        if (name == names[i]) {
            return hooks[i];
        }
    }
    return real;
}

} // namespace

Spy::Spy() : previous_(newest_spy), calls_(names.size()) {
    // Room in advance, so that watching adds no allocations to a test that counts them.
    constexpr std::size_t room = 4096;
    log_.buffer_copies.reserve(room);
    log_.image_copies.reserve(room);
    log_.allocations.reserve(room);
    log_.invalidated.reserve(room);
    log_.submits.reserve(room);
    newest_spy = this;
}

Spy::~Spy() {
    newest_spy = previous_;
}

PFN_vkVoidFunction Spy::get_instance_proc_addr(VkInstance instance, const char* name) {
    return watched(vkGetInstanceProcAddr(instance, name), name);
}

std::uint64_t Spy::calls(const char* functions) const {
    const auto matches = matching(functions);
    const std::scoped_lock lock(mutex_);
    std::uint64_t total = 0;
    for (std::size_t i = 0; i < calls_.size(); ++i) {
        total += matches[i] ? calls_[i] : 0;
    }
    return total;
}

Spy::Log Spy::log() const {
    const std::scoped_lock lock(mutex_);
    return log_;
}

void Spy::forget() {
    const std::scoped_lock lock(mutex_);
    calls_.assign(calls_.size(), 0);
    failures_ = 0;
    // Copying keeps the vectors' room, where moving would not.
    const Log empty;
    log_ = empty;
}

void Spy::fail(const char* functions, VkResult result, std::uint64_t nth, std::uint64_t times) {
    const std::scoped_lock lock(mutex_);
    faults_.push_back({matching(functions), result, nth - 1, times});
}

void Spy::stop_failing() {
    const std::scoped_lock lock(mutex_);
    faults_.clear();
}

std::uint64_t Spy::failures() const {
    const std::scoped_lock lock(mutex_);
    return failures_;
}

VkResult Spy::planned_result(std::size_t function) {
    for (Fault& fault : faults_) {
        if (!fault.functions[function] || fault.calls_to_fail == 0) {
            continue;
        }
        if (fault.calls_to_spare > 0) {
            --fault.calls_to_spare;
            continue;
        }
        --fault.calls_to_fail;
        ++failures_;
        return fault.result;
    }
    return VK_SUCCESS;
}

} // namespace test
