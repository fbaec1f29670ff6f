// What a game does with runs: holds, turns, sequences, scene changes, events, sound and coroutines.
#include "core/playing.hpp"

#include <rapidcheck/gtest.h>

#include <set>

namespace test {
namespace {

using sf::Outcome;
using testing::ElementsAre;
using testing::HasSubstr;

class Flow : public Playing {
protected:
    /// Gives the progress of each step until the run has ended.
    std::vector<float> play_out() {
        std::vector<float> progress;
        while (player.playing() && progress.size() < 100) {
            progress.push_back(std::round(frame(1.0 / 32).progress() * 100) / 100);
        }
        return progress;
    }

    auto note(const std::string& what) {
        return [this, what](auto... value) { events.push_back((what + ... + (" " + testing::PrintToString(value)))); };
    }
};

/// Four ticks of `play_out`.
constexpr double brief = 0.125;

TEST_F(Flow, ReverseRunsProgressDownAndInvertSwapsTheEnds) {
    player.play(sf::presets::fade_out(brief), {.reverse = true});
    EXPECT_THAT(play_out(), ElementsAre(1, 0.75, 0.5, 0.25, 0));
    EXPECT_TRUE(frame().idle());
    player.play(sf::presets::fade_out(brief), {.invert = true});
    EXPECT_THAT(play_out(), ElementsAre(0, 0.25, 0.5, 0.75, 0));
    EXPECT_TRUE(frame().idle());
}

TEST_F(Flow, SpeedAndSecondsSetThePace) {
    player.play(sf::presets::fade_in(100), {.seconds = brief, .speed = 0.5});
    frame(1.0 / 32);
    EXPECT_EQ(frame(1.0 / 32).progress(), 0.125F);
    EXPECT_FALSE(player.set_speed(0));
    EXPECT_TRUE(player.set_speed(2));
    EXPECT_EQ(frame(1.0 / 32).progress(), 0.625F);
}

TEST_F(Flow, TurningRoundEndsAtTheStartWithoutCovering) {
    player.fade_to_black(brief, noted("a"));
    frame(1.0 / 32);
    frame(1.0 / 32);
    player.reverse();
    EXPECT_THAT(play_out(), ElementsAre(0.25, 0));
    EXPECT_TRUE(frame().idle());
    EXPECT_THAT(events, ElementsAre("a done"));
}

TEST_F(Flow, AHoldLastsUntilItIsReleasedOrTurnedRound) {
    for (const bool turn : {false, true}) {
        events.clear();
        player.force_clear();
        player.fade_to_black(brief, {.hold = true, .on_covered = note("covered"), .on_hold = note("hold")});
        EXPECT_EQ(play_out().size(), 100);
        EXPECT_TRUE(player.holding() && player.blocks_input());
        EXPECT_THAT(events, ElementsAre("covered", "hold"));
        turn ? player.reverse() : player.release();
        EXPECT_EQ(play_out().size(), turn ? 4 : 1);
        EXPECT_EQ(frame().hides_scene(), !turn);
        EXPECT_FALSE(player.blocks_input());
    }
}

TEST_F(Flow, ASceneChangeHidesTheSceneFromCoveredToReleased) {
    sf::Preset to_frozen{.to = sf::Frozen{}, .seconds = brief};
    for (const sf::Preset& preset : {sf::presets::fade_out(brief), sf::presets::cross_fade(brief), to_frozen}) {
        for (const bool reverse : {false, true}) {
            events.clear();
            player.change_scene(
                preset, {.reverse = reverse, .on_covered = note("load"), .on_finished = noted("a").on_finished});
            while (events.empty()) {
                frame();
            }
            for (int i = 0; i < 5; ++i) {
                EXPECT_TRUE(frame().hides_scene());
            }
            const std::uint64_t captures = gpu.counters().captures;
            player.release();
            EXPECT_GE(play_out().size(), 4);
            EXPECT_TRUE(frame().idle());
            EXPECT_EQ(gpu.counters().captures, captures) << "the new scene must not replace the still";
            EXPECT_THAT(events, ElementsAre("load", "a done"));
        }
    }
}

TEST_F(Flow, EventsComeInOrderAndThresholdsOnce) {
    sf::Preset preset = sf::presets::fade_out(brief / 2);
    player.play(preset, {.thresholds = {0.75F, 0.25F, 0.5F, 1},
                         .on_started = note("started"),
                         .on_progress = note("progress"),
                         .on_threshold = note("threshold"),
                         .on_covered = note("covered"),
                         .on_finished = noted("a").on_finished});
    EXPECT_THAT(events, ElementsAre());
    play_out();
    EXPECT_THAT(events, ElementsAre("started", "progress 0", "progress 0.5", "threshold 0.25", "threshold 0.5",
                                    "progress 1", "threshold 0.75", "threshold 1", "covered", "a done"));

    events.clear();
    preset.easing = sf::Ease::out_elastic;
    player.play(preset, {.reverse = true, .seconds = 1, .thresholds = {0.1F, 0.95F}, .on_threshold = note("at")});
    EXPECT_THAT(play_out(), testing::Each(testing::AllOf(testing::Ge(0), testing::Le(1))));
    EXPECT_THAT(events, ElementsAre("at 0.95", "at 0.1"));
}

TEST_F(Flow, APresetDecidesAboutPauseAndInput) {
    sf::Preset preset = sf::presets::fade_out(1);
    player.set_paused(true);
    player.play(preset);
    EXPECT_GT(frame().progress(), 0);
    player.stop();
    preset.runs_while_paused = preset.blocks_input = false;
    player.play(preset);
    EXPECT_EQ(frame().progress(), 0);
    EXPECT_FALSE(player.blocks_input());
    player.set_paused(false);
    EXPECT_GT(frame().progress(), 0);
}

TEST_F(Flow, ASoundStartsWithItsStepAndStopsOnlyIfTheRunIsCutShort) {
    player = sf::Player({.on_sound = [this](const sf::SoundCue& cue) {
        note(std::string(cue.action == sf::SoundCue::Action::start ? "start " : "stop ").append(cue.name))(
            cue.run, cue.volume, cue.pitch);
    }});
    sf::Preset preset = sf::presets::fade_in(brief);
    preset.sound = {"glass", 0.5F, 2};
    player.play(preset);
    play_out();
    player.play(preset);
    frame();
    player.stop();
    frame();
    EXPECT_THAT(events, ElementsAre("start glass 1 0.5 2", "start glass 2 0.5 2", "stop glass 2 0.5 2"));
}

TEST_F(Flow, ARandomPickIsSeededAndNeverRepeats) {
    std::vector<sf::Preset> presets(3, sf::presets::fade_in());
    for (std::size_t i = 0; i < presets.size(); ++i) {
        presets[i].sound.name = std::to_string(i);
    }
    const auto picks = [&](std::uint32_t seed) {
        std::string names;
        sf::Player seeded({.seed = seed, .on_sound = [&](const sf::SoundCue& cue) {
                               names += cue.action == sf::SoundCue::Action::start ? cue.name : "";
                           }});
        for (int i = 0; i < 30; ++i) {
            seeded.play_random(presets);
            seeded.tick(0);
        }
        return names;
    };
    const std::string names = picks(1);
    EXPECT_EQ(std::ranges::adjacent_find(names), names.end());
    EXPECT_EQ(std::set(names.begin(), names.end()).size(), 3);
    EXPECT_EQ(names, picks(1));
    EXPECT_NE(names, picks(2));
    EXPECT_FALSE(player.play_random({}));
}

TEST_F(Flow, ASequenceLoopsWithDelaysAndLeavesNoGap) {
    const sf::Sequence sequence{{{.preset = sf::presets::fade_out(brief / 2), .delay = brief / 2},
                                 {.preset = sf::presets::fade_out(1, {1, 1, 1, 1}), .seconds = brief / 2}},
                                2};
    player.play_sequence(sequence, {.on_step = note("step"),
                                    .on_covered = note("covered"),
                                    .on_step_done = note("done"),
                                    .on_finished = noted("all").on_finished});
    EXPECT_FALSE(frame(1.0 / 32).hides_scene());
    int ticks = 1;
    for (; player.playing(); ++ticks) {
        EXPECT_TRUE(frame(1.0 / 32).hides_scene()) << "tick " << ticks;
    }
    EXPECT_EQ(ticks, 13);
    EXPECT_THAT(events, ElementsAre("step 0", "covered", "done 0", "step 1", "done 1", "step 0", "done 0", "step 1",
                                    "done 1", "all done"));
    EXPECT_EQ(gpu.counters().captures, 0);
}

TEST_F(Flow, APictureThatWentWithItsGpuGivesWayToThePresetsColour) {
    const auto draws_on_a_new_gpu = [&] {
        gpu = FakeGpu(device);
        device.take_draws();
        EXPECT_TRUE(gpu.record().draw(player.tick(0), FakeImage{}));
        return device.take_draws();
    };
    const auto just_a_colour = ElementsAre(testing::Field(&FakeDevice::Drawn::from, -1));
    player.play({.to = sf::Frozen{}, .seconds = 0});
    while (player.playing()) {
        frame();
    }
    EXPECT_THAT(draws_on_a_new_gpu(), just_a_colour) << "as the picture that a run left";
    player.play(sf::presets::cross_fade());
    EXPECT_THAT(draws_on_a_new_gpu(), just_a_colour) << "as the start of the next run";
}

TEST_F(Flow, ASequenceThatCannotPlayIsRefused) {
    const auto message = [&](const sf::Sequence& sequence, sf::PlayOptions options = {}) {
        return std::string(player.play_sequence(sequence, std::move(options)).error().message());
    };
    EXPECT_THAT(message({}), HasSubstr("no steps"));
    EXPECT_THAT(message({{{.seconds = 0}}, sf::Sequence::forever}), HasSubstr("take no time"));
    EXPECT_THAT(message({{{}, {.delay = -1}}}), HasSubstr("steps[1]: delay"));
    EXPECT_THAT(message({{{}}}, {.invert = true}), HasSubstr("steps"));
    EXPECT_FALSE(player.playing());
}

/// The least that a game's own coroutine type has.
struct Task {
    // NOLINTNEXTLINE(readability-identifier-naming): the language names it.
    struct promise_type {
        Task get_return_object() { return {std::coroutine_handle<promise_type>::from_promise(*this)}; }
        std::suspend_never initial_suspend() { return {}; }
        std::suspend_always final_suspend() noexcept { return {}; }
        void return_void() {}
        void unhandled_exception() {}
    };

