// Reading 8-bit colour on every path: the pixels, which frame they are from, and what it costs the frame.
#include "support/host.hpp"

#include <thread>

namespace test {
namespace {

class Reads : public PathTest {};
ON_CHOSEN_PATHS(Reads);

TEST_P(Reads, DeliverEveryPixelAtTheReportedPitch) {
    for (const sf::Size size : {sf::Size{4112, 2176}, sf::Size{1366, 768}, sf::Size{1, 1}}) {
        const Picture expected = pattern(size);
        const Image image = image_of(expected);
        for (const std::uint32_t alignment : {1U, 256U}) {
            const sf::Pixels pixels = read(image, {.row_alignment = alignment});
            EXPECT_EQ(pixels.layout().pitch, (size.width * 4 + alignment - 1) / alignment * alignment);
            EXPECT_TRUE(same_picture(pixels, expected));
        }
    }
}

TEST_P(Reads, WriteNothingPastTheCallersBuffer) {
    const Picture expected = pattern({1366, 77});
    const sf::Format format = nearest(sf::Format::bgra8);
    const Image image = image_of(stored_as(format, expected), {.format = format});
    for (const std::uint32_t alignment : {1U, 256U}) {
        const std::size_t bytes = require(gpu.layout_of(image, {.row_alignment = alignment})).byte_size();
        std::vector<std::byte> buffer(bytes + 64, std::byte{0xa5});
        const sf::Pixels pixels = read(image, {.row_alignment = alignment, .destination = {buffer.data(), bytes}});
        EXPECT_EQ(pixels.view().bytes.data(), buffer.data());
        EXPECT_TRUE(same_picture(pixels, expected));
        EXPECT_THAT(std::span(buffer).subspan(bytes), testing::Each(std::byte{0xa5}));
        EXPECT_EQ(gpu.counters().read_memory_in_use, 0);
    }
}

TEST_P(Reads, GiveRgbaFromEitherOrderAndRawKeepsTheTrueOne) {
    const Rgba orange{255, 128, 0, 255};
    for (const VkImageUsageFlags usage : {can_copy, can_sample, can_copy | can_sample}) {
        for (const sf::Format format : {sf::Format::rgba8, nearest(sf::Format::bgra8)}) {
            const Image image = blank({.size = {33, 7}, .format = format, .usage = usage});
            fill(image, orange);
            const Picture expected = solid({33, 7}, orange);
            EXPECT_TRUE(same_picture(read(image), expected));

            const sf::Pixels raw = read(image, {.output = sf::Output::raw});
            EXPECT_EQ(raw.layout().format, format);
            EXPECT_TRUE(same_picture(raw, stored_as(format, expected)));
        }
    }
}

TEST_P(Reads, NeverApplyTheSrgbCurveToEncodedBytes) {
    Picture ramp(sf::Size{256, 2});
    for (std::uint32_t x = 0; x < 256; ++x) {
        const auto level = static_cast<std::uint8_t>(x);
        ramp.set(x, 0, {level, level, level, 255});
        ramp.set(x, 1, {level, static_cast<std::uint8_t>(255 - x), level, 255});
    }
    for (const sf::Format format : {sf::Format::rgba8_srgb, nearest(sf::Format::bgra8_srgb), sf::Format::rgba8}) {
        for (const VkImageUsageFlags usage : {can_copy, can_sample}) {
            SCOPED_TRACE(testing::Message() << "format " << name(format) << ", usage " << usage);
            const Image image = image_of(ramp, {.format = format, .usage = usage});
            EXPECT_TRUE(same_picture(read(image), ramp));
            EXPECT_TRUE(same_picture(read(image, {.flip = true}), upside_down(ramp)));
            const sf::Still still = freeze(image);
            EXPECT_TRUE(same_picture(read(still), ramp));

            Image screen = image_of(solid(ramp.size, magenta), {.format = format});
            frame([&](sf::Work& work) { require(work.draw(still, screen)); });
            EXPECT_TRUE(same_picture(download(screen), ramp));
        }
    }
}

TEST_P(Reads, CropFromTheTopLeftWhicheverWayTheRowsAreStored) {
    const Picture picture = pattern({64, 48});
    const sf::Rect rect{3, 5, 17, 9};
    const Image top_down = image_of(picture);
    Image bottom_up = image_of(upside_down(picture));
    bottom_up.origin = sf::Origin::bottom_left;
    for (const Image& image : {part_of(top_down, rect), part_of(bottom_up, rect)}) {
        EXPECT_TRUE(same_picture(read(image), cropped(picture, rect)));
        EXPECT_TRUE(same_picture(read(image, {.flip = true}), upside_down(cropped(picture, rect))));
        EXPECT_TRUE(same_picture(read(freeze(image)), opaque(cropped(picture, rect))));
    }
    EXPECT_EQ(Picture(read(part_of(top_down, {63, 47, 1, 1}))).at(0, 0), picture.at(63, 47));
}

TEST_P(Reads, SeeTheUiOnlyIfItWasDrawnFirst) {
    const Image screen = blank({.size = {640, 360}});
    Picture with_hud = pattern({640, 360});
    for (std::uint32_t x = 0; x < 200; ++x) {
        with_hud.set(x, 10, green);
    }
    sf::Read before;
    sf::Read after;
    sf::Still frozen;
    frame([&](sf::Work& work) {
        upload_pattern(screen);
        before = require(work.read(screen));
        frozen = require(work.freeze(screen));
        upload(screen, with_hud);
        after = require(work.read(screen));
    });
    EXPECT_TRUE(same_picture(pixels_of(before), pattern({640, 360})));
    EXPECT_TRUE(same_picture(read(frozen), opaque(pattern({640, 360}))));
    EXPECT_TRUE(same_picture(pixels_of(after), with_hud));
}

TEST_P(Reads, InSlicesStayWithinTheBudgetAndNeverTear) {
    constexpr std::uint64_t budget = 1 << 20;
    for (const sf::Size size : {sf::Size{3840, 2160}, sf::Size{3840, 1083}}) {
        attach({.frame_budget = budget});
        const Picture first = pattern(size);
        Image image = image_of(first);
        platform.forget_calls();
        const sf::Still still = freeze(image);
        EXPECT_EQ(platform.calls(Call::copy_to_buffer), 0) << "a freeze stays on the GPU";

        sf::Read pending;
        frame([&](sf::Work& work) { pending = require(work.read(image)); });
        float progress = 0;
        for (std::uint8_t number = 1; !pending.outcome(); ++number) {
            platform.forget_calls();
            frame([&](sf::Work&) { fill(image, {number, 0, 0, 0}); });
            require(gpu.poll());
            ASSERT_LE(platform.bytes_between_buffers(), budget);
            ASSERT_GE(pending.progress(), std::exchange(progress, pending.progress()));
        }
        EXPECT_EQ(pending.progress(), 1);
        EXPECT_EQ(gpu.counters().peak_frame_bytes, budget);
        EXPECT_GE(gpu.counters().latency_frames, first.bytes.size() / budget);
        EXPECT_TRUE(same_picture(pixels_of(pending), first));
        EXPECT_TRUE(same_picture(read(still), opaque(first)));
    }
}

TEST_P(Reads, InEveryFrameArriveInOrderWithTheirOwnPixelsAndNoWait) {
    const Image image = blank({.size = {301, 203}, .format = nearest(sf::Format::bgra8)});
    std::uint64_t next = 100;
    for (std::uint32_t number = 100; number < 130; ++number) {
        const auto verify = [&](sf::ReadResult result) {
            const sf::Stamp stamp = result.pixels.stamp();
            EXPECT_EQ(stamp.frame, next++);
            EXPECT_EQ(stamp.seconds, static_cast<double>(stamp.frame) / 2);
            EXPECT_EQ(result.tag, stamp.frame + 7);
            EXPECT_TRUE(same_picture(result.pixels, pattern({301, 203}, static_cast<std::uint32_t>(stamp.frame))));
        };
        frame(
            [&](sf::Work& work) {
                upload_pattern(image, number);
                require(work.read(image, {.stream = 1, .tag = number + 7, .on_done = verify}));
            },
            {number, number / 2.0});
    }
    require(gpu.drain());
    EXPECT_EQ(next, 130);
    EXPECT_EQ(platform.calls(Call::wait), 0);
}

TEST_P(Reads, ArriveWithinThreeFramesOfAGpuThatKeepsUp) {
    const Image image = image_of(pattern({1920, 1080}));
    require(gpu.warm_up_read(image));
    for (std::uint64_t number = 0; number < 8; ++number) {
        frame([&](sf::Work& work) { require(work.read(image)); });
        platform.wait_idle();
        // Memory that is not coherent passes through a worker, which must keep up too.
        for (int patience = 30'000; gpu.counters().reads_done + 1 < number; --patience) {
            ASSERT_GT(patience, 0) << "frame " << number;
            std::this_thread::sleep_for(std::chrono::milliseconds(1));
        }
    }
    EXPECT_LE(gpu.counters().peak_latency_frames, 2);
}

TEST_P(Reads, SurviveAMinimisedWindow) {
    const Image image = image_of(pattern({1280, 720}));
    sf::Read first;
    frame([&](sf::Work& work) { first = require(work.read(image)); });
    frame([&](sf::Work& work) {
        Image minimised = image;
        minimised.size = {};
        EXPECT_TRUE(refused(work.read(minimised), sf::ErrorCode::empty, "extent"));
    });
    EXPECT_TRUE(same_picture(read(image), pattern({1280, 720})));
    EXPECT_TRUE(same_picture(pixels_of(first), pattern({1280, 720})));
}

TEST_P(Reads, CanBePolledReadAndLetGoOnAnotherThread) {
    const Image image = image_of(pattern({512, 512}));
    sf::Read pending;
    frame([&](sf::Work& work) {
        pending = require(work.read(image));
        EXPECT_TRUE(refused(pending.wait(std::chrono::hours(1)), sf::ErrorCode::not_submitted, "never end"));
    });
    std::atomic<bool> finished = false;
    std::thread other([&] {
        EXPECT_TRUE(same_picture(pixels_of(pending), pattern({512, 512})));
        finished = true;
    });
    while (!finished) {
        frame();
    }
    other.join();
    EXPECT_EQ(gpu.counters().read_memory_in_use, 0);
}

TEST_P(Reads, LeaveMemoryFlatOverTenThousand) {
    const Image image = image_of(pattern({64, 64}));
    require(gpu.warm_up_read(image, {}, 50 * 5));
    const sf::Counters warm = gpu.counters();
    for (int number = 0; number < 200; ++number) {
        frame([&](sf::Work& work) {
            for (int i = 0; i < 50; ++i) {
                require(work.read(image));
            }
        });
        platform.wait_idle();
    }
    require(gpu.drain());
    EXPECT_EQ(gpu.counters().reads_done, 10000);
    EXPECT_EQ(gpu.counters().allocations, warm.allocations);
    EXPECT_EQ(gpu.counters().peak_read_memory, warm.read_memory);
    EXPECT_EQ(gpu.counters().read_memory_in_use, 0);
}

} // namespace
} // namespace test
