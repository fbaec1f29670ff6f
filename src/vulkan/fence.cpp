#include "vulkan/fence.hpp"

#include "base/hot_code.hpp"

namespace stillframe::vulkan {
namespace {

constexpr std::uint32_t most_failures_in_a_row = 1000;

} // namespace

Fence::~Fence() {
    if (pending_) {
        device_.vkWaitForFences(device_.host.device, 1, fence_.address(), VK_TRUE, UINT64_MAX);
    }
}

Status Fence::create() {
    const VkFenceCreateInfo info{.sType = VK_STRUCTURE_TYPE_FENCE_CREATE_INFO};
    return STILLFRAME_CREATE(device_, Fence, fence_, info);
}

STILLFRAME_EACH_FRAME Status Fence::submit(VkQueue queue, VkCommandBuffer commands) {
    Status status = status_of(device_.vkResetFences(device_.host.device, 1, fence_.address()), "vkResetFences");
    status = status ? device_.submit(queue, commands, fence_.get()) : status;
    pending_ = status.ok();
    return status;
}

STILLFRAME_EACH_FRAME Result<bool> Fence::test() {
    const VkResult result = device_.vkGetFenceStatus(device_.host.device, fence_.get());
    failures_in_a_row_ = result < VK_SUCCESS ? failures_in_a_row_ + 1 : 0;
    // Memory may be short for a moment. But with no way to tell when work has finished, waiting for it would never end.
    if (failures_in_a_row_ > most_failures_in_a_row) {
        return Error::fixed(ErrorCode::device_lost, "vkGetFenceStatus keeps failing");
    }
    if (result < VK_SUCCESS) {
        return status_of(result, "vkGetFenceStatus").error();
    }
    pending_ = result != VK_SUCCESS;
    return !pending_;
}

} // namespace stillframe::vulkan
