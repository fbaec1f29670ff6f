#include "vulkan/download.hpp"

#include "base/hot_code.hpp"
#include "vulkan/storage.hpp"

namespace stillframe::vulkan {

Status Download::create() {
    const Host& host = device_.host;
    const Queue& queue = host.transfer_queue.handle != VK_NULL_HANDLE ? host.transfer_queue : host.queue;
    const VkCommandPoolCreateInfo pool{.sType = VK_STRUCTURE_TYPE_COMMAND_POOL_CREATE_INFO,
                                       .flags = VK_COMMAND_POOL_CREATE_TRANSIENT_BIT,
                                       .queueFamilyIndex = queue.family};
    Status status = STILLFRAME_CREATE(device_, CommandPool, pool_, pool);
    const VkCommandBufferAllocateInfo commands{
        .sType = VK_STRUCTURE_TYPE_COMMAND_BUFFER_ALLOCATE_INFO, .commandPool = pool_.get(), .commandBufferCount = 1};
    status = status ? status_of(device_.vkAllocateCommandBuffers(host.device, &commands, &commands_),
                                "vkAllocateCommandBuffers")
                    : status;
    return status ? fence_.create() : status;
}

STILLFRAME_EACH_FRAME Status Download::add(render::Buffer& source, render::Range range, render::Buffer& destination,
                                           std::uint64_t offset) {
    if (!begun_) {
        const VkCommandBufferBeginInfo info{.sType = VK_STRUCTURE_TYPE_COMMAND_BUFFER_BEGIN_INFO,
                                            .flags = VK_COMMAND_BUFFER_USAGE_ONE_TIME_SUBMIT_BIT};
        Status status =
            status_of(device_.vkResetCommandPool(device_.host.device, pool_.get(), 0), "vkResetCommandPool");
        status = status ? status_of(device_.vkBeginCommandBuffer(commands_, &info), "vkBeginCommandBuffer") : status;
        if (!status) {
            return status;
        }
        begun_ = true;
    }
    const VkBufferCopy region{range.offset, offset, range.bytes};
    device_.vkCmdCopyBuffer(commands_, static_cast<Buffer&>(source).handle(),
                            static_cast<Buffer&>(destination).handle(), 1, &region);
    return {};
}

STILLFRAME_EACH_FRAME Status Download::submit(void* queue) {
    const VkMemoryBarrier to_host{.sType = VK_STRUCTURE_TYPE_MEMORY_BARRIER,
                                  .srcAccessMask = VK_ACCESS_TRANSFER_WRITE_BIT,
                                  .dstAccessMask = VK_ACCESS_HOST_READ_BIT};
    device_.vkCmdPipelineBarrier(commands_, VK_PIPELINE_STAGE_TRANSFER_BIT, VK_PIPELINE_STAGE_HOST_BIT, 0, 1, &to_host,
                                 0, nullptr, 0, nullptr);
    const Host& host = device_.host;
    VkQueue chosen = host.transfer_queue.handle;
    if (chosen == VK_NULL_HANDLE) {
        chosen = queue != nullptr ? static_cast<VkQueue>(queue) : host.queue.handle;
    }
    Status status = status_of(device_.vkEndCommandBuffer(commands_), "vkEndCommandBuffer");
    return status ? fence_.submit(chosen, commands_) : status;
}

} // namespace stillframe::vulkan
