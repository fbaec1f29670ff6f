// Queues, memory types, layouts and lent textures.
#include "vulkan/host.hpp"

namespace test {
namespace {

class Paths : public SetupTest {};
ON_EVERY_PATH(Paths);

TEST_P(Paths, UseTheirOwnQueueAndCopies) {
    auto gpu = attach();
    const host::Image image = image_of(pattern({512, 512}));
    spy.forget();
    read_now(*this, gpu, image);
    const bool staged = setup.read_path == sf::ReadPath::staged ||
                        (setup.read_path == sf::ReadPath::automatic &&
                         device.properties().deviceType == VK_PHYSICAL_DEVICE_TYPE_DISCRETE_GPU);
    const Spy::Log log = spy.log();
    EXPECT_EQ(log.buffer_copies.size(), staged ? 1 : 0);
    EXPECT_EQ(spy.calls("vkCmdDispatch"), 0) << "nothing needs converting";
    ASSERT_EQ(log.submits.size(), staged ? 2 : 1);
    const VkQueue lent = vulkan_host().transfer_queue.handle;
    EXPECT_EQ(log.submits.back().queue, staged && lent != VK_NULL_HANDLE ? lent : device.queue().handle);
}

class ReadMemory : public SetupTest {};
ON_SETUPS(ReadMemory, setups::non_coherent, setups::uncached);

TEST_P(ReadMemory, IsCachedIfPossibleAndRightEitherWay) {
    auto gpu = attach();
    require(gpu.warm_up(
        sf::presets::fade_out(),
        sf::vulkan::Image{.format = VK_FORMAT_R8G8B8A8_UNORM, .extent = {8, 8}, .usage = can_copy | can_draw}));
    const bool has_cached = setup.hardware == Hardware::emulated;
    const VkDeviceSize atom = device.properties().limits.nonCoherentAtomSize;
    // The small ones share a buffer, and each size is read twice so that stale bytes would show.
    for (const sf::Size size : {sf::Size{1001, 333}, sf::Size{3, 3}, sf::Size{5, 7}}) {
        spy.forget();
        for (const std::uint32_t number : {1U, 2U}) {
            const host::Image image = image_of(pattern(size, number));
            EXPECT_TRUE(same_picture(read_now(*this, gpu, image), pattern(size, number)));
        }
        const Spy::Log log = spy.log();
        EXPECT_EQ(log.invalidated.size(), has_cached ? 2 : 0);
        for (const VkMappedMemoryRange& range : log.invalidated) {
            EXPECT_EQ(range.offset % atom, 0);
            EXPECT_EQ(range.size % atom, 0);
        }
        for (const VkMemoryAllocateInfo& allocation : log.allocations) {
            const VkMemoryPropertyFlags flags = memory_flags(allocation.memoryTypeIndex);
            if ((flags & VK_MEMORY_PROPERTY_HOST_VISIBLE_BIT) != 0) {
                EXPECT_EQ((flags & VK_MEMORY_PROPERTY_HOST_CACHED_BIT) != 0, has_cached);
            }
        }
    }
}

class Images : public GpuTest {
protected:
    sf::vulkan::Gpu gpu = attach();
};

TEST_F(Images, OfAStillAreLentToTheHostUntilTheFrameHasRun) {
    const host::Image image = image_of(pattern({64, 32}), {.format = VK_FORMAT_R8G8B8A8_SRGB});
    host::Image screen = image_of(solid({64, 32}, magenta), {.format = VK_FORMAT_R8G8B8A8_SRGB});
    sf::Still still = freeze_now(*this, gpu, image);
    frame(*this, gpu, [&](Work& work, VkCommandBuffer) {
        const sf::vulkan::Texture texture = require(work.texture(std::exchange(still, {})));
        EXPECT_NE(texture.view, VK_NULL_HANDLE);
        EXPECT_EQ(texture.format, image.format);
        gpu.trim(); // Validation would object if this freed the texture.
        const sf::vulkan::Image as_the_hosts{texture.image, texture.format, texture.extent, can_sample, texture.layout};
        require(work.draw({.from = as_the_hosts}, screen));
    });
    EXPECT_TRUE(same_picture(download(screen), pattern({64, 32})));
}

TEST_F(Images, ComeBackReadyToPresent) {
    // The layout of a swapchain image needs the extension, so another that the library never uses stands in for it.
    host::Image screen = image_of(pattern({800, 600}), {.usage = can_copy | can_draw | can_fill});
    frames.run([&](VkCommandBuffer commands) { host::transition(commands, screen, VK_IMAGE_LAYOUT_GENERAL); });
    sf::Player player;
    require(gpu.warm_up(sf::presets::shatter(), screen));
    require(player.play(sf::presets::shatter()));
    sf::Read read;
    frame(*this, gpu, [&](Work& work, VkCommandBuffer commands) {
        require(work.draw(player.tick(0), screen));
        read = require(work.read(screen));
        // Validation objects if the image is not in the layout that this starts from.
        host::transition(commands, screen, VK_IMAGE_LAYOUT_COLOR_ATTACHMENT_OPTIMAL);
    });
    EXPECT_TRUE(same_picture(pixels_of(read), opaque(pattern({800, 600}))));
}

} // namespace
} // namespace test
