// The references that other tests compare with, checked against literal values.
#include "support/rig.hpp"

#include <gmock/gmock.h>

#include <algorithm>
#include <cstring>

namespace {

using test::Picture;
using test::Rgba;
using test::same_picture;
using testing::ElementsAre;
using testing::HasSubstr;

bool all_pixels_differ(const std::vector<Picture>& pictures) {
    std::vector<std::uint32_t> words;
    for (const Picture& picture : pictures) {
        const std::size_t start = words.size();
        words.resize(start + picture.bytes.size() / 4);
        std::memcpy(&words[start], picture.bytes.data(), picture.bytes.size());
    }
    std::ranges::sort(words);
    return std::ranges::adjacent_find(words) == words.end();
}

TEST(Pattern, NeverRepeatsAPixel) {
    EXPECT_TRUE(all_pixels_differ({test::opaque(test::pattern({8192, 8}))}));
    EXPECT_TRUE(all_pixels_differ({test::opaque(test::pattern({8, 2048}))}));
    std::vector<Picture> frames(64);
    for (std::uint32_t frame = 0; frame < frames.size(); ++frame) {
        frames[frame] = test::pattern({1, 8192}, frame);
    }
    EXPECT_TRUE(all_pixels_differ(frames));
}

TEST(Pictures, CropFlipAndSwapMoveTheRightBytes) {
    const Picture picture = test::pattern({8, 6});
    EXPECT_EQ(picture.at(3, 5), (Rgba{3, 5, 0, 128}));
    EXPECT_EQ(test::cropped(picture, {2, 1, 4, 3}).at(3, 2), (Rgba{5, 3, 0, 128}));
    EXPECT_EQ(test::upside_down(picture).at(3, 0), (Rgba{3, 5, 0, 128}));
    EXPECT_EQ(test::red_and_blue_swapped(picture).at(3, 5), (Rgba{0, 5, 3, 128}));
}

TEST(Pictures, ComparisonNamesTheFirstPixelBeyondTheTolerance) {
    const Picture expected = test::solid({4, 3}, {10, 20, 30, 40});
    Picture actual = expected;
    actual.set(1, 0, {11, 20, 30, 40});
    actual.set(3, 2, {10, 20, 30, 38});
    EXPECT_THAT(same_picture(actual, expected).message(), HasSubstr("pixel 1,0 is (11, 20, 30, 40)"));
    EXPECT_THAT(same_picture(actual, expected, 1).message(), HasSubstr("pixel 3,2"));
    EXPECT_FALSE(same_picture(actual, expected, 1));
    EXPECT_TRUE(same_picture(actual, expected, 2));
    EXPECT_FALSE(same_picture(test::solid({3, 4}, {10, 20, 30, 40}), expected));
    EXPECT_FALSE(same_picture({}, {}));
}

class Helpers : public test::SetupTest {};
ON_SETUPS(Helpers, test::setups::machine, test::setups::non_coherent, test::setups::uncached);

TEST_P(Helpers, UploadReachesOnlyItsLevelAndLayer) {
    host::Image image(device,
                      {.extent = {37, 18}, .format = VK_FORMAT_B8G8R8A8_UNORM, .mip_levels = 2, .array_layers = 2});
    frames.run([&](VkCommandBuffer commands) {
        clear(commands, image, {{1, 0, 0, 1}});
        host::transition(commands, image, VK_IMAGE_LAYOUT_SHADER_READ_ONLY_OPTIMAL);
        upload_pattern(commands, image, 5, {.mip_level = 1, .array_layer = 1});
    });
    EXPECT_EQ(image.layout, VK_IMAGE_LAYOUT_SHADER_READ_ONLY_OPTIMAL);
    EXPECT_TRUE(same_picture(download(image, {.mip_level = 1, .array_layer = 1}),
                             test::red_and_blue_swapped(test::pattern({18, 9}, 5))));
    EXPECT_TRUE(same_picture(download(image, {.mip_level = 1}), test::solid({18, 9}, {0, 0, 255, 255})));
}

TEST_P(Helpers, DepthAndStencilComeBackApart) {
    host::Image image(device, {.extent = {5, 3},
                               .format = VK_FORMAT_D32_SFLOAT_S8_UINT,
                               .usage = VK_IMAGE_USAGE_TRANSFER_SRC_BIT | VK_IMAGE_USAGE_TRANSFER_DST_BIT});
    frames.run([&](VkCommandBuffer commands) { clear_depth(commands, image, 0.5F, 0xAA); });
    EXPECT_TRUE(same_picture(download(image), test::solid({5, 3}, {0, 0, 0, 0x3F})));
    EXPECT_EQ(download(image, {.aspect = VK_IMAGE_ASPECT_STENCIL_BIT}).bytes, std::vector(15, std::byte{0xAA}));
}

TEST(Setups, ForcedPathsHaveAGpuWithATransferQueue) {
    const test::Rig rig(test::setups::transfer_queue);
    EXPECT_FALSE(rig.device.is_software());
    EXPECT_NE(rig.vulkan_host().transfer_queue.handle, VK_NULL_HANDLE);
    EXPECT_NE(rig.vulkan_host().transfer_queue.handle, rig.vulkan_host().queue.handle);
    EXPECT_EQ(test::Rig(test::setups::graphics_queue).vulkan_host().transfer_queue.handle, VK_NULL_HANDLE);
}

TEST(Setups, CachedMemoryComesLastOrNotAtAll) {
    constexpr VkMemoryPropertyFlags visible = VK_MEMORY_PROPERTY_HOST_VISIBLE_BIT;
    constexpr VkMemoryPropertyFlags cached = VK_MEMORY_PROPERTY_HOST_CACHED_BIT;
    const test::Rig with(test::setups::non_coherent);
    EXPECT_EQ(with.memory_flags(with.device.memory_type(~0U, visible)) & cached, 0U);
    EXPECT_EQ(with.memory_flags(with.device.memory_type(~0U, cached)), visible | cached);
    EXPECT_THROW(test::Rig(test::setups::uncached).device.memory_type(~0U, cached), std::runtime_error);
}

class Spying : public test::GpuTest {
protected:
    /// Finds a function as the library does.
    template <class Function>
    Function load(const char* name) const {
        const auto get = vulkan_host().get_instance_proc_addr(device.instance(), "vkGetDeviceProcAddr");
        return reinterpret_cast<Function>(reinterpret_cast<PFN_vkGetDeviceProcAddr>(get)(device.handle(), name));
    }
};

TEST_F(Spying, CountsAndLogsOnlyTheCallsThroughItsLoader) {
    const host::Buffer buffer(device, 64, VK_BUFFER_USAGE_TRANSFER_SRC_BIT | VK_BUFFER_USAGE_TRANSFER_DST_BIT,
                              host::Buffer::Memory::device);
    frames.run([&](VkCommandBuffer commands) {
        const VkBufferCopy region{.dstOffset = 32, .size = 24};
        load<PFN_vkCmdCopyBuffer>("vkCmdCopyBuffer")(commands, buffer.handle(), buffer.handle(), 1, &region);
    });
    load<PFN_vkDeviceWaitIdle>("vkDeviceWaitIdle")(device.handle());
    EXPECT_EQ(spy.calls("vkCmd*"), 1U);
    EXPECT_EQ(spy.calls("*"), 2U);
    EXPECT_EQ(spy.waits(), 1U);
    EXPECT_THAT(spy.log().buffer_copies, ElementsAre(24));
    EXPECT_THROW(spy.calls("vkCmdMisspelt"), std::invalid_argument);

    spy.forget();
    EXPECT_EQ(spy.calls("*"), 0U);
    EXPECT_TRUE(spy.log().buffer_copies.empty());
}

TEST_F(Spying, FailsTheChosenCalls) {
    const auto wait = [&] { return load<PFN_vkDeviceWaitIdle>("vkDeviceWaitIdle")(device.handle()); };
    spy.fail("vkQueueSubmit", VK_ERROR_OUT_OF_HOST_MEMORY);
    spy.fail("*WaitIdle", VK_ERROR_DEVICE_LOST, 2, 2);
    EXPECT_THAT((std::array{wait(), wait(), wait(), wait()}),
                ElementsAre(VK_SUCCESS, VK_ERROR_DEVICE_LOST, VK_ERROR_DEVICE_LOST, VK_SUCCESS));
    EXPECT_EQ(spy.failures(), 2U);
}

} // namespace