    std::coroutine_handle<promise_type> handle;
};

Task wait_and_note(sf::Run run, std::vector<std::string>* events, std::string who) {
    const Outcome outcome = co_await run;
    events->push_back(who + " " + name(outcome));
}

TEST_F(Flow, CoroutinesResumeInATickAndMayBeDestroyedWhileWaiting) {
    const sf::Run run = *player.fade_to_black(1, noted("run"));
    const std::array tasks{wait_and_note(run, &events, "first"), wait_and_note(run, &events, "gone"),
                           wait_and_note(run, &events, "last"), wait_and_note(sf::Run(), &events, "refused")};
    tasks[1].handle.destroy();
    player.stop();
    EXPECT_THAT(events, ElementsAre("refused failed"));
    frame();
    EXPECT_THAT(events, ElementsAre("refused failed", "run cancelled", "first cancelled", "last cancelled"));
    for (const int i : {0, 2, 3}) {
        tasks[i].handle.destroy();
    }
}

TEST_F(Flow, PreloadingCompilesOffThisThreadAndReportsOnIt) {
    device.compile_effect = [caller = std::this_thread::get_id()] {
        EXPECT_NE(std::this_thread::get_id(), caller);
        return sf::Status();
    };
    const auto ready = [this, caller = std::this_thread::get_id()](const sf::Status& status) {
        EXPECT_EQ(std::this_thread::get_id(), caller);
        events.emplace_back(name(status.error().code()));
    };
    ASSERT_TRUE(gpu.preload({sf::presets::shatter(), sf::presets::iris()}, FakeImage{}, ready));
    ASSERT_TRUE(gpu.preload({{.effect = nullptr}}, FakeImage{}, ready));
    while (events.size() < 2) {
        gpu.frame();
    }
    EXPECT_THAT(events, ElementsAre("none", "invalid_argument"));
    device.compile_effect = [] { return sf::Status(sf::Error(sf::ErrorCode::driver, "too late")); };
    const auto run = player.play(sf::presets::shatter(brief));
    play_out();
    EXPECT_EQ(run->outcome(), Outcome::done);

    ASSERT_TRUE(gpu.preload({}, FakeImage{}, ready));
    gpu = {};
    EXPECT_EQ(events.size(), 3);
}

/// Makes the calls of a script on a player, taking the next from wherever it is: outside, or in any callback.
struct Fuzzed {
    struct Counts {
        int covers = 0;
        int endings = 0;
        int late_events = 0;
    };

