// Each check that the other tests rely on is shown a planted fault, and must report it.
#include "support/rig.hpp"

#include <gmock/gmock.h>
#include <gtest/gtest-spi.h>

#include <algorithm>
#include <thread>

namespace {

using Memory = host::Buffer::Memory;
using stillframe::vulkan::Queue;
using testing::Contains;
using testing::Each;
using testing::HasSubstr;

/// The test failures that `action` causes, which are then forgiven.
std::vector<std::string> failures_of(const std::function<void()>& action) {
    testing::TestPartResultArray results;
    {
        const testing::ScopedFakeTestPartResultReporter reporter(
            testing::ScopedFakeTestPartResultReporter::INTERCEPT_ALL_THREADS, &results);
        action();
    }
    std::vector<std::string> messages(results.size());
    for (int i = 0; i < results.size(); ++i) {
        messages[i] = results.GetTestPartResult(i).message();
    }
    return messages;
}

struct Sync {
    VkSemaphore wait = VK_NULL_HANDLE;
    VkSemaphore signal = VK_NULL_HANDLE;
    VkFence fence = VK_NULL_HANDLE;
};

/// Submits to one queue, with no synchronization but what it is given.
class Lane {
public:
    Lane(const host::Device& device, Queue queue)
        : device_(device.handle()), queue_(queue.handle),
          pool_(device, vkCreateCommandPool,
                {.sType = VK_STRUCTURE_TYPE_COMMAND_POOL_CREATE_INFO, .queueFamilyIndex = queue.family}) {}
    Lane(const Lane&) = delete;
    Lane& operator=(const Lane&) = delete;
    ~Lane() { vkQueueWaitIdle(queue_); }

    /// With no `record`, the batch has no command buffer.
    void submit(const std::function<void(VkCommandBuffer)>& record, Sync sync = {}) {
        VkCommandBuffer commands = VK_NULL_HANDLE;
        if (record) {
            const VkCommandBufferAllocateInfo one{
                .sType = VK_STRUCTURE_TYPE_COMMAND_BUFFER_ALLOCATE_INFO, .commandPool = pool_, .commandBufferCount = 1};
            vkAllocateCommandBuffers(device_, &one, &commands);
            const VkCommandBufferBeginInfo begin{.sType = VK_STRUCTURE_TYPE_COMMAND_BUFFER_BEGIN_INFO};
            vkBeginCommandBuffer(commands, &begin);
            record(commands);
            vkEndCommandBuffer(commands);
        }
        const VkPipelineStageFlags stage = VK_PIPELINE_STAGE_TRANSFER_BIT;
        const VkSubmitInfo batch{.sType = VK_STRUCTURE_TYPE_SUBMIT_INFO,
                                 .waitSemaphoreCount = sync.wait != VK_NULL_HANDLE ? 1U : 0U,
                                 .pWaitSemaphores = &sync.wait,
                                 .pWaitDstStageMask = &stage,
                                 .commandBufferCount = record ? 1U : 0U,
                                 .pCommandBuffers = &commands,
                                 .signalSemaphoreCount = sync.signal != VK_NULL_HANDLE ? 1U : 0U,
                                 .pSignalSemaphores = &sync.signal};
        vkQueueSubmit(queue_, 1, &batch, sync.fence);
    }

    void submit_no_batch(VkFence fence) { vkQueueSubmit(queue_, 0, nullptr, fence); }

private:
    VkDevice device_;
    VkQueue queue_;
    host::Owned<VkCommandPool, vkDestroyCommandPool> pool_;
};

class Validation : public test::GpuTest {
protected:
    static constexpr VkDeviceSize size = 1024;
    static constexpr VkBufferUsageFlags usage = VK_BUFFER_USAGE_TRANSFER_SRC_BIT | VK_BUFFER_USAGE_TRANSFER_DST_BIT;

    Validation() : GpuTest(test::setups::non_coherent) {}

    void poll(VkFence awaited) {
        while (vkGetFenceStatus(device.handle(), awaited) == VK_NOT_READY) {
            std::this_thread::yield();
        }
        vkResetFences(device.handle(), 1, &awaited);
    }

    host::Owned<VkDeviceMemory, vkFreeMemory> cached_memory() const {
        return {device,
                vkAllocateMemory,
                {.sType = VK_STRUCTURE_TYPE_MEMORY_ALLOCATE_INFO,
                 .allocationSize = size,
                 .memoryTypeIndex = device.memory_type(~0U, VK_MEMORY_PROPERTY_HOST_CACHED_BIT)}};
    }

