// The frame budget, the memory cap, the order of delivery and the outcomes of reads.
#include "core/fake_gpu.hpp"

#include <gmock/gmock.h>
#include <rapidcheck/gtest.h>

#include <future>
#include <list>

namespace test {
namespace {

using namespace std::chrono_literals;
using sf::ErrorCode;
using sf::Outcome;
using sf::Overflow;
using testing::ElementsAre;

constexpr std::uint64_t kib = 1024;

/// 256 KiB, so too large for the direct path of a discrete GPU.
FakeImage picture(std::uint8_t content = 0) {
    return {{256, 256}, content};
}

class Scheduling : public testing::Test {
protected:
    sf::ReadRequest noted(std::uint64_t tag, std::uint64_t stream = 0) {
        return {.stream = stream, .tag = tag, .on_done = [this](const sf::ReadResult& result) {
                    order.push_back(result.tag);
                }};
    }

    FakeDevice device;
    std::vector<std::uint64_t> order;
};

TEST_F(Scheduling, ASmallReadDoesNotWaitBehindALargeOne) {
    FakeGpu gpu(device, {.frame_budget = 64 * kib, .read_path = sf::ReadPath::staged});
    const FakeImage large{{1024, 1024}};
    const FakeImage pick{{1, 1}, 9};
    ASSERT_TRUE(gpu.warm_up_read(large) && gpu.warm_up_read(pick));
    auto shot = gpu.read(large);
    int frames = 1;
    for (; !shot->outcome(); ++frames) {
        auto read = gpu.read(pick);
        gpu.poll();
        ASSERT_TRUE(holds(read->take().value().pixels, 9));
    }
    EXPECT_LE(frames, 66) << "the large read still gets nearly all of the budget";
    EXPECT_LE(gpu.counters().peak_frame_bytes, 64 * kib);
}

TEST_F(Scheduling, ALargeReadIsNotStarvedBySmallOnesThatFillTheBudget) {
    device.unified_memory = true;
    FakeGpu gpu(device, {.frame_budget = 64 * kib});
    ASSERT_TRUE(gpu.warm_up_read(picture()));
    auto shot = gpu.read(picture());
    for (int frames = 0; !shot->outcome(); ++frames) {
        ASSERT_LT(frames, 16);
        gpu.read({{128, 128}});
    }
    EXPECT_LE(gpu.counters().peak_frame_bytes, 64 * kib);
}

TEST_F(Scheduling, WorksOfOneFrameShareItsBudget) {
    FakeGpu gpu(device, {.frame_budget = 64 * kib});
    ASSERT_TRUE(gpu.warm_up_read(picture()));
    for (int i = 0; i < 4; ++i) {
        FakeWork work = gpu.record({.number = 7});
        work.read(picture());
        work.submitted();
    }
    EXPECT_EQ(gpu.counters().bytes_sent, 64 * kib);
}

TEST_F(Scheduling, PollingAloneFinishesAReadAfterFramesStop) {
    FakeGpu gpu(device, {.frame_budget = 64 * kib});
    auto read = gpu.read(picture(5));
    while (!read->outcome()) {
        gpu.poll();
    }
    EXPECT_TRUE(holds(read->take().value().pixels, 5));
    EXPECT_FALSE(read->take());
    EXPECT_NE(device.readback_allocator, std::this_thread::get_id()) << "it was not warmed up";
}

TEST_F(Scheduling, AnotherThreadLeavesTheQueuesAloneUnlessTheyHaveALock) {
    FakeGpu gpu(device, {.frame_budget = 64 * kib});
    auto read = gpu.read(picture());
    const int submits = device.submits;
    EXPECT_EQ(std::async([&] { return read->wait(40ms); }).get().error().code(), ErrorCode::timeout);
    EXPECT_EQ(device.submits, submits);
    EXPECT_TRUE(std::async([&] { return gpu.drain(); }).get());
    EXPECT_EQ(read->outcome(), Outcome::done);
}

TEST_F(Scheduling, AStreamOrAGroupArrivesInOrder) {
    FakeGpu gpu(device, {.frame_budget = 64 * kib});
    const FakeImage large = picture();
    const FakeImage small;
    ASSERT_TRUE(gpu.warm_up_read(large));
    FakeWork work = gpu.record();
    work.read(large, noted(1, 5));
    work.read(small, noted(2, 5));
    work.read(small, noted(3));
    std::array<sf::GroupRead, 2> group{{{large, noted(4)}, {small, noted(5)}}};
    EXPECT_TRUE(work.read(group));
    work.submitted();
    while (order.size() < 5) {
        gpu.frame();
    }
    EXPECT_THAT(order, ElementsAre(3, 1, 2, 4, 5));
}

TEST_F(Scheduling, AGroupIsRefusedTogether) {
    FakeGpu gpu(device, {.memory_cap = 1280 * kib});
    const FakeImage image = picture();
    const FakeImage empty{{0, 0}};
    device.stalled = true;
    gpu.read(image);
    FakeWork work = gpu.record();
    std::array<sf::GroupRead, 2> group{{{image, noted(1)}, {empty, noted(2)}}};
    EXPECT_EQ(work.read(group).error().code(), ErrorCode::empty);
    group[1].source = image;
    EXPECT_EQ(work.read(group).error().code(), ErrorCode::memory_cap);
    EXPECT_EQ(gpu.counters().reads_refused, 2);
    EXPECT_EQ(gpu.counters().read_memory_in_use, 512 * kib);

    device.stalled = false;
    ASSERT_TRUE(gpu.drain());
    EXPECT_TRUE(work.read(group));
    work.submitted();
    ASSERT_TRUE(gpu.drain());
    EXPECT_THAT(order, ElementsAre(1, 2));
}

TEST_F(Scheduling, DropOldestTakesUnseenResultsAndNothingElse) {
    device.unified_memory = true;
    FakeGpu gpu(device, {.memory_cap = 768 * kib});
    std::vector<sf::Read> reads;
    reads.reserve(6);
    for (std::uint8_t number = 0; number < 6; ++number) {
        reads.push_back(
            *gpu.read(picture(number), {.overflow = number == 0 ? Overflow::refuse : Overflow::drop_oldest}));
    }
    ASSERT_TRUE(gpu.drain());
    for (std::uint8_t number = 0; number < 6; ++number) {
        EXPECT_EQ(reads[number].outcome(), number >= 1 && number <= 3 ? Outcome::dropped : Outcome::done);
    }
    EXPECT_EQ(gpu.read(picture(), {.overflow = Overflow::drop_oldest}).error().code(), ErrorCode::memory_cap);
    EXPECT_TRUE(holds(reads[5].take().value().pixels, 5));
    EXPECT_FALSE(reads[1].take().value().pixels);
    EXPECT_EQ(gpu.counters().reads_dropped, 3);
}

TEST_F(Scheduling, DropOldestUnderASteadyOverloadStillDelivers) {
    FakeGpu gpu(device, {.memory_cap = 2048 * kib, .frame_budget = 64 * kib});
    ASSERT_TRUE(gpu.warm_up_read(picture()));
    for (int number = 0; number < 40; ++number) {
        EXPECT_TRUE(gpu.read(picture(), {.overflow = Overflow::drop_oldest, .on_done = [](const sf::ReadResult&) {}}));
    }
    EXPECT_GE(gpu.counters().reads_done, 9);
    EXPECT_GE(gpu.counters().reads_dropped, 25);
}

TEST_F(Scheduling, WaitLosesNothingToASlowConsumer) {
    FakeGpu gpu(device, {.memory_cap = 1024 * kib});
    std::list<std::future<bool>> consumers;
    for (std::uint8_t number = 0; number < 20; ++number) {
        const auto consume = [&consumers, number](sf::ReadResult result) {
            consumers.push_back(std::async(std::launch::async, [number, borrowed = std::move(result.pixels)]() mutable {
                const sf::Pixels pixels = std::move(borrowed);
                std::this_thread::sleep_for(2ms);
                return holds(pixels, number);
            }));
        };
        EXPECT_TRUE(gpu.read(picture(number), {.overflow = Overflow::wait, .on_done = consume}));
    }
    ASSERT_TRUE(gpu.drain());
    EXPECT_EQ(std::ranges::count_if(consumers, [](auto& consumer) { return consumer.get(); }), 20);
    EXPECT_LE(gpu.counters().peak_read_memory, 1024 * kib);
}

TEST_F(Scheduling, AWaitThatCouldNeverEndIsAnError) {
    FakeGpu gpu(device, {.memory_cap = 600 * kib, .consumer_timeout = 20ms});
    FakeWork work = gpu.record();
    const auto untaken = work.read(picture());
    EXPECT_EQ(work.read(picture(), {.overflow = Overflow::wait}).error().code(), ErrorCode::not_submitted);
    work.submitted();
    EXPECT_EQ(gpu.read(picture(), {.overflow = Overflow::wait}).error().code(), ErrorCode::timeout);

    sf::Status inner;
    gpu.read({}, {.on_done = [&](const sf::ReadResult&) { inner = gpu.drain(); }});
    EXPECT_TRUE(gpu.drain());
    EXPECT_EQ(inner.error().code(), ErrorCode::invalid_argument);

    device.stalled = true;
    gpu.read({});
    EXPECT_EQ(gpu.drain(1ms).error().code(), ErrorCode::timeout);
    device.stalled = false;
}

TEST_F(Scheduling, DrainDoesNotWaitForWhatAnotherThreadKeepsSubmitting) {
    device.queues_locked = true;
    for (const bool ends_at_once : {false, true}) {
        FakeGpu gpu(device, {.frame_budget = 64 * kib});
        ASSERT_TRUE(gpu.warm_up_read(picture()));
        int left = 1000;
        // The other thread keeps in step, so that there is never a moment without work.
        std::function<void(const sf::ReadResult&)> submit_more = [&](const sf::ReadResult&) {
            const std::jthread other([&] {
                if (--left > 0) {
                    gpu.read({}, {.on_done = submit_more});
                }
                if (ends_at_once) {
                    gpu.frame();
                }
            });
        };
        order.clear();
        gpu.read(picture(), noted(1));
        gpu.read({}, {.on_done = submit_more});
        EXPECT_TRUE(gpu.drain());
        EXPECT_THAT(order, ElementsAre(1));
        EXPECT_GT(std::exchange(left, 0), 0);
        gpu = {};
    }
}

TEST_F(Scheduling, DrainWaitsForWhatItsOwnCallbacksSubmit) {
    FakeGpu gpu(device);
    gpu.read({}, {.on_done = [&](const sf::ReadResult&) { gpu.read(picture(), noted(1)); }});
    EXPECT_TRUE(gpu.drain());
    EXPECT_THAT(order, ElementsAre(1));
}

TEST_F(Scheduling, AWarmUpInMidGameCoversTheFramesInFlightAndADeliveryOnAnotherThread) {
    device.unified_memory = true;
    FakeGpu gpu(device, {.works_in_flight = 3});
    const FakeImage image;
    const auto three_frames = [&](int reads) {
        device.stalled = true;
        for (int number = 0; number < 3; ++number) {
            FakeWork work = gpu.record();
            for (int i = 0; i < reads; ++i) {
                work.read(image, {.on_done = [](const sf::ReadResult&) {}});
            }
            work.submitted();
        }
        device.stalled = false;
    };
    ASSERT_TRUE(gpu.warm_up_read(image));
    gpu.read(image, {.on_done = [&](const sf::ReadResult&) {
                 three_frames(1);
                 EXPECT_TRUE(std::async([&] { return gpu.warm_up_read(image, {}, 150); }).get());
             }});
    ASSERT_TRUE(gpu.drain());
    const std::uint64_t before = heap_allocations();
    three_frames(50);
    gpu.poll();
    EXPECT_EQ(heap_allocations(), before);
    EXPECT_EQ(gpu.counters().reads_done, 154);
}

TEST_F(Scheduling, ACallbackMayDestroyTheGpu) {
    auto gpu = std::make_unique<FakeGpu>(device);
    FakeWork work = gpu->record();
    work.read(FakeImage{}, {.on_done = [&](const sf::ReadResult& result) {
                  gpu.reset();
                  EXPECT_TRUE(holds(result.pixels, 0));
              }});
    work.read(FakeImage{}, noted(2));
    work.read(picture(), noted(3));
    work.submitted();
    gpu->poll();
    EXPECT_THAT(order, ElementsAre(2, 3));
    EXPECT_EQ(device.live_resources, 0);
}

TEST_F(Scheduling, ACallbackMayEndTheWorkOrTheGpuThatAReadIsWaitingIn) {
    for (const bool destroy_gpu : {false, true}) {
        auto gpu = std::make_unique<FakeGpu>(device, sf::GpuOptions{.memory_cap = 512 * kib});
        FakeWork work;
        gpu->read(picture(), {.on_done = [&](const sf::ReadResult&) { destroy_gpu ? gpu.reset() : void(work = {}); }});
        work = gpu->record();
        EXPECT_EQ(work.read(picture(), {.overflow = Overflow::wait}).error().code(), ErrorCode::closed);
    }
    EXPECT_EQ(device.live_resources, 0);
}

TEST_F(Scheduling, AWaitOnARecordingThreadDoesNotNeedTheThreadThatSubmits) {
    device.transfer_queue = true;
    FakeGpu gpu(device, {.memory_cap = 512 * kib, .consumer_timeout = 2s});
    const FakeImage image = picture();
    gpu.read({});
    for (std::uint64_t number = 0; number < 6; ++number) {
        FakeWork work = gpu.record();
        sf::ReadRequest request = noted(number);
        request.overflow = Overflow::wait;
        ASSERT_TRUE(std::async([&] { return work.read(image, std::move(request)); }).get());
        work.submitted();
    }
}

TEST_F(Scheduling, AFrameNumberThatStandsStillDoesNotStarveReads) {
    FakeGpu gpu(device, {.frame_budget = 128 * kib});
    FakeWork work = gpu.record({.number = 7});
    const auto read = work.read(picture());
    work.submitted();
    for (int i = 0; i < 1000 && !read->outcome(); ++i) {
        std::this_thread::sleep_for(5ms);
        gpu.record({.number = 7}).submitted();
    }
    EXPECT_EQ(read->outcome(), Outcome::done);
}

TEST_F(Scheduling, WarmUpsAddUpAndDoNotPileUpOverResizes) {
    FakeGpu gpu(device, {.works_in_flight = 12});
    const std::array images{picture(), FakeImage{{256, 256}, 0, 1}, FakeImage{{200, 200}, 0, 2}};
    for (const FakeImage& image : images) {
        ASSERT_TRUE(gpu.warm_up_read(image));
    }
    const int resources = device.live_resources;
    device.stalled = true;
    for (int i = 0; i < 12; ++i) {
        ASSERT_TRUE(gpu.read(images[i % 3]));
    }
    EXPECT_EQ(device.live_resources, resources);
    device.stalled = false;

    gpu = FakeGpu(device);
    sf::Preset preset = sf::presets::cross_fade();
    preset.capture_size = {0, 100};
    for (std::uint32_t width = 300; width < 400; ++width) {
        const FakeImage screen{{width, 200}};
        ASSERT_TRUE(gpu.warm_up(preset, screen) && gpu.warm_up_read(screen) &&
                    gpu.warm_up_freeze(screen, {.blur = 0.1F}));
    }
    constexpr std::uint64_t screen_bytes = std::uint64_t{400} * 200 * 4;
    EXPECT_LE(gpu.counters().read_memory, 8 * screen_bytes);
    EXPECT_LE(gpu.counters().still_memory, 3 * screen_bytes);
}

TEST_F(Scheduling, ThePipelinesOfDiscardedEffectsDoNotPileUp) {
    FakeGpu gpu(device);
    int settled = 0;
    for (std::uint64_t version = 1; version < 20; ++version) {
        const auto reloaded = std::make_shared<sf::CompiledEffect>(sf::CompiledEffect{.name = "mine", .hash = version});
        FakeWork work = gpu.record();
        ASSERT_TRUE(work.draw({.effect = reloaded, .progress = 0.5F}, picture()));
        work.submitted();
        settled = version == 2 ? device.live_resources.load() : settled;
    }
    EXPECT_EQ(device.live_resources, settled);
}

TEST_F(Scheduling, SizesThatTakeTurnsInOneViewStopAllocating) {
    FakeGpu gpu(device);
    const std::array images{picture(), FakeImage{{200, 200}}, FakeImage{{180, 200}}, FakeImage{{32, 32}}};
    std::uint64_t settled = 0;
    for (int number = 0; number < 50; ++number) {
        settled = number == 3 ? gpu.counters().allocations : settled;
        FakeWork work = gpu.record();
        for (const FakeImage& image : images) {
            ASSERT_TRUE(work.freeze(image) && work.draw({.progress = 0.5F, .from = image}, image));
        }
        work.submitted();
    }
    EXPECT_EQ(gpu.counters().allocations, settled);
}

TEST_F(Scheduling, DestroyingTheGpuWaitsForAReaderOnAnotherThread) {
    auto gpu = std::make_unique<FakeGpu>(device);
    auto read = gpu->read(picture(3));
    ASSERT_TRUE(read->wait(10s));
    std::promise<void> reading;
    std::jthread reader([&] {
        const sf::Pixels pixels = std::move(read->take().value().pixels);
        const auto bytes = pixels.view().bytes;
        reading.set_value();
        std::this_thread::sleep_for(20ms);
        EXPECT_EQ(bytes.back(), std::byte{3});
        EXPECT_GT(device.live_resources, 0);
    });
    reading.get_future().wait();
    gpu.reset();
    EXPECT_EQ(device.live_resources, 0);
}

// It takes TSan to fail this one.
TEST_F(Scheduling, TheGpuMayBeDestroyedJustAfterAWaitOnAnotherThread) {
    device.unified_memory = true;
    FakeGpu doomed(device);
    sf::Read read = *doomed.read({});
    // Relaxed, so that nothing but the library orders the two threads.
    std::atomic<bool> waited = false;
    const std::jthread waiter([&] {
        EXPECT_TRUE(read.wait(std::chrono::seconds(60)));
        waited.store(true, std::memory_order_relaxed);
    });
    while (!waited.load(std::memory_order_relaxed)) {
        std::this_thread::yield();
    }
    doomed = {};
    EXPECT_EQ(read.outcome(), sf::Outcome::done);
}

TEST_F(Scheduling, AWarmFrameDoesNotTouchTheHeap) {
    for (const bool transfer_queue : {false, true}) {
        device.transfer_queue = transfer_queue;
        FakeGpu gpu(device, {.memory_cap = 2560 * kib});
        const FakeImage screen = picture();
        const sf::Preset preset = sf::presets::shatter(0.2);
        ASSERT_TRUE(gpu.warm_up(preset, screen) && gpu.warm_up_freeze(screen) && gpu.warm_up_read(screen, {}, 5));
        sf::Player player;
        const std::uint64_t before = heap_allocations();
        for (int number = 0; number < 100; ++number) {
            if (number % 7 == 0) {
                player.play(preset, {.on_covered = [] {}, .on_finished = [](Outcome) {}});
            }
            device.stalled = number > 93; // Long enough to reach the cap.
            FakeWork work = gpu.record();
            work.draw(player.tick(0.04), screen);
            if (number % 50 == 0) {
                work.freeze(screen);
            }
            work.read(screen, {.on_done = [](const sf::ReadResult&) {}});
            work.read(FakeImage{{0, 0}});
            work.submitted();
        }
        device.stalled = false;
        EXPECT_EQ(heap_allocations(), before);
        EXPECT_GT(gpu.counters().reads_refused, 0);
        EXPECT_GT(gpu.counters().reads_done, 80);
    }
}

TEST_F(Scheduling, ManyThreadsMayRecordCancelPollAndTrimAtOnce) {
    device.queues_locked = device.transfer_queue = true;
    FakeGpu gpu(device, {.memory_cap = 2048 * kib, .frame_budget = 300 * kib});
    std::atomic<std::uint64_t> ended = 0;
    const auto hammer = [&](std::uint8_t content) {
        for (std::uint32_t i = 0; i < 300; ++i) {
            const FakeImage image{{1 + i * 37 % 200, 1 + i * 11 % 200}, content, content};
            FakeWork work = gpu.record();
            const auto still = work.freeze(image);
            auto read =
                work.read(*still, {.output = sf::Output::raw, .on_done = [&, content](const sf::ReadResult& result) {
                                       ++ended;
                                       EXPECT_TRUE(result.outcome != Outcome::done || holds(result.pixels, content));
                                   }});
            if (i % 9 != 0) {
                work.submitted();
            }
            if (i % 5 == 0) {
                read->cancel();
                gpu.trim();
            }
            gpu.poll();
        }
    };
    {
        const std::array threads{std::jthread(hammer, 1), std::jthread(hammer, 2), std::jthread(hammer, 3)};
    }
    ASSERT_TRUE(gpu.drain());
    const sf::Counters counters = gpu.counters();
    EXPECT_EQ(ended, counters.reads_accepted);
    EXPECT_EQ(counters.reads_accepted + counters.reads_refused, 900);
    EXPECT_GT(counters.reads_done, 0);
    EXPECT_EQ(counters.read_memory_in_use, 0);
}

/// Plays a script of calls on a Gpu whose limits are tight, and notes how each read ends.
struct Scripted {
    static constexpr std::uint64_t cap = 1024 * kib;
    static constexpr std::uint64_t budget = 100 * kib;

