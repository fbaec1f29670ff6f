// What the plugin decides without a GPU: node outcomes, views, rectangles and pitches.
#include "unreal/theatre.hpp"

#include <gmock/gmock.h>

#include <cmath>
#include <numeric>
#include <random>

namespace {

using namespace stillframe;
using test::leg_of;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;
using unreal::Event;
using unreal::Layer;
using unreal::Programme;
using Kind = Programme::Kind;

/// Counts draws.
struct CountingDevice final : unreal::Device {
    std::uint32_t max_side() const override { return 4096; }
    bool supports(Format /*format*/) const override { return true; }
    std::unique_ptr<unreal::Texture> make_texture(Size /*size*/, Format /*format*/) override {
        return std::make_unique<unreal::Texture>();
    }
    std::unique_ptr<unreal::Staging> make_staging(Size /*size*/) override { return nullptr; }
    void copy(unreal::Texture& /*source*/, Rect /*rect*/, unreal::Texture& /*destination*/) override {}
    void draw(const unreal::Pass& /*pass*/) override { ++draws; }
    void download(unreal::Texture& /*source*/, Rect /*rect*/, unreal::Staging& /*destination*/) override {}
    void share(unreal::Texture& /*texture*/) override { ++shares; }

    int draws = 0;
    int shares = 0;
};

struct Devices {
    CountingDevice device;
};

class UnrealNodes : public testing::Test, protected Devices, protected test::Theatre {
protected:
    UnrealNodes() : Theatre(device) {
        order_frame = [] {
            auto order = std::make_shared<unreal::CaptureOrder>();
            order->target = std::make_shared<unreal::Texture>();
            order->size = {8, 8};
            order->format = Format::rgb10a2;
            return order;
        };
    }

    void frames(int count, bool rendered = true) {
        for (int i = 0; i < count; ++i) {
            tick();
            for (const Layer layer : {Layer::scene, Layer::ui}) {
                if (rendered) {
                    renderer.present(layer, screen, screen);
                }
            }
        }
    }

    static unreal::Leg material(bool captures) {
        unreal::Leg leg = leg_of(captures);
        leg.by_material = true;
        return leg;
    }

    std::ptrdiff_t count_of(Event event) const {
        return std::ranges::count(events, event, &std::pair<Event, float>::first);
    }