    std::span<std::byte> map(VkDeviceMemory memory) const {
        void* mapped = nullptr;
        host::require(vkMapMemory(device.handle(), memory, 0, size, 0, &mapped), "vkMapMemory");
        return {static_cast<std::byte*>(mapped), size};
    }

    host::Buffer snapshot{device, size, usage, Memory::device};
    host::Buffer result{device, size, usage, Memory::readback};
    host::Owned<VkSemaphore, vkDestroySemaphore> semaphore{
        device, vkCreateSemaphore, {.sType = VK_STRUCTURE_TYPE_SEMAPHORE_CREATE_INFO}};
    host::Owned<VkFence, vkDestroyFence> fence{device, vkCreateFence, {.sType = VK_STRUCTURE_TYPE_FENCE_CREATE_INFO}};
    host::Owned<VkFence, vkDestroyFence> written{device, vkCreateFence, {.sType = VK_STRUCTURE_TYPE_FENCE_CREATE_INFO}};
    Lane graphics{device, device.queue()};
    Lane transfer{device, device.transfer_queue()};

    std::function<void(VkCommandBuffer)> write = [this](VkCommandBuffer commands) {
        vkCmdFillBuffer(commands, snapshot.handle(), 0, size, 0x07070707);
    };
    std::function<void(VkCommandBuffer)> read = [this](VkCommandBuffer commands) {
        const VkBufferCopy all{.size = size};
        vkCmdCopyBuffer(commands, snapshot.handle(), result.handle(), 1, &all);
    };
};

TEST_F(Validation, SeesAHazardInsideOneCommandBuffer) {
    const auto both = [&](VkCommandBuffer commands) {
        write(commands);
        read(commands);
    };
    EXPECT_THAT(failures_of([&] { graphics.submit(both); }), Contains(HasSubstr("SYNC-HAZARD-READ-AFTER-WRITE")));
}

TEST_F(Validation, SeesAHazardBetweenTwoSubmits) {
    graphics.submit(write);
    EXPECT_THAT(failures_of([&] { graphics.submit(read); }), Contains(HasSubstr("SYNC-HAZARD-READ-AFTER-WRITE")));
}

TEST_F(Validation, SeesAHazardAcrossAnEmptySubmit) {
    graphics.submit(write);
    graphics.submit({}, {.fence = fence});
    EXPECT_THAT(failures_of([&] { graphics.submit(read); }), Contains(HasSubstr("SYNC-HAZARD-READ-AFTER-WRITE")));
}

TEST_F(Validation, SeesAHazardBetweenTheQueues) {
    graphics.submit(write);
    EXPECT_THAT(failures_of([&] { transfer.submit(read); }), Contains(HasSubstr("SYNC-HAZARD-READ-RACING-WRITE")));
}

TEST_F(Validation, SeesAnOverwriteDuringATransfer) {
    graphics.submit(write, {.fence = written});
    poll(written);
    transfer.submit(read);
    EXPECT_THAT(failures_of([&] { graphics.submit(write); }), Contains(HasSubstr("SYNC-HAZARD-WRITE-RACING-READ")));
}

// The layer of Debian 12 copies all unfinished accesses across a semaphore, and takes the copies for races until it has
// seen a fence of the signalling queue. So these two wait for that fence too.
TEST_F(Validation, AcceptsASemaphoreBetweenTheQueues) {
    for (int round = 0; round < 3; ++round) {
        graphics.submit(write, {.signal = semaphore, .fence = written});
        transfer.submit(read, {.wait = semaphore, .fence = fence});
        poll(written);
        poll(fence);
    }
    result.invalidate();
    EXPECT_THAT(result.bytes(), Each(std::byte{7}));
}

TEST_F(Validation, AcceptsASemaphoreFromAnEmptySubmit) {
    for (int round = 0; round < 3; ++round) {
        graphics.submit(write);
        graphics.submit({}, {.signal = semaphore, .fence = written});
        transfer.submit(read, {.wait = semaphore, .fence = fence});
        poll(written);
        poll(fence);
    }
    result.invalidate();
    EXPECT_THAT(result.bytes(), Each(std::byte{7}));
}

TEST_F(Validation, AcceptsAFenceFromAnEmptySubmit) {
    graphics.submit(write);
    graphics.submit({}, {.fence = fence});
    poll(fence);
    transfer.submit(read, {.fence = fence});
    poll(fence);
    graphics.submit(write);
}

TEST_F(Validation, AcceptsAFenceFromNoBatch) {
    graphics.submit(write);
    graphics.submit_no_batch(fence);
    poll(fence);
    transfer.submit(read, {.fence = fence});
    poll(fence);
    graphics.submit(write);
}

TEST_F(Validation, SeesAGraphicsCommandOnTheTransferQueue) {
    const auto set_line_width = [](VkCommandBuffer commands) { vkCmdSetLineWidth(commands, 1); };
    EXPECT_THAT(failures_of([&] { transfer.submit(set_line_width); }), Contains(HasSubstr("commandBuffer-cmdpool")));
}

TEST_F(Validation, SeesAShaderStageOnTheTransferQueue) {
    const auto barrier = [](VkCommandBuffer commands) {
        vkCmdPipelineBarrier(commands, VK_PIPELINE_STAGE_COMPUTE_SHADER_BIT, VK_PIPELINE_STAGE_TRANSFER_BIT, 0, 0,
                             nullptr, 0, nullptr, 0, nullptr);
    };
    EXPECT_THAT(failures_of([&] { transfer.submit(barrier); }), Contains(HasSubstr("srcStageMask")));
}

TEST_F(Validation, SeesAnInvalidateOffTheAtomBoundary) {
    const auto memory = cached_memory();
    map(memory);
    const VkMappedMemoryRange range{
        .sType = VK_STRUCTURE_TYPE_MAPPED_MEMORY_RANGE, .memory = memory, .offset = 64, .size = 256};
    EXPECT_THAT(failures_of([&] { vkInvalidateMappedMemoryRanges(device.handle(), 1, &range); }),
                Contains(HasSubstr("nonCoherentAtomSize")));
}

TEST_F(Validation, CachedMemoryIsStaleUntilItIsInvalidated) {
    graphics.submit(write, {.signal = semaphore});
    transfer.submit(read, {.wait = semaphore, .fence = fence});
    poll(fence);
    EXPECT_EQ(std::ranges::count(result.bytes(), std::byte{7}), 0);
    result.invalidate();
    EXPECT_THAT(result.bytes(), Each(std::byte{7}));
}

TEST_F(Validation, CachedMemoryKeepsWritesBackUntilItIsFlushed) {
    const auto memory = cached_memory();
    const auto bytes = map(memory);
    const auto range = [&](VkDeviceSize length) {
        return VkMappedMemoryRange{.sType = VK_STRUCTURE_TYPE_MAPPED_MEMORY_RANGE, .memory = memory, .size = length};
    };
    const VkMappedMemoryRange all = range(VK_WHOLE_SIZE);
    const VkMappedMemoryRange half = range(size / 2);
    std::ranges::fill(bytes, std::byte{1});
    vkFlushMappedMemoryRanges(device.handle(), 1, &all);
    std::ranges::fill(bytes, std::byte{2});
    vkFlushMappedMemoryRanges(device.handle(), 1, &half);
    vkInvalidateMappedMemoryRanges(device.handle(), 1, &all);
    EXPECT_THAT(bytes.first(size / 2), Each(std::byte{2}));
    EXPECT_THAT(bytes.last(size / 2), Each(std::byte{1}));
}

TEST_F(Validation, AcceptsEachQueueOnItsOwnThread) {
    const auto fill_often = [](Lane& lane, const host::Buffer& buffer) {
        for (VkDeviceSize offset = 0; offset < size; offset += 4) {
            lane.submit(
                [&](VkCommandBuffer commands) { vkCmdFillBuffer(commands, buffer.handle(), offset, 4, 0x07070707); });
        }
    };
    std::thread other([&] { fill_often(graphics, snapshot); });
    fill_often(transfer, result);
    other.join();
    device.wait_idle();
    result.invalidate();
    EXPECT_THAT(result.bytes(), Each(std::byte{7}));
}

TEST(ValidationAtTheEnd, SeesALeakedObject) {
    const auto leak = [] {
        const test::Rig rig;
        const VkFenceCreateInfo info{.sType = VK_STRUCTURE_TYPE_FENCE_CREATE_INFO};
        VkFence fence = VK_NULL_HANDLE;
        vkCreateFence(rig.device.handle(), &info, nullptr, &fence);
    };
    EXPECT_THAT(failures_of(leak), Contains(HasSubstr("has not been destroyed")));
}

} // namespace