    void read(std::uint16_t dice) {
        const std::size_t number = reads.size();
        const FakeImage image{{1U + dice % 251, 1U + dice % 241}, static_cast<std::uint8_t>(number)};
        const auto verify = [this, number](sf::ReadResult result) {
            ++endings[number];
            wrong +=
                result.outcome == Outcome::done && !holds(result.pixels, static_cast<std::uint8_t>(number)) ? 1 : 0;
            borrowed[number % borrowed.size()] = std::move(result.pixels);
        };
        const auto overflow = dice % 3 == 0 ? Overflow::drop_oldest : Overflow::refuse;
        if (const auto accepted =
                works[dice % 2].read(image, {.overflow = overflow, .stream = dice % 5U, .on_done = verify})) {
            reads.push_back(*accepted);
            endings.push_back(0);
        }
    }

    void act(std::uint16_t word) {
        const auto dice = static_cast<std::uint16_t>(word / 12);
        FakeWork& work = works[dice % 2];
        switch (word % 12) {
        case 0: work = gpu.record(); break;
        case 1: device.stalled = !device.stalled; break;
        case 2: (reads.empty() ? sf::Read() : reads[dice % reads.size()]).cancel(); break;
        case 3: borrowed[dice % borrowed.size()] = {}; break;
        case 4: device.lost = device.lost || dice % 16 == 1; break;
        case 5:
        case 6:
        case 7:
            work.submitted();
            work = gpu.record();
            break;
        default: read(dice);
        }
    }