    sf::PlayOptions options(bool hold) {
        const auto event = [this, run = runs.size()](auto...) {
            runs[run].late_events += runs[run].endings;
            act();
        };
        return {.hold = hold,
                .thresholds = {0.5F},
                .on_started = event,
                .on_step = event,
                .on_progress = event,
                .on_threshold = event,
                .on_covered = [this, run = runs.size(), event] { event(++runs[run].covers); },
                .on_hold = event,
                .on_step_done = event,
                .on_finished =
                    [this, run = runs.size(), event](Outcome) {
                        event();
                        ++runs[run].endings;
                    }};
    }

    void started(const sf::Status& accepted) { runs.resize(runs.size() + (accepted ? 1 : 0)); }

    void act() {
        const int word = next < script.size() ? script[next++] : 255;
        const sf::Preset& preset = presets[word / 32 % presets.size()];
        switch (word % 32) {
        case 0:
        case 1: started(player->play(preset, options(word % 2 == 1))); break;
        case 2: started(player->change_scene(preset, options(true))); break;
        case 3:
            started(player->play_sequence({{{preset}, {.preset = presets[0], .reverse = true, .delay = 0.1}}, 2},
                                          options(false)));
            break;
        case 4: player->stop(); break;
        case 5: player->force_clear(); break;
        case 6: player->release(); break;
        case 7: player->reverse(); break;
        case 8: player->tick(0.05); break;
        case 31: break;
        default: gpu.show(player->tick(0.05));
        }
        blocked_when_idle = blocked_when_idle || (player->blocks_input() && !player->playing());
    }

