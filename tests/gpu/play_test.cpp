// A player's transitions, drawn over a real image.
#include "support/host.hpp"

#include <stillframe/authoring.hpp>

namespace test {
namespace {

constexpr double tick_seconds = 1.0 / 20;

class Play : public HostTest {
protected:
    /// One frame of a game whose scene is `scene`. Gives what is then on screen.
    Picture show(const sf::Step& step, const Image& screen, const Picture& scene) {
        frame([&](sf::Work& work) {
            upload(screen, scene);
            require(work.draw(step, screen));
        });
        return download(screen);
    }

    Picture next(const Image& screen, const Picture& scene) { return show(player.tick(tick_seconds), screen, scene); }

    void start(const sf::Preset& preset, const Image& screen, sf::PlayOptions options = {}) {
        require(gpu.warm_up(preset, screen));
        require(player.play(preset, std::move(options)));
    }

    sf::Player player;
};

Picture checks(sf::Size size) {
    Picture picture = opaque(pattern(size));
    for (std::uint32_t y = 0; y < size.height; ++y) {
        for (std::uint32_t x = y % 2; x < size.width; x += 2) {
            picture.set(x, y, {255, 255, 255, 255});
        }
    }
    return picture;
}

TEST_F(Play, RecordsNothingWhileIdle) {
    Image screen = image_of(pattern({64, 64}));
    start(sf::presets::shatter(0.1), screen);
    while (player.playing()) {
        next(screen, pattern({64, 64}));
    }
    require(gpu.drain());
    platform.forget_calls();
    next(screen, pattern({64, 64}));
    EXPECT_TRUE(gpu.poll());
    EXPECT_EQ(platform.calls(Call::any), 0);
}

TEST_F(Play, AFreezeCannotBeSeen) {
    const Picture scene = checks({1200, 675});
    for (const sf::Format format : {sf::Format::rgba8, nearest(sf::Format::bgra8_srgb)}) {
        for (const VkImageUsageFlags usage : {can_copy, can_copy | can_sample}) {
            Image screen = image_of(scene, {.format = format, .usage = usage | can_draw});
            player.stop();
            start(sf::presets::shatter(), screen);
            const sf::Step first = player.tick(tick_seconds);
            EXPECT_TRUE(same_picture(show(first, screen, scene), scene));
            // As while the game thread is blocked in a load.
            EXPECT_TRUE(same_picture(show(first, screen, solid(scene.size, magenta)), scene));
        }
    }
    EXPECT_EQ(gpu.counters().captures, 4);
}

TEST_F(Play, BlendsTheFrozenFrameIntoTheNewScene) {
    const Image screen = blank({.size = {80, 45}});
    Rgba scene = red;
    std::vector<sf::Outcome> outcomes;
    start(sf::presets::cross_fade(4 * tick_seconds), screen,
          {.on_covered = [&] { scene = blue; },
           .on_finished = [&](sf::Outcome outcome) { outcomes.push_back(outcome); }});
    for (const Rgba expected : {red, Rgba{191, 0, 64, 255}, Rgba{128, 0, 128, 255}, Rgba{64, 0, 191, 255}, blue}) {
        EXPECT_TRUE(outcomes.empty());
        const sf::Step step = player.tick(tick_seconds);
        EXPECT_TRUE(same_picture(show(step, screen, solid({80, 45}, scene)), solid({80, 45}, expected), 1));
    }
    EXPECT_THAT(outcomes, testing::ElementsAre(sf::Outcome::done));
}

TEST_F(Play, AFadeToBlackCapturesNothingAndStaysBlack) {
    const Image screen = blank({.size = {32, 32}});
    const Picture scene = solid({32, 32}, {200, 100, 50, 0});
    start(sf::presets::fade_out(2 * tick_seconds), screen);
    EXPECT_TRUE(same_picture(next(screen, scene), solid({32, 32}, {100, 50, 25, 255}), 1));
    for (int i = 0; i < 3; ++i) {
        EXPECT_TRUE(same_picture(next(screen, scene), solid({32, 32}, black)));
    }
    EXPECT_FALSE(player.playing());
    EXPECT_EQ(gpu.counters().captures, 0);
    player.force_clear();
    EXPECT_TRUE(same_picture(next(screen, scene), scene));
}

TEST_F(Play, AHeldStillShowsNothingOfTheLoadBehindIt) {
    const Image screen = blank({.size = {320, 180}});
    start(sf::presets::shatter(0.2), screen, {.hold = true});
    for (const Rgba scene : {red, magenta, magenta, magenta, blue}) {
        EXPECT_TRUE(same_picture(next(screen, solid({320, 180}, scene)), solid({320, 180}, red)));
    }
    player.release();
    EXPECT_FALSE(same_picture(next(screen, solid({320, 180}, blue)), solid({320, 180}, red)));
}

TEST_F(Play, AReplacementStartsFromThePictureOnScreen) {
    const Picture first = opaque(pattern({160, 90}));
    const Picture second = opaque(pattern({160, 90}, 5));
    const std::array replacements{sf::presets::cross_fade(), sf::presets::fade_out(), sf::presets::fade_in()};
    for (const sf::Format format : {sf::Format::rgba8, nearest(sf::Format::bgra8_srgb)}) {
        const Image screen = blank({.size = {160, 90}, .format = format});
        for (const sf::Preset& replacement : replacements) {
            require(gpu.warm_up(replacement, screen));
            player.force_clear();
            start(sf::presets::iris(5 * tick_seconds), screen);
            next(screen, first);
            next(screen, second);
            const Picture visible = next(screen, second);
            ASSERT_FALSE(same_picture(visible, second, 1));

            platform.forget_calls();
            // One that never gets to capture does not break the chain, nor does its step if it is drawn late.
            require(player.play(sf::presets::iris()));
            const sf::Step late = player.tick(tick_seconds);
            require(player.play(replacement));
            EXPECT_TRUE(same_picture(show(late, screen, second), visible));
            EXPECT_TRUE(same_picture(next(screen, second), visible, 1));
            EXPECT_TRUE(same_picture(show(player.tick(0.001), screen, solid({160, 90}, magenta)), visible, 2));
            EXPECT_EQ(platform.calls(Call::pipeline) + platform.calls(Call::allocation), 0);
        }
    }
}

TEST_F(Play, CapturesAndDrawsOnlyTheChosenView) {
    Picture scene = solid({64, 32}, red);
    Image screen = image_of(scene);
    const auto show_views = [&](Rgba left, Rgba right) {
        for (std::uint32_t i = 0; i < 64 * 32; ++i) {
            scene.set(i % 64, i / 64, i % 64 < 32 ? left : right);
        }
        const sf::Step step = player.tick(0);
        frame([&](sf::Work& work) {
            upload(screen, scene);
            for (const std::int32_t view : {0, 1}) {
                Image half = part_of(screen, {32 * view, 0, 32, 32});
                half.view = view;
                require(work.draw(step, half));
            }
        });
        return download(screen);
    };
    require(player.play(sf::presets::cross_fade(), {.view = 1}));
    show_views(red, green);
    const Picture shown = show_views(blue, magenta);
    EXPECT_TRUE(same_picture(cropped(shown, {0, 0, 32, 32}), solid({32, 32}, blue)));
    EXPECT_TRUE(same_picture(cropped(shown, {32, 0, 32, 32}), solid({32, 32}, green)));
    EXPECT_EQ(gpu.counters().captures, 1);
}

TEST_F(Play, FollowsDynamicResolutionWithoutAllocating) {
    for (const VkImageUsageFlags usage : {can_copy, can_sample}) {
        const Image scene = blank({.size = {128, 72}, .usage = usage});
        Image screen = image_of(solid({160, 90}, magenta), {.format = nearest(sf::Format::bgra8_srgb)});
        const sf::Preset preset = sf::presets::cross_fade(4 * tick_seconds);
        require(gpu.warm_up(preset, scene, screen));
        require(player.play(preset));
        platform.forget_calls();
        for (std::uint32_t i = 0; i < 4; ++i) {
            const sf::Rect rect{0, 0, 96 + 8 * i, 54 + 4 * i};
            Picture rendered = solid({128, 72}, magenta);
            for (std::uint32_t pixel = 0; pixel < rect.width * rect.height; ++pixel) {
                rendered.set(pixel % rect.width, pixel / rect.width, i == 0 ? green : black);
            }
            frame([&](sf::Work& work) {
                upload(scene, rendered);
                require(work.draw(player.tick(tick_seconds), part_of(scene, rect), screen));
            });
            const auto level = static_cast<std::uint8_t>(255 - 255 * i / 4);
            EXPECT_TRUE(same_picture(download(screen), solid({160, 90}, {0, level, 0, 255}), 1));
        }
        EXPECT_EQ(platform.calls(Call::allocation) + platform.calls(Call::pipeline), 0);
    }
}

TEST_F(Play, CarriesOnThroughAResize) {
    const Image wide = blank({.size = {1280, 720}});
    sf::Preset preset = sf::presets::cross_fade(4 * tick_seconds);
    preset.fit = sf::Fit::contain;
    preset.color = {0, 1, 0, 1};
    start(preset, wide);
    next(wide, solid({1280, 720}, red));
    sf::Read pending;
    frame([&](sf::Work& work) { pending = require(work.read(wide)); });
    player.tick(tick_seconds);

    const Image tall = blank({.size = {901, 1600}});
    const Picture shown = next(tall, solid({901, 1600}, blue));
    // The still is 901x507, in the middle.
    EXPECT_TRUE(same_picture(cropped(shown, {0, 548, 901, 504}), solid({901, 504}, {128, 0, 128, 255}), 1));
    EXPECT_TRUE(same_picture(cropped(shown, {0, 0, 901, 545}), solid({901, 545}, {0, 128, 128, 255}), 1));
    EXPECT_TRUE(same_picture(pixels_of(pending), solid({1280, 720}, red)));
}

TEST_F(Play, CapturesAtAFixedResolution) {
    const Image screen = blank({.size = {256, 128}});
    sf::Preset preset{.from = sf::Frozen{}, .to = sf::Color{}, .capture_size = {32, 0}};
    require(player.play(preset));
    EXPECT_TRUE(same_picture(next(screen, solid({256, 128}, red)), solid({256, 128}, red)));
    gpu.trim();
    require(gpu.drain());
    gpu.trim();
    EXPECT_EQ(gpu.counters().still_memory, 32 * 16 * 4);
}

TEST_F(Play, UsesThePresetsColourWhenNothingRenderedInTime) {
    const Image screen = blank({.size = {16, 16}});
    sf::Preset preset = sf::presets::cross_fade(2 * tick_seconds);
    preset.color = {1, 0, 0, 1};
    bool covered = false;
    start(preset, screen, {.on_covered = [&] { covered = true; }});
    const sf::Step late = player.tick(tick_seconds);
    sf::Step step;
    while (!covered) {
        step = player.tick(tick_seconds);
    }
    platform.forget_calls();
    EXPECT_TRUE(same_picture(show(late, screen, solid({16, 16}, blue)), solid({16, 16}, red)));
    EXPECT_TRUE(same_picture(show(step, screen, solid({16, 16}, blue)), solid({16, 16}, {128, 0, 128, 255}), 1));
    EXPECT_EQ(gpu.counters().captures + platform.calls(Call::pipeline), 0);
}

TEST_F(Play, NeedsNothingNewAfterWarmingUp) {
    Image screen =
        image_of(pattern({1920, 1080}), {.format = nearest(sf::Format::bgra8), .usage = can_copy | can_draw});
    std::vector<sf::Preset> presets{sf::presets::fade_out(2 * tick_seconds), sf::presets::fade_in(2 * tick_seconds)};
    for (const sf::CompiledEffect& effect : sf::effects::all()) {
        presets.push_back({sf::effects::find(effect.name), sf::Frozen{}, sf::Live{}, 2 * tick_seconds});
    }
    for (const sf::Preset& preset : presets) {
        require(gpu.warm_up(preset, screen));
    }
    require(gpu.warm_up_read(screen));
    require(gpu.warm_up_freeze(screen));
    platform.forget_calls();
    for (const sf::Preset& preset : presets) {
        require(player.play(preset));
        while (player.playing()) {
            frame([&](sf::Work& work) { require(work.draw(player.tick(tick_seconds), screen)); });
        }
    }
    read(screen);
    const sf::Still still = freeze(screen);
    frame([&](sf::Work& work) { require(work.draw(still, screen)); });
    platform.wait_idle();
    EXPECT_GE(platform.calls(Call::draw), 2 * presets.size());
    EXPECT_EQ(platform.calls(Call::pipeline), 0);
    EXPECT_EQ(platform.calls(Call::allocation), 0);
    EXPECT_EQ(platform.calls(Call::wait), 0);
}

TEST_F(Play, HoldsWhileAnEffectThatWasNotWarmedUpCompiles) {
    const Image screen = blank({.size = {32, 32}});
    require(player.play(sf::presets::cross_fade(2 * tick_seconds)));
    EXPECT_TRUE(same_picture(next(screen, solid({32, 32}, red)), solid({32, 32}, red)));
    sf::Step step;
    while ((step = player.tick(tick_seconds)).progress() == 0) {
        EXPECT_TRUE(same_picture(show(step, screen, solid({32, 32}, blue)), solid({32, 32}, red)));
    }
    platform.forget_calls();
    EXPECT_TRUE(same_picture(show(step, screen, solid({32, 32}, blue)), solid({32, 32}, {128, 0, 128, 255}), 1));
    EXPECT_EQ(platform.calls(Call::pipeline), driver == Driver::vulkan ? 0 : 1) << "OpenGL has no other thread";
}

TEST_F(Play, GivesAnEffectItsSettingsAndTexturesWithYUp) {
    const sf::Effect effect = require(sf::compile_effect("probe", R"(
        uniform float level; // = 0.2
        uniform ivec2 steps; // = ivec2(1, 2)
        uniform sampler2D mask;
        vec4 transition(vec2 uv) {
            return vec4(level, float(steps.y) / 255.0, texture2D(mask, uv).b, step(0.5, uv.y));
        })",
                                                         "probe.glsl"));
    Picture mask = solid({2, 2}, black);
    mask.set(0, 0, blue);
    Image screen = image_of(solid({2, 2}, magenta));
    frame([&](sf::Work& work) {
        const sf::Still texture = require(work.upload({{mask.size, sf::Format::rgba8, 8}, mask.bytes}));
        const std::array<sf::Setting, 2> settings{{{"steps", {3, 40}}, {"mask", texture}}};
        require(work.draw({.effect = effect, .progress = 0.5F, .settings = settings}, screen));
    });
    const Picture shown = download(screen);
    EXPECT_EQ(shown.at(0, 0), (Rgba{51, 40, 255, 255}));
    EXPECT_EQ(shown.at(0, 1), (Rgba{51, 40, 0, 0}));

    Image bottom_up = image_of(upside_down(mask));
    bottom_up.origin = sf::Origin::bottom_left;
    const std::array<sf::Setting, 2> settings{{{"steps", {3, 40}}, {"mask", freeze(bottom_up)}}};
    frame([&](sf::Work& work) {
        require(work.draw({.effect = effect, .progress = 0.5F, .settings = settings}, screen));
    });
    EXPECT_TRUE(same_picture(download(screen), shown));
}

} // namespace
} // namespace test
