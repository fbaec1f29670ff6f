#include "vulkan/fence.hpp"

namespace stillframe::vulkan {

Fence::~Fence() {
    if (pending_) {
        device_.vkWaitForFences(device_.host.device, 1, fence_.address(), VK_TRUE, UINT64_MAX);
    }
}

Status Fence::create() {
    const VkFenceCreateInfo info{.sType = VK_STRUCTURE_TYPE_FENCE_CREATE_INFO};
    return STILLFRAME_CREATE(device_, Fence, fence_, info);
}

Status Fence::submit(VkQueue queue, VkCommandBuffer commands) {
    Status status = status_of(device_.vkResetFences(device_.host.device, 1, fence_.address()), "vkResetFences");
    status = status ? device_.submit(queue, commands, fence_.get()) : status;
    pending_ = status.ok();
    return status;
}

Result<bool> Fence::test() {
    const VkResult result = device_.vkGetFenceStatus(device_.host.device, fence_.get());
    if (result < VK_SUCCESS) {
        return status_of(result, "vkGetFenceStatus").error();
    }
    pending_ = result != VK_SUCCESS;
    return !pending_;
}

} // namespace stillframe::vulkan