    const std::vector<std::uint8_t>& script;
    std::size_t next = 0;
    std::array<sf::Preset, 3> presets{sf::presets::cross_fade(0.1), sf::presets::fade_out(0.1),
                                      sf::presets::fade_in(0)};
    std::vector<Counts> runs{};
    bool blocked_when_idle = false;
    FakeDevice device{};
    FakeGpu gpu{device};
    sf::Player* player = nullptr;
};

RC_GTEST_PROP(Runs, EndExactlyOnceAndUnblockInputWhateverIsCalledFromWhere, (bool destroyed_early)) {
    const auto script = *rc::gen::scale(
        3, rc::gen::container<std::vector<std::uint8_t>>(rc::gen::resize(100, rc::gen::arbitrary<std::uint8_t>())));
    Fuzzed fuzzed{script};
    RC_ASSERT(fuzzed.gpu.warm_up(fuzzed.presets[0], FakeImage{}).ok());
    {
        sf::Player player;
        fuzzed.player = &player;
        while (fuzzed.next < script.size()) {
            fuzzed.act();
        }
        // With nothing rendering, a released run still ends within its time-outs.
        player.release();
        for (int ticks = 0; ticks < 200 && !destroyed_early; ++ticks) {
            player.tick(0.05);
        }
        RC_ASSERT(destroyed_early || !player.blocks_input());
    }
    RC_ASSERT(!fuzzed.blocked_when_idle);
    for (const Fuzzed::Counts& run : fuzzed.runs) {
        RC_ASSERT(run.covers <= 1);
        RC_ASSERT(run.endings == 1);
        RC_ASSERT(run.late_events == 0);
    }
}

} // namespace
} // namespace test
