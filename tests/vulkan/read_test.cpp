// Reading 8-bit colour on every path: the pixels, which frame they are from, and what it costs the frame.
#include "vulkan/host.hpp"

#include <numeric>
#include <thread>

namespace test {
namespace {

class Reads : public SetupTest {};
ON_EVERY_PATH(Reads);

TEST_P(Reads, DeliverEveryPixelAtTheReportedPitch) {
    auto gpu = attach();
    for (const sf::Size size : {sf::Size{4112, 2176}, sf::Size{1366, 768}, sf::Size{1, 1}}) {
        const Picture expected = pattern(size);
        const host::Image image = image_of(expected);
        for (const std::uint32_t alignment : {1U, 256U}) {
            const sf::Pixels pixels = read_now(*this, gpu, image, {.row_alignment = alignment});
            EXPECT_EQ(pixels.layout().pitch, (size.width * 4 + alignment - 1) / alignment * alignment);
            EXPECT_TRUE(same_picture(pixels, expected));
        }
    }
}

TEST_P(Reads, WriteNothingPastTheCallersBuffer) {
    auto gpu = attach();
    const Picture expected = pattern({1366, 77});
    const host::Image image = image_of(red_and_blue_swapped(expected), {.format = VK_FORMAT_B8G8R8A8_UNORM});
    for (const std::uint32_t alignment : {1U, 256U}) {
        const std::size_t bytes = require(gpu.layout_of(image, {.row_alignment = alignment})).byte_size();
        std::vector<std::byte> buffer(bytes + 64, std::byte{0xa5});
        const sf::Pixels pixels =
            read_now(*this, gpu, image, {.row_alignment = alignment, .destination = {buffer.data(), bytes}});
        EXPECT_EQ(pixels.view().bytes.data(), buffer.data());
        EXPECT_TRUE(same_picture(pixels, expected));
        EXPECT_THAT(std::span(buffer).subspan(bytes), testing::Each(std::byte{0xa5}));
        EXPECT_EQ(gpu.counters().read_memory_in_use, 0);
    }
}

TEST_P(Reads, GiveRgbaFromEitherOrderAndRawKeepsTheTrueOne) {
    auto gpu = attach();
    const Rgba orange{255, 128, 0, 255};
    for (const VkImageUsageFlags usage : {can_copy, can_sample, can_copy | can_sample}) {
        for (const VkFormat format : {VK_FORMAT_R8G8B8A8_UNORM, VK_FORMAT_B8G8R8A8_UNORM}) {
            host::Image image(device, {.extent = {33, 7}, .format = format, .usage = usage | can_fill});
            frames.run([&](VkCommandBuffer commands) { fill(commands, image, orange); });
            const Picture expected = solid({33, 7}, orange);
            EXPECT_TRUE(same_picture(read_now(*this, gpu, image), expected));

            const bool swapped = format == VK_FORMAT_B8G8R8A8_UNORM;
            const sf::Pixels raw = read_now(*this, gpu, image, {.output = sf::Output::raw});
            EXPECT_EQ(raw.layout().format, swapped ? sf::Format::bgra8 : sf::Format::rgba8);
            EXPECT_TRUE(same_picture(raw, swapped ? red_and_blue_swapped(expected) : expected));
        }
    }
}

TEST_P(Reads, NeverApplyTheSrgbCurveToEncodedBytes) {
    auto gpu = attach();
    Picture ramp(sf::Size{256, 2});
    for (std::uint32_t x = 0; x < 256; ++x) {
        const auto level = static_cast<std::uint8_t>(x);
        ramp.set(x, 0, {level, level, level, 255});
        ramp.set(x, 1, {level, static_cast<std::uint8_t>(255 - x), level, 255});
    }
    for (const VkFormat format : {VK_FORMAT_R8G8B8A8_SRGB, VK_FORMAT_B8G8R8A8_SRGB, VK_FORMAT_R8G8B8A8_UNORM}) {
        for (const VkImageUsageFlags usage : {can_copy, can_sample}) {
            SCOPED_TRACE(testing::Message() << "format " << format << ", usage " << usage);
            const host::Image image = image_of(ramp, {.format = format, .usage = usage | can_fill});
            EXPECT_TRUE(same_picture(read_now(*this, gpu, image), ramp));
            EXPECT_TRUE(same_picture(read_now(*this, gpu, image, {.flip = true}), upside_down(ramp)));
            const sf::Still still = freeze_now(*this, gpu, image);
            EXPECT_TRUE(same_picture(read_now(*this, gpu, still), ramp));

            host::Image screen = image_of(solid(ramp.size, magenta), {.format = format});
            frame(*this, gpu, [&](Work& work, VkCommandBuffer) { require(work.draw(still, screen)); });
            EXPECT_TRUE(same_picture(download(screen), ramp));
        }
    }
}

TEST_P(Reads, CropFromTheTopLeftWhicheverWayTheRowsAreStored) {
    auto gpu = attach();
    const Picture picture = pattern({64, 48});
    const sf::Rect rect{3, 5, 17, 9};
    const host::Image top_down = image_of(picture);
    host::Image bottom_up = image_of(upside_down(picture));
    bottom_up.origin = sf::Origin::bottom_left;
    for (const sf::vulkan::Image& image : {part_of(top_down, rect), part_of(bottom_up, rect)}) {
        EXPECT_TRUE(same_picture(read_now(*this, gpu, image), cropped(picture, rect)));
        EXPECT_TRUE(same_picture(read_now(*this, gpu, image, {.flip = true}), upside_down(cropped(picture, rect))));
        EXPECT_TRUE(same_picture(read_now(*this, gpu, freeze_now(*this, gpu, image)), opaque(cropped(picture, rect))));
    }
    EXPECT_EQ(Picture(read_now(*this, gpu, part_of(top_down, {63, 47, 1, 1}))).at(0, 0), picture.at(63, 47));
}

TEST_P(Reads, SeeTheUiOnlyIfItWasDrawnFirst) {
    auto gpu = attach();
    host::Image screen(device, {.extent = {640, 360}});
    Picture with_hud = pattern({640, 360});
    for (std::uint32_t x = 0; x < 200; ++x) {
        with_hud.set(x, 10, green);
    }
    sf::Read before;
    sf::Read after;
    sf::Still frozen;
    frame(*this, gpu, [&](Work& work, VkCommandBuffer commands) {
        upload_pattern(commands, screen);
        before = require(work.read(screen));
        frozen = require(work.freeze(screen));
        upload(commands, screen, with_hud.bytes);
        after = require(work.read(screen));
    });
    EXPECT_TRUE(same_picture(pixels_of(before), pattern({640, 360})));
    EXPECT_TRUE(same_picture(read_now(*this, gpu, frozen), opaque(pattern({640, 360}))));
    EXPECT_TRUE(same_picture(pixels_of(after), with_hud));
}

TEST_P(Reads, InSlicesStayWithinTheBudgetAndNeverTear) {
    constexpr std::uint64_t budget = 1 << 20;
    for (const sf::Size size : {sf::Size{3840, 2160}, sf::Size{3840, 1083}}) {
        auto gpu = attach({.frame_budget = budget});
        const Picture first = pattern(size);
        host::Image image = image_of(first);
        spy.forget();
        const sf::Still still = freeze_now(*this, gpu, image);
        EXPECT_EQ(spy.calls("vkCmdCopy*Buffer"), 0) << "a freeze stays on the GPU";

        sf::Read read;
        frame(*this, gpu, [&](Work& work, VkCommandBuffer) { read = require(work.read(image)); });
        float progress = 0;
        for (std::uint8_t number = 1; !read.outcome(); ++number) {
            spy.forget();
            frame(*this, gpu, [&](Work&, VkCommandBuffer commands) { fill(commands, image, {number, 0, 0, 0}); });
            require(gpu.poll());
            const auto copies = spy.log().buffer_copies;
            ASSERT_LE(std::accumulate(copies.begin(), copies.end(), VkDeviceSize{0}), budget);
            ASSERT_GE(read.progress(), std::exchange(progress, read.progress()));
        }
        EXPECT_EQ(read.progress(), 1);
        EXPECT_EQ(gpu.counters().peak_frame_bytes, budget);
        EXPECT_GE(gpu.counters().latency_frames, first.bytes.size() / budget);
        EXPECT_TRUE(same_picture(pixels_of(read), first));
        EXPECT_TRUE(same_picture(read_now(*this, gpu, still), opaque(first)));
    }
}

TEST_P(Reads, InEveryFrameArriveInOrderWithTheirOwnPixelsAndNoWait) {
    auto gpu = attach();
    host::Image image(device, {.extent = {301, 203}, .format = VK_FORMAT_B8G8R8A8_UNORM});
    std::uint64_t next = 100;
    for (std::uint32_t number = 100; number < 130; ++number) {
        const auto verify = [&](sf::ReadResult result) {
            const sf::Stamp stamp = result.pixels.stamp();
            EXPECT_EQ(stamp.frame, next++);
            EXPECT_EQ(stamp.seconds, static_cast<double>(stamp.frame) / 2);
            EXPECT_EQ(result.tag, stamp.frame + 7);
            EXPECT_TRUE(same_picture(result.pixels, pattern({301, 203}, static_cast<std::uint32_t>(stamp.frame))));
        };
        frame(*this, gpu,
              [&](Work& work, VkCommandBuffer commands) {
                  upload_pattern(commands, image, number);
                  require(work.read(image, {.stream = 1, .tag = number + 7, .on_done = verify}));
              },
              {number, number / 2.0});
    }
    require(gpu.drain());
    EXPECT_EQ(next, 130);
    EXPECT_EQ(spy.waits(), 0);
}

TEST_P(Reads, ArriveWithinThreeFramesOfAGpuThatKeepsUp) {
    auto gpu = attach();
    const host::Image image = image_of(pattern({1920, 1080}));
    require(gpu.warm_up_read(image));
    for (int number = 0; number < 8; ++number) {
        frame(*this, gpu, [&](Work& work, VkCommandBuffer) { require(work.read(image)); });
        device.wait_idle();
    }
    EXPECT_GE(gpu.counters().reads_done, 5);
    EXPECT_LE(gpu.counters().peak_latency_frames, 2);
}

TEST_P(Reads, UseTheQueueAndTheCopiesOfTheirPath) {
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

TEST_P(Reads, SurviveAMinimisedWindow) {
    auto gpu = attach();
    const host::Image image = image_of(pattern({1280, 720}));
    sf::Read first;
    frame(*this, gpu, [&](Work& work, VkCommandBuffer) { first = require(work.read(image)); });
    frame(*this, gpu, [&](Work& work, VkCommandBuffer) {
        const sf::vulkan::Image minimised{.format = image.format, .usage = image.usage};
        EXPECT_TRUE(refused(work.read(minimised), sf::ErrorCode::empty, "extent"));
    });
    EXPECT_TRUE(same_picture(read_now(*this, gpu, image), pattern({1280, 720})));
    EXPECT_TRUE(same_picture(pixels_of(first), pattern({1280, 720})));
}

TEST_P(Reads, CanBePolledReadAndLetGoOnAnotherThread) {
    auto gpu = attach();
    const host::Image image = image_of(pattern({512, 512}));
    sf::Read read;
    frame(*this, gpu, [&](Work& work, VkCommandBuffer) {
        read = require(work.read(image));
        EXPECT_TRUE(refused(read.wait(std::chrono::hours(1)), sf::ErrorCode::not_submitted, "never end"));
    });
    std::atomic<bool> finished = false;
    std::thread other([&] {
        EXPECT_TRUE(same_picture(pixels_of(read), pattern({512, 512})));
        finished = true;
    });
    while (!finished) {
        empty_frame(*this, gpu);
    }
    other.join();
    EXPECT_EQ(gpu.counters().read_memory_in_use, 0);
}

TEST_P(Reads, LeaveMemoryFlatOverTenThousand) {
    auto gpu = attach();
    const host::Image image = image_of(pattern({64, 64}));
    require(gpu.warm_up_read(image, {}, 50 * 5));
    const sf::Counters warm = gpu.counters();
    for (int number = 0; number < 200; ++number) {
        frame(*this, gpu, [&](Work& work, VkCommandBuffer) {
            for (int i = 0; i < 50; ++i) {
                require(work.read(image));
            }
        });
        device.wait_idle();
    }
    require(gpu.drain());
    EXPECT_EQ(gpu.counters().reads_done, 10000);
    EXPECT_EQ(gpu.counters().allocations, warm.allocations);
    EXPECT_EQ(gpu.counters().peak_read_memory, warm.read_memory);
    EXPECT_EQ(gpu.counters().read_memory_in_use, 0);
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

} // namespace
} // namespace test