    unreal::Texture texture;
    unreal::Image screen{&texture, {8, 8}, {0, 0, 8, 8}, Format::bgra8};
};

TEST_F(UnrealNodes, WaitThroughAPendingCaptureAndThenGoIdle) {
    for (const char* node : {"first", "second"}) {
        log.clear();
        director.play(Programme{.legs = {leg_of(true)}}, waiter(node));
        frames(20, false);
        EXPECT_THAT(log, IsEmpty());
        EXPECT_EQ(director.progress(), 0);
        EXPECT_TRUE(director.blocks_input());
        frames(12);
        EXPECT_THAT(log, ElementsAre(node + std::string(":covered"), node + std::string(":completed")));
        EXPECT_TRUE(director.idle() && renderer.packet().idle());
    }
}

TEST_F(UnrealNodes, EndEvenIfNothingRenders) {
    director.play(Programme{.legs = {material(true)}}, waiter("play"));
    director.capture(order_frame(), waiter("capture"));
    frames(36, false);
    // The material must not get a later frame in the middle of its run.
    frames(10);
    EXPECT_EQ(device.draws, 0);
    EXPECT_THAT(log, ElementsAre("capture:cancelled", "play:covered", "play:completed"));
}

TEST_F(UnrealNodes, AreCancelledByEveryInterruption) {
    const std::vector<std::function<void(unreal::Director::Ticket)>> interruptions{
        [&](auto) { director.stop(); }, [&](auto) { director.force_clear(); }, [&](auto) { director.world_ends(); },
        [&](auto) { director.play(Programme{.legs = {leg_of(false)}}); }, [&](auto run) { director.cancel(run); }};
    for (const auto& interrupt : interruptions) {
        for (const int ticks : {0, 1}) {
            log.clear();
            const auto ticket = director.play(Programme{Kind::level, {leg_of(true)}}, waiter("node"));
            frames(ticks, false);
            interrupt(ticket);
            frames(30);
            EXPECT_THAT(log, ElementsAre("node:cancelled")) << "and no level is opened later";
            director.force_clear();
        }
    }
}

TEST_F(UnrealNodes, CapturesInFlightAreCancelled) {
    const std::vector<std::function<void(unreal::Director::Ticket)>> interruptions{
        [&](auto) { director.force_clear(); }, [&](auto) { director.world_ends(); },
        [&](auto capture) { director.cancel(capture); }, [&](auto) { director.close(); }};
    for (const auto& interrupt : interruptions) {
        log.clear();
        const auto ticket = director.capture(order_frame(), waiter("capture"));
        tick();
        interrupt(ticket);
        // The render thread lags, and still has the order.
        renderer.present(Layer::scene, screen, screen);
        frames(3);
        EXPECT_THAT(log, ElementsAre("capture:cancelled"));
    }
    EXPECT_EQ(device.draws, 0);
}

TEST_F(UnrealNodes, RefusalsCancelLaterAndSpareWhatIsPlaying) {
    director.play(Programme{.legs = {leg_of(false)}}, waiter("good"));
    director.play(Error(ErrorCode::invalid_argument, "no such effect"), waiter("asset"));
    director.play(Programme{Kind::random}, waiter("empty"));
    director.play(Programme{.legs = {leg_of(false)}, .speed = NAN}, waiter("speed"));
    EXPECT_THAT(log, IsEmpty());
    EXPECT_THAT(errors, ElementsAre("no such effect", HasSubstr("no preset"), HasSubstr("speed")));
    frames(12);
    EXPECT_THAT(log,
                ElementsAre("asset:cancelled", "empty:cancelled", "speed:cancelled", "good:covered", "good:completed"));
}

TEST_F(UnrealNodes, ARunThatCannotBeDrawnIsCancelledWithOneMessage) {
    screen.format = Format::unknown;
    director.play(Programme{Kind::level, {leg_of(true)}}, waiter("node"));
    frames(40);
    EXPECT_THAT(log, ElementsAre("node:cancelled"));
    // One from each thread.
    EXPECT_THAT(errors, ElementsAre(HasSubstr("pixel format"), HasSubstr("pixel format")));
}

TEST_F(UnrealNodes, ALevelOpensUnderCoverAndIsRevealedOnceLoaded) {
    director.play(Programme{.kind = Kind::level, .legs = {material(false)}, .level = "Cave"}, waiter("node"));
    director.travel_ends();
    director.release_hold();
    frames(12);
    EXPECT_THAT(log, ElementsAre("node:covered", "open Cave", "node:completed"));
    director.world_ends();
    director.reverse();
    frames(40);
    EXPECT_TRUE(director.holding());
    EXPECT_EQ(director.material().progress, 1);

    director.travel_ends();
    frames(3);
    EXPECT_EQ(director.material().progress, 0.75F) << "a material without Invert runs backwards";
    frames(10);
    EXPECT_TRUE(director.idle());
    EXPECT_EQ(director.material().props, nullptr);
    EXPECT_EQ(log.size(), 3U);
    EXPECT_EQ(count_of(Event::completed), 1);
    EXPECT_EQ(device.draws, 0);
}

TEST_F(UnrealNodes, ALevelThatIsTurnedBackOrStoppedAtItsCoverIsNotOpened) {
    director.play(Programme{Kind::level, {leg_of(false)}}, waiter("turned"));
    frames(3);
    director.reverse();
    frames(10);
    on_event = [&](Event event) { event == Event::covered ? director.stop() : void(); };
    director.play(Programme{Kind::level, {leg_of(false)}}, waiter("stopped"));
    frames(20);
    EXPECT_THAT(log, ElementsAre("turned:cancelled", "stopped:cancelled"));
}

TEST_F(UnrealNodes, ASequenceMixesMaterialsLayersAndSounds) {
    std::vector legs{material(true), leg_of(true), material(false)};
    legs[1].layer = Layer::ui;
    legs[1].has_sound = true;
    legs[2].material_inverts = legs[2].step.invert = legs[2].step.reverse = true;
    director.play(Programme{Kind::sequence, legs}, waiter("node"));
    frames(5);
    EXPECT_EQ(director.material().props, legs[0].props.get());
    EXPECT_EQ(material_frames.at(0)->outcome(), Outcome::done);
    EXPECT_EQ(device.shares, 1);
    EXPECT_EQ(sounding, nullptr);
    frames(9);
    EXPECT_EQ(director.sequence_step(), 1);
    EXPECT_TRUE(renderer.packet().draws(Layer::ui));
    EXPECT_EQ(director.material().props, nullptr);
    EXPECT_EQ(sounding, legs[1].props.get());
    frames(30);
    EXPECT_THAT(log, ElementsAre("node:covered", "node:completed"));
    EXPECT_EQ(count_of(Event::step_changed), 3);
    EXPECT_EQ(events.back().first, Event::sequence_completed);
    EXPECT_EQ(material_frames.size(), 1U);
    // It ended covered, so its last material stays.
    EXPECT_EQ(director.material().props, legs[2].props.get());
    EXPECT_EQ(director.material().progress, 0);
    EXPECT_TRUE(director.material().inverted);
    EXPECT_EQ(director.sequence_step(), -1);
    director.force_clear();
    EXPECT_EQ(director.material().props, nullptr);
}

TEST_F(UnrealNodes, ARandomRunUsesThePropsOfItsPick) {
    std::vector legs{material(false), material(false)};
    legs[0].has_sound = legs[1].has_sound = true;
    const unreal::Props* last = nullptr;
    for (int i = 0; i < 4; ++i) {
        director.play(Programme{Kind::random, legs});
        frames(2);
        EXPECT_EQ(director.material().props, sounding);
        EXPECT_NE(std::exchange(last, sounding), sounding);
    }
    director.stop();
    frames(1);
    EXPECT_EQ(sounding, nullptr);
}

TEST_F(UnrealNodes, ThresholdsStayAndPausingFollowsThePreset) {
    director.add_threshold(7);
    director.add_threshold(0.5F);
    for (const bool runs_paused : {false, true}) {
        unreal::Leg leg = leg_of(false);
        leg.step.preset.runs_while_paused = runs_paused;
        director.force_clear();
        director.play(Programme{.legs = {leg}});
        tick(true);
        EXPECT_EQ(director.progress(), runs_paused ? 0.125F : 0);
        // Otherwise nobody could reach the pause menu, and the run would never end.
        EXPECT_EQ(director.blocks_input(), runs_paused);
        tick(false);
        EXPECT_TRUE(director.blocks_input());
        frames(12);
    }
    EXPECT_EQ(count_of(Event::threshold), 4);
}

TEST_F(UnrealNodes, EachEndsExactlyOnceWhateverHappens) {
    std::mt19937 random(1);
    std::vector<int> endings;
    const auto counted = [&]() -> unreal::Waiter {
        endings.push_back(0);
        return [&, node = endings.size() - 1](unreal::Pin pin) {
            EXPECT_EQ(endings[node], 0);
            endings[node] += pin != unreal::Pin::covered ? 1 : 0;
        };
    };
    std::vector<std::weak_ptr<unreal::Props>> props;
    const auto any_leg = [&] {
        unreal::Leg leg = random() % 2 == 0 ? material(random() % 2 == 0) : leg_of(random() % 2 == 0);
        leg.step = {leg.step.preset, random() % 2 == 0, random() % 2 == 0, static_cast<double>(random() % 3) / 16};
        leg.has_sound = true;
        props.push_back(leg.props);
        return leg;
    };
    const auto act = [&] {
        switch (random() % 14) {
        case 0: director.stop(); break;
        case 1: director.force_clear(); break;
        case 2: director.reverse(); break;
        case 3: director.release_hold(); break;
        case 4: director.world_ends(); break;
        case 5: director.travel_ends(); break;
        case 6: director.capture(order_frame(), counted()); break;
        case 7: director.cancel(endings.size()); break;
        case 8:
        case 9:
            director.play(Programme{static_cast<Kind>(random() % 4), {any_leg(), any_leg()}, 2, 1, random() % 4 == 0},
                          counted());
            break;
        default: break;
        }
    };
    on_event = [&](Event /*event*/) { random() % 4 == 0 ? act() : void(); };
    for (int i = 0; i < 5000; ++i) {
        act();
        frames(static_cast<int>(random() % 4), random() % 4 != 0);
        // Nothing may be left on screen once the subsystem stops ticking.
        ASSERT_TRUE(!director.idle() || director.material().props == nullptr);
    }
    director.close();
    on_event = {};
    EXPECT_GT(endings.size(), 1000U);
    EXPECT_THAT(endings, testing::Each(1));
    // Props hold the engine's objects, so neither the render thread nor the collector may be the last to let go.
    EXPECT_TRUE(std::ranges::all_of(props, [](const auto& each) { return each.expired(); }));
}

TEST(UnrealPresets, NamesIgnoreCaseAndVectorsFitTheirParameters) {
    EXPECT_EQ(unreal::find_effect("IRIS"), effects::iris());
    EXPECT_EQ(unreal::find_effect("iri"), nullptr);
    unreal::Leg leg = leg_of(true, effects::iris());
    EXPECT_TRUE(unreal::set_vector(leg, "Origin", {0.25, 0.75, 9, 9}));
    EXPECT_TRUE(unreal::set_scalar(leg, "softness", 0.5));
    EXPECT_TRUE(validate(leg.step.preset));
    EXPECT_EQ(leg.step.preset.settings[0].value.numbers[1], 0.75);
    EXPECT_THAT(unreal::set_scalar(leg, "Radius", 1).error().message(), HasSubstr("'iris' has no parameter 'Radius'"));
    EXPECT_FALSE(unreal::set_texture(leg, "origin", nullptr));

    const Easing easing = unreal::easing_of([](double time) { return 0.1 + time * time * 0.5; });
    ASSERT_TRUE(validate(easing));
    EXPECT_NEAR(ease(easing, 0.3), 0.145, 1e-4);
    EXPECT_EQ(unreal::loops_of(false, 5), 1U);
    EXPECT_EQ(unreal::loops_of(true, 2), 3U);
    EXPECT_EQ(unreal::loops_of(true, 0), Sequence::forever);
}

TEST(UnrealViews, OnlyTheFirstGameViewIsOurs) {
    using Facts = unreal::ViewFacts;
    EXPECT_TRUE(unreal::is_primary_view({.game_view = true}));
    EXPECT_FALSE(unreal::is_primary_view({}));
    EXPECT_FALSE(unreal::is_primary_view({.game_view = true, .views_before = 1}));
    for (bool Facts::* flag :
         {&Facts::scene_capture, &Facts::reflection_capture, &Facts::planar_reflection, &Facts::stereo}) {
        Facts facts{.game_view = true};
        facts.*flag = true;
        EXPECT_FALSE(unreal::is_primary_view(facts));
    }
}

TEST(UnrealViews, TheHookFollowsWhateverWouldSpoilTheTransition) {
    using unreal::Hook;
    EXPECT_EQ(unreal::hook_for({}), Hook::tonemap);
    EXPECT_EQ(unreal::hook_for({.fxaa = true}), Hook::fxaa);
    EXPECT_EQ(unreal::hook_for({.late_materials = true}), Hook::materials);
    EXPECT_EQ(unreal::hook_for({.fxaa = true, .late_materials = true}), Hook::materials);
    EXPECT_EQ(unreal::hook_for({.late_materials = true, .by_material = true}), Hook::tonemap);
    EXPECT_EQ(unreal::hook_for({.fxaa = true, .late_materials = true, .by_material = true}), Hook::fxaa);
}

TEST(UnrealViews, RectanglesSizesAndFormats) {
    EXPECT_EQ(unreal::rect_between(4, 6, 10, 7), (Rect{4, 6, 6, 1}));
    EXPECT_EQ(unreal::rect_between(4, 6, 3, 7), Rect{});
    EXPECT_EQ(unreal::rect_in_window({10.4, 20.6, 100.2, 49.8}, {640, 480}), (Rect{10, 21, 101, 49}));
    EXPECT_EQ(unreal::rect_in_window({-5, 400, 1e12, 200}, {640, 480}), (Rect{0, 400, 640, 80}));
    EXPECT_EQ(unreal::rect_in_window({}, {640, 480}), (Rect{0, 0, 640, 480}));
    EXPECT_EQ(unreal::rect_in_window({700, 0, 10, 10}, {640, 480}), Rect{});
    EXPECT_EQ(unreal::rect_in_window({NAN, 0, 10, 10}, {640, 480}), Rect{});

    EXPECT_EQ(*unreal::capture_size_for({}, {1920, 1080}, 4096), (Size{1920, 1080}));
    EXPECT_EQ(*unreal::capture_size_for({640, 0}, {1920, 1080}, 4096), (Size{640, 360}));
    EXPECT_EQ(unreal::capture_size_for({5000, 1}, {1920, 1080}, 4096).error().code(), ErrorCode::too_large);
    EXPECT_EQ(unreal::capture_size_for({640, 0}, {}, 4096).error().code(), ErrorCode::empty);

    EXPECT_EQ(unreal::with_srgb_flag(Format::bgra8, true), Format::bgra8_srgb);
    EXPECT_EQ(unreal::with_srgb_flag(Format::bgra8, false), Format::bgra8);
    EXPECT_EQ(unreal::with_srgb_flag(Format::rgba16f, true), Format::rgba16f);
    std::string spaces;
    for (int output = 0; output < 10; ++output) {
        spaces += name(unreal::display_color_space(output))[0];
    }
    EXPECT_EQ(spaces, "ssspplllll");
    EXPECT_EQ(unreal::capture_format_for(ColorSpace::linear), Format::rgba16f);
}

TEST(UnrealWords, AReadMustFitOneTexture) {
    unreal::ReadOrder order;
    EXPECT_EQ(unreal::validate_read(order, 16384).error().code(), ErrorCode::empty);
    order.size = {8192, 8192};
    EXPECT_TRUE(unreal::validate_read(order, 16384));
    order.floats = true;
    EXPECT_THAT(unreal::validate_read(order, 16384).error().message(), HasSubstr("at most 16777216 pixels"));
}

TEST(UnrealWords, BandsCarryAnyRangeAtAnyPitch) {
    std::mt19937 random(1);
    std::vector<std::uint32_t> words(std::size_t{300} * unreal::row_words);
    std::ranges::iota(words, 1U);
    for (int i = 0; i < 40; ++i) {
        const std::size_t count = 1 + random() % (words.size() >> i % 20);
        const std::size_t first = random() % (words.size() - count + 1);
        const auto pitch = static_cast<std::uint32_t>(unreal::row_words + random() % 3 * 32);
        std::vector<std::uint32_t> arrived(count);
        std::uint64_t next = first * 4;
        for (const unreal::Band& band : unreal::bands_of({first * 4, count * 4})) {
            ASSERT_EQ(band.range.offset, std::exchange(next, next + band.range.bytes));
            std::vector<std::uint32_t> staging(std::size_t{pitch} * band.staging_rows);
            for (std::size_t y = 0; y < band.rows.height; ++y) {
                std::copy_n(&words.at((band.rows.y + y) * unreal::row_words), unreal::row_words,
                            &staging.at(y * pitch));
            }
            ASSERT_TRUE(unreal::copy_band(band, {staging.data(), static_cast<std::int32_t>(pitch)},
                                          reinterpret_cast<std::byte*>(&arrived[band.range.offset / 4 - first])));
        }
        EXPECT_TRUE(std::ranges::equal(arrived, std::span(words).subspan(first, count)));
    }
    const unreal::Band band = unreal::bands_of({0, 2 * unreal::row_bytes}).at(0);
    EXPECT_FALSE(unreal::copy_band(band, {words.data(), unreal::row_words - 1, 2}, nullptr));
    EXPECT_FALSE(unreal::copy_band(band, {words.data(), unreal::row_words, 1}, nullptr));
    EXPECT_FALSE(unreal::copy_band(band, {nullptr, unreal::row_words, 2}, nullptr));
}

} // namespace
