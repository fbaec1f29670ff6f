// Command buffers that are parallel, reordered or thrown away; teardown; and a driver that fails.
#include "vulkan/host.hpp"

#include <thread>

namespace test {
namespace {

using sf::Outcome;
using testing::ElementsAre;

/// One command buffer that a test submits when it likes.
struct Recorder {
    Recorder(Rig& owner, sf::vulkan::Gpu& gpu)
        : rig(owner), frames(owner.device, 1), commands(frames.begin()), work(gpu.record(commands)) {}

    void submit() {
        frames.submit();
        require(work.submitted(rig.device.queue().handle));
    }

    Rig& rig;
    host::Frames frames;
    VkCommandBuffer commands;
    Work work;
};

class Lifetime : protected ReadNotes, public SetupTest {};
ON_EVERY_PATH(Lifetime);

TEST_P(Lifetime, CommandBuffersMayBeRecordedInParallelAndSubmittedInAnyOrder) {
    auto gpu = attach();
    constexpr std::uint32_t count = 6;
    std::vector<host::Image> images;
    std::vector<std::unique_ptr<Recorder>> recorders;
    for (std::uint32_t i = 0; i < count; ++i) {
        images.push_back(image_of(solid({200, 100}, magenta), {.format = VK_FORMAT_B8G8R8A8_UNORM}));
        recorders.push_back(std::make_unique<Recorder>(*this, gpu));
    }
    std::array<sf::Read, count> reads;
    {
        std::vector<std::jthread> threads;
        threads.reserve(count);
        for (std::uint32_t i = 0; i < count; ++i) {
            threads.emplace_back([&, i] {
                Recorder& recorder = *recorders[i];
                upload_pattern(recorder.commands, images[i], i);
                const sf::Still still = require(recorder.work.freeze(images[i], {.keep_alpha = true}));
                fill(recorder.commands, images[i], magenta);
                require(recorder.work.draw(still, images[i]));
                reads[i] = require(recorder.work.read(images[i]));
            });
        }
    }
    for (const std::uint32_t i : {4, 1, 5, 0, 3}) {
        recorders[i]->submit();
        EXPECT_TRUE(same_picture(pixels_of(reads[i]), pattern({200, 100}, i)));
    }
    EXPECT_EQ(reads[2].outcome(), std::nullopt);
    recorders[2].reset();
    EXPECT_EQ(reads[2].outcome(), Outcome::cancelled);
    require(gpu.drain());
    EXPECT_EQ(gpu.counters().read_memory_in_use, 0);
}

TEST_P(Lifetime, ACaptureThatIsThrownAwayIsTakenAgain) {
    auto gpu = attach();
    host::Image screen = image_of(solid({32, 32}, magenta));
    sf::Player player;
    bool covered = false;
    require(player.play(sf::presets::cross_fade(), {.on_covered = [&] { covered = true; }}));
    const auto record = [&](Recorder& recorder, Rgba scene) {
        fill(recorder.commands, screen, scene);
        require(recorder.work.draw(player.tick(0), screen));
    };
    Recorder earlier(*this, gpu);
    Recorder later(*this, gpu);
    {
        Recorder lost(*this, gpu);
        record(lost, magenta);
        require(lost.work.read(screen, noted(1)));
    }
    record(earlier, red);
    record(later, green);
    EXPECT_FALSE(covered);

    // The first to be submitted is the one that the player keeps.
    later.submit();
    earlier.submit();
    Recorder last(*this, gpu);
    record(last, blue);
    last.submit();
    EXPECT_TRUE(covered);
    EXPECT_TRUE(same_picture(download(screen), solid({32, 32}, green)));
    EXPECT_THAT(outcomes[1], ElementsAre(Outcome::cancelled));
}

TEST_P(Lifetime, AStillIsOfNoUseToOthersUntilItsWorkIsSubmitted) {
    auto gpu = attach();
    const host::Image image = image_of(pattern({8, 8}));
    Recorder user(*this, gpu);
    sf::Still still;
    {
        Recorder maker(*this, gpu);
        still = require(maker.work.freeze(image));
        EXPECT_TRUE(refused(user.work.read(still), sf::ErrorCode::not_submitted, "source"));
    }
    EXPECT_TRUE(refused(user.work.draw(still, image), sf::ErrorCode::closed, "thrown away"));
    auto other = attach();
    still = freeze_now(*this, other, image);
    EXPECT_TRUE(refused(user.work.texture(still), sf::ErrorCode::invalid_argument, "another Gpu"));
    other = {};
    EXPECT_FALSE(still.ready());
}

TEST_P(Lifetime, AReadThatIsStillBeingRecordedIsCancelledWhenTheGpuIsDestroyed) {
    auto gpu = attach();
    const host::Image image = image_of(pattern({64, 64}));
    Recorder never_submitted(*this, gpu);
    require(never_submitted.work.read(image, noted(4)));
    gpu = {};
    EXPECT_THAT(outcomes[4], ElementsAre(Outcome::cancelled));
    EXPECT_TRUE(refused(never_submitted.work.read(image), sf::ErrorCode::closed, "destroyed"));
}

/// Without the machine's own setup, which repeats one of these.
class FailingDriver : public SetupTest {};
ON_SETUPS(FailingDriver, setups::graphics_queue, setups::transfer_queue, setups::direct);

TEST_P(FailingDriver, EveryCallMayFailWithoutALeakAHangOrAWrongPicture) {
    const Picture picture = opaque(pattern({160, 120}));
    const host::Image image = image_of(red_and_blue_swapped(picture), {.format = VK_FORMAT_B8G8R8A8_UNORM});
    std::uint64_t nth = 0;
    do {
        SCOPED_TRACE(++nth);
        spy.forget();
        spy.fail("*", VK_ERROR_OUT_OF_DEVICE_MEMORY, nth);
        int pending = 0;
        const auto verify = [&](sf::ReadResult result) {
            --pending;
            EXPECT_TRUE(result.outcome == Outcome::done ? same_picture(result.pixels, picture)
                                                        : refused(result.error, sf::ErrorCode::out_of_memory, "vk"));
        };
        if (auto gpu = sf::vulkan::attach(vulkan_host(), {.read_path = setup.read_path})) {
            Work work = gpu->record(frames.begin());
            const auto still = work.freeze(image);
            work.draw(*still, image);
            pending += work.read(image, {.on_done = verify}) ? 1 : 0;
            frames.submit();
            work.submitted(device.queue().handle);
            device.wait_idle();
        }
        spy.stop_failing();
        ASSERT_EQ(pending, 0);
    } while (spy.failures() > 0);
    EXPECT_GT(nth, 30);
}

TEST_P(Lifetime, SubmitsHappenOnlyUnderTheHostsLock) {
    sf::vulkan::Host locking = vulkan_host();
    std::uint64_t at_lock = 0;
    std::uint64_t under_lock = 0;
    locking.lock_queue = [&](VkQueue) { at_lock = spy.calls("vkQueue*"); };
    locking.unlock_queue = [&](VkQueue queue) {
        under_lock += spy.calls("vkQueue*") - at_lock;
        EXPECT_EQ(spy.log().submits.back().queue, queue);
    };
    auto gpu = require(sf::vulkan::attach(locking, {.frame_budget = 65536, .read_path = setup.read_path}));
    const host::Image image = image_of(pattern({256, 256}));
    sf::Read read;
    frame(*this, gpu, [&](Work& work, VkCommandBuffer) {
        read = require(work.read(image));
        EXPECT_EQ(spy.calls("vkQueue*"), 0);
    });
    // With a lock, another thread can finish the read after frames have stopped.
    std::jthread([&] { EXPECT_TRUE(same_picture(pixels_of(read), pattern({256, 256}))); }).join();
    EXPECT_GE(under_lock, 5);
    EXPECT_EQ(under_lock, spy.calls("vkQueue*"));
}

} // namespace
} // namespace test