    FakeDevice& device;
    std::vector<sf::Read> reads{};
    std::vector<int> endings{};
    int wrong = 0;
    std::array<sf::Pixels, 3> borrowed{};
    FakeGpu gpu{device, {.memory_cap = cap, .frame_budget = budget}};
    std::array<FakeWork, 2> works{gpu.record(), gpu.record()};
};

RC_GTEST_PROP(Reads, EndExactlyOnceWithTheirOwnPixelsAndWithinTheLimits, (bool unified, bool transfer_queue)) {
    FakeDevice device;
    device.unified_memory = unified;
    device.transfer_queue = transfer_queue;
    Scripted scripted{device};
    for (const auto word :
         *rc::gen::container<std::vector<std::uint16_t>>(rc::gen::resize(100, rc::gen::arbitrary<std::uint16_t>()))) {
        scripted.act(word);
    }
    device.stalled = false;
    const sf::Counters counters = scripted.gpu.counters();
    scripted.gpu = {};
    RC_ASSERT(scripted.endings == std::vector<int>(counters.reads_accepted, 1));
    RC_ASSERT(scripted.wrong == 0);
    RC_ASSERT(counters.peak_read_memory <= Scripted::cap);
    RC_ASSERT(counters.peak_frame_bytes <= Scripted::budget);
    RC_ASSERT(counters.reads_accepted == counters.reads_done + counters.reads_cancelled + counters.reads_dropped +
                                             counters.reads_failed + counters.reads_pending);
    RC_ASSERT(device.live_resources == 0);
}

} // namespace
} // namespace test
