#include "common/frames.hpp"

namespace host {

Frames::Frames(const Device& device, std::uint32_t in_flight) : device_(device), slots_(in_flight) {
    for (Slot& slot : slots_) {
        slot.pool = {device,
                     vkCreateCommandPool,
                     {.sType = VK_STRUCTURE_TYPE_COMMAND_POOL_CREATE_INFO, .queueFamilyIndex = device.queue().family}};
        slot.finished = {device,
                         vkCreateFence,
                         {.sType = VK_STRUCTURE_TYPE_FENCE_CREATE_INFO, .flags = VK_FENCE_CREATE_SIGNALED_BIT}};
        const VkCommandBufferAllocateInfo info{
            .sType = VK_STRUCTURE_TYPE_COMMAND_BUFFER_ALLOCATE_INFO, .commandPool = slot.pool, .commandBufferCount = 1};
        require(vkAllocateCommandBuffers(device.handle(), &info, &slot.commands), "vkAllocateCommandBuffers");
    }
}

Frames::~Frames() {
    vkQueueWaitIdle(device_.queue().handle);
}

VkCommandBuffer Frames::begin() {
    slot_ = (slot_ + 1) % slots_.size();
    const Slot& slot = slots_[slot_];
    require(vkWaitForFences(device_.handle(), 1, slot.finished.address(), VK_TRUE, UINT64_MAX), "vkWaitForFences");
    require(vkResetCommandPool(device_.handle(), slot.pool, 0), "vkResetCommandPool");
    const VkCommandBufferBeginInfo info{.sType = VK_STRUCTURE_TYPE_COMMAND_BUFFER_BEGIN_INFO,
                                        .flags = VK_COMMAND_BUFFER_USAGE_ONE_TIME_SUBMIT_BIT};
    require(vkBeginCommandBuffer(slot.commands, &info), "vkBeginCommandBuffer");
    return slot.commands;
}

void Frames::submit(VkSemaphore wait, VkSemaphore signal) {
    const Slot& slot = slots_[slot_];
    require(vkEndCommandBuffer(slot.commands), "vkEndCommandBuffer");
    require(vkResetFences(device_.handle(), 1, slot.finished.address()), "vkResetFences");
    const VkPipelineStageFlags stage = VK_PIPELINE_STAGE_ALL_COMMANDS_BIT;
    const VkSubmitInfo info{.sType = VK_STRUCTURE_TYPE_SUBMIT_INFO,
                            .waitSemaphoreCount = wait != VK_NULL_HANDLE ? 1U : 0U,
                            .pWaitSemaphores = &wait,
                            .pWaitDstStageMask = &stage,
                            .commandBufferCount = 1,
                            .pCommandBuffers = &slot.commands,
                            .signalSemaphoreCount = signal != VK_NULL_HANDLE ? 1U : 0U,
                            .pSignalSemaphores = &signal};
    require(vkQueueSubmit(device_.queue().handle, 1, &info, slot.finished), "vkQueueSubmit");
}

void Frames::wait() const {
    for (const Slot& slot : slots_) {
        require(vkWaitForFences(device_.handle(), 1, slot.finished.address(), VK_TRUE, UINT64_MAX), "vkWaitForFences");
    }
}

void Frames::run(const std::function<void(VkCommandBuffer)>& record) {
    record(begin());
    submit();
    wait();
}

} // namespace host
