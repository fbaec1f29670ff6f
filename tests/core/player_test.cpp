// One run: its clock, its handshake with the renderer, and its outcome.
#include "core/playing.hpp"

#include <cmath>
#include <deque>
#include <future>

namespace test {
namespace {

using sf::Outcome;
using testing::ElementsAre;
using testing::HasSubstr;

TEST_F(Playing, HoldsUntilACoveredFrameWasSubmitted) {
    player.play(sf::presets::cross_fade(), noted("a"));
    for (int i = 0; i < 5; ++i) {
        const sf::Step step = player.tick(sixtieth);
        EXPECT_EQ(step.progress(), 0);
        EXPECT_FALSE(step.hides_scene());
        gpu.record().draw(step, FakeImage{}); // Thrown away.
    }
    frame();
    EXPECT_THAT(events, ElementsAre());
    EXPECT_GT(frame().progress(), 0);
    EXPECT_THAT(events, ElementsAre("a covered"));
}

TEST_F(Playing, AHalfSecondTakesThirtyOneUpdatesWhicheverEndCovers) {
    for (const sf::Preset& preset :
         {sf::presets::fade_out(0.5), sf::presets::fade_in(0.5), sf::presets::cross_fade(0.5)}) {
        events.clear();
        const auto run = player.play(preset, noted("a"));
        for (int i = 0; i < 30; ++i) {
            frame();
        }
        EXPECT_EQ(run->outcome(), std::nullopt);
        frame();
        EXPECT_EQ(run->outcome(), Outcome::done);
        frame();
        EXPECT_THAT(events, ElementsAre("a covered", "a done"));
    }
}

TEST_F(Playing, CapsEachStepAndIgnoresNonsense) {
    player.play(sf::presets::fade_out(0.5));
    const float first = frame(8).progress();
    EXPECT_FLOAT_EQ(first, 1.0F / 15);
    EXPECT_EQ(frame(-1).progress(), first);
    EXPECT_EQ(frame(NAN).progress(), first);
    EXPECT_FLOAT_EQ(frame(INFINITY).progress(), 2.0F / 15);
}

TEST_F(Playing, OfNoLengthIsACutThatStillCovers) {
    player.play(sf::presets::cross_fade(0), noted("a"));
    EXPECT_FALSE(frame().idle());
    EXPECT_TRUE(frame().idle());
    EXPECT_THAT(events, ElementsAre("a covered", "a done"));
}

TEST_F(Playing, MovesOnWhenNothingRendersButNotAfterOneLongTick) {
    player.play(sf::presets::cross_fade(), noted("a"));
    player.tick(100);
    int ticks = 0;
    for (; events.empty(); ++ticks) {
        player.tick(100);
    }
    EXPECT_NEAR(ticks, 30, 1);
    EXPECT_THAT(events, ElementsAre("a covered"));
}

TEST_F(Playing, FailsRatherThanCoversIfItsDrawsAreRefused) {
    for (const std::uint32_t side : {99999U, 0U}) {
        player.play(sf::presets::cross_fade(), noted("a"));
        while (player.playing()) {
            gpu.show(player.tick(1), {{side, side}});
        }
    }
    EXPECT_THAT(events, ElementsAre("a failed", "a covered", "a done")) << "only a minimised window moves on";
}

TEST_F(Playing, AnEarlierRefusalDoesNotFailACoverInAMinimisedWindow) {
    player.play(sf::presets::fade_out(0.1), noted("a"));
    gpu.show(player.tick(sixtieth), {{99999, 99999}});
    while (player.playing()) {
        gpu.show(player.tick(1), {{0, 0}});
    }
    EXPECT_THAT(events, ElementsAre("a covered", "a done"));
}

TEST_F(Playing, AFinishedCoverSurvivesARunThatIsStoppedUnseenOrTurnedRound) {
    player.fade_to_black(0);
    frame();
    frame();
    player.play(sf::presets::cross_fade());
    player.stop();
    EXPECT_TRUE(frame().hides_scene());
    player.play(sf::presets::fade_out(1, {1, 1, 1, 1}));
    frame();
    player.reverse();
    while (player.playing()) {
        frame();
    }
    const sf::Step last = frame();
    EXPECT_TRUE(last.hides_scene());
    player.force_clear();
    EXPECT_FALSE(last.hides_scene());
}

TEST_F(Playing, OffersItsFrozenFrameForReading) {
    player.play(sf::presets::cross_fade());
    const sf::Step step = player.tick(0);
    EXPECT_FALSE(step.frozen());
    gpu.show(step, {.content = 9});
    FakeWork work = gpu.record();
    auto read = work.read(step.frozen(), {.output = sf::Output::raw});
    work.submitted();
    ASSERT_TRUE(gpu.drain());
    EXPECT_TRUE(holds(read->take().value().pixels, 9));
}

TEST_F(Playing, ALateAnswerDoesNotSatisfyANewerRun) {
    player.play(sf::presets::cross_fade(), noted("a"));
    FakeWork lagging = gpu.record();
    lagging.draw(player.tick(0), FakeImage{.content = 1});
    player.play(sf::presets::cross_fade(), noted("b"));
    const sf::Step step = player.tick(0);
    lagging.submitted();
    player.tick(0);
    EXPECT_THAT(events, ElementsAre("a replaced"));

    gpu.show(step, {.content = 2});
    gpu.show(player.tick(sixtieth), {.content = 3});
    EXPECT_THAT(events, ElementsAre("a replaced", "b covered"));
    EXPECT_EQ(device.take_draws().back().from, 2);
}

TEST_F(Playing, StopCancelsAPendingCapture) {
    player.play(sf::presets::cross_fade(), noted("a"));
    const sf::Step lagging = player.tick(0);
    player.stop();
    gpu.show(lagging);
    EXPECT_TRUE(frame().idle());
    EXPECT_EQ(gpu.counters().captures + device.take_draws().size() + device.submits, 0);
    EXPECT_THAT(events, ElementsAre("a cancelled"));
}

TEST_F(Playing, OnlyForceClearRemovesAFinishedCoverAndStepsHandedOut) {
    player.play(sf::presets::fade_out(0));
    frame();
    frame();
    player.stop();
    const sf::Step lagging = frame();
    EXPECT_TRUE(lagging.hides_scene());
    EXPECT_FALSE(player.playing());
    player.force_clear();
    device.take_draws();
    gpu.show(lagging);
    EXPECT_TRUE(frame().idle());
    EXPECT_THAT(device.take_draws(), testing::IsEmpty());
}

TEST_F(Playing, CanEndOnTheFrozenFrame) {
    player.play({.from = sf::Live{}, .to = sf::Frozen{}, .seconds = 0}, noted("a"));
    gpu.show(player.tick(0), {.content = 7});
    while (player.playing()) {
        frame();
    }
    frame();
    EXPECT_EQ(device.take_draws().back().from, 7);
    EXPECT_THAT(events, ElementsAre("a covered", "a done"));
}

TEST_F(Playing, ARunStartedInACallbackLeavesNoGap) {
    player.play(sf::presets::fade_out(0),
                {.on_finished = [&](Outcome) { player.play(sf::presets::fade_in(), noted("b")); }});
    frame();
    EXPECT_TRUE(frame().hides_scene());
    EXPECT_TRUE(player.playing());
}

TEST_F(Playing, EndsItsRunWhenDestroyedEvenFromACallback) {
    auto owned = std::make_unique<sf::Player>();
    owned->play(sf::presets::fade_in(), {.on_covered = [&] { owned.reset(); }, .on_finished = noted("a").on_finished});
    gpu.show(owned->tick(0));
    EXPECT_TRUE(owned->tick(0).idle());
    EXPECT_THAT(events, ElementsAre("a cancelled"));
}

TEST_F(Playing, HoldsWhileTheEffectCompilesOnAnotherThread) {
    std::promise<void> go;
    device.compile_effect = [&, caller = std::this_thread::get_id()] {
        EXPECT_NE(std::this_thread::get_id(), caller);
        go.get_future().wait();
        return sf::Status(sf::Error(sf::ErrorCode::driver, "no such luck"));
    };
    const auto run = player.play(sf::presets::shatter());
    for (int i = 0; i < 10; ++i) {
        EXPECT_EQ(frame().progress(), 0);
    }
    go.set_value();
    while (player.playing()) {
        player.tick(0);
    }
    EXPECT_EQ(run->outcome(), Outcome::failed);
    EXPECT_STREQ(run->error().message(), "no such luck");
}

TEST_F(Playing, RefusesABadPresetAndCarriesOn) {
    const auto run = player.play(sf::presets::fade_out());
    const auto message = [&](const sf::Preset& preset, sf::PlayOptions options = {}) {
        return std::string(player.play(preset, std::move(options)).error().message());
    };
    EXPECT_THAT(message({.effect = nullptr}), HasSubstr("effect is null"));
    EXPECT_THAT(message({.seconds = -1}), HasSubstr("preset.seconds"));
    EXPECT_THAT(message({.seconds = NAN}), HasSubstr("preset.seconds"));
    EXPECT_THAT(message({.to = sf::Still{}}), HasSubstr("preset.to is an empty Still"));
    EXPECT_THAT(message({.to = sf::Live{}}, noted("b")), HasSubstr("could never happen"));
    EXPECT_THAT(message({.effect = sf::effects::iris(), .settings = {{"orign", 1}}}),
                HasSubstr("no parameter 'orign'"));
    EXPECT_THAT(message({.effect = sf::effects::iris(), .settings = {{"origin", {1, 2, 3}}}}), HasSubstr("takes 2"));
    EXPECT_THAT(message({.effect = sf::effects::iris(), .settings = {{"origin", NAN}}}), HasSubstr("finite"));
    EXPECT_EQ(run->outcome(), std::nullopt);
}

TEST_F(Playing, WorksWithARenderThreadThatLags) {
    std::mutex mutex;
    std::deque<std::pair<sf::Step, std::uint8_t>> queue;
    std::jthread renderer([&](const std::stop_token& stop) {
        while (!stop.stop_requested()) {
            std::unique_lock lock(mutex);
            if (queue.size() < 3) {
                continue;
            }
            const auto [step, scene] = queue.front();
            queue.pop_front();
            lock.unlock();
            gpu.show(step, {.content = scene});
        }
    });
    std::uint8_t scene = 0;
    for (std::uint8_t number = 0; number < 20; ++number) {
        const auto run = player.play(sf::presets::cross_fade(0.1), {.on_covered = [&] { ++scene; }});
        while (!run->outcome()) {
            if (const std::lock_guard lock(mutex); queue.size() < 4) {
                queue.emplace_back(player.tick(sixtieth), scene);
            }
        }
        EXPECT_EQ(run->outcome(), Outcome::done);
    }
    renderer = {};
    // Every draw showed the scene from before its run's swap, so the stills count up without a gap.
    int still = 0;
    for (const FakeDevice::Drawn& drawn : device.take_draws()) {
        ASSERT_THAT(drawn.from - std::exchange(still, drawn.from), testing::AnyOf(0, 1));
    }
    EXPECT_EQ(still, 19);
}

} // namespace
} // namespace test
