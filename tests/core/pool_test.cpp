// What the pools of textures and pipelines keep, lend and free.
#include "core/fake_gpu.hpp"

#include <gtest/gtest.h>

namespace test {
namespace {

class Pools : public testing::Test {
protected:
    static constexpr std::uint64_t bytes_of(const FakeImage& image) {
        return std::uint64_t{4} * image.size.width * image.size.height;
    }

    /// In a frame of its own, which has finished afterwards.
    sf::Status draw(const sf::Blend& blend, const FakeImage& target = {}) {
        FakeWork work = gpu.record();
        sf::Status drawn = work.draw(blend, target);
        work.submitted();
        gpu.poll();
        return drawn;
    }

    sf::Status draw_through_scratch(const FakeImage& image) { return draw({.progress = 0.5F, .from = image}, image); }

    static sf::Result<sf::Still> upload(FakeWork& work, const FakeImage& like) {
        const std::vector<std::byte> bytes(bytes_of(like));
        return work.upload(
            {.layout = {like.size, sf::Format::rgba8, std::size_t{4} * like.size.width}, .bytes = bytes});
    }

    void SetUp() override {
        device.compile_effect = [this] {
            ++compiled;
            return sf::Status();
        };
    }

    int compiled = 0;
    FakeDevice device;
    FakeGpu gpu{device};
};

TEST_F(Pools, StillsThatTheHostKeepsLeaveWarmedTexturesAlone) {
    const FakeImage screen;
    ASSERT_TRUE(gpu.warm_up(sf::presets::cross_fade(), screen));
    FakeWork work = gpu.record();
    const std::array kept{upload(work, screen), upload(work, screen), work.freeze(screen), work.freeze(screen)};
    work.submitted();
    const std::uint64_t before = gpu.counters().allocations;
    sf::Player player;
    player.play(sf::presets::cross_fade());
    gpu.show(player.tick(0), screen);
    EXPECT_EQ(gpu.counters().captures, 3);
    EXPECT_EQ(gpu.counters().allocations, before);
}

TEST_F(Pools, AScratchTextureThatWasAnUploadFollowsAResize) {
    const FakeImage larger{{20, 20}};
    FakeWork work = gpu.record();
    ASSERT_TRUE(upload(work, {}));
    work.submitted();
    gpu.poll();
    ASSERT_TRUE(draw_through_scratch({}) && draw_through_scratch(larger));
    EXPECT_EQ(gpu.counters().allocations, 2);
    EXPECT_EQ(gpu.counters().still_memory, bytes_of(larger));
}

TEST_F(Pools, ScratchTexturesOfSizesThatNoLongerTakeTurnsAreFreed) {
    const FakeImage last{{90, 90}};
    for (const std::uint32_t side : {100, 110, 100, 110}) {
        ASSERT_TRUE(draw_through_scratch({{side, side}}));
    }
    for (int number = 0; number < 300; ++number) {
        ASSERT_TRUE(draw_through_scratch(last));
    }
    EXPECT_EQ(gpu.counters().still_memory, bytes_of(last));
}

TEST_F(Pools, DraggingAWindowToAndFroDoesNotUseUpTheCap) {
    gpu = FakeGpu(device, {.still_memory_cap = 2 * bytes_of({{104, 100}})});
    for (const std::uint32_t width : {100, 101, 102, 103, 104, 103, 102, 101, 100}) {
        EXPECT_TRUE(draw_through_scratch({{width, 100}})) << width;
    }
}

TEST_F(Pools, APipelineStaysWhileAnyEffectWithItsCodeLives) {
    const auto load = [](std::uint64_t hash) {
        return std::make_shared<sf::CompiledEffect>(sf::CompiledEffect{.name = "mine", .hash = hash});
    };
    const sf::Effect kept = load(1);
    ASSERT_TRUE(draw({.effect = kept, .progress = 0.5F}));
    ASSERT_TRUE(draw({.effect = load(1), .progress = 0.5F}));
    ASSERT_TRUE(draw({.effect = load(2), .progress = 0.5F}));
    ASSERT_TRUE(draw({.effect = kept, .progress = 0.5F}));
    EXPECT_EQ(compiled, 2);
}

TEST_F(Pools, AnEffectIsSpecializedOnceForEachSettingAndSizeAndOnlyWhereThatHelps) {
    for (const bool compiles_spirv : {true, false}) {
        device.compiles_spirv = compiles_spirv;
        gpu = FakeGpu(device);
        compiled = 0;
        const auto wipe = [&](float progress, double angle, const FakeImage& target) {
            const sf::Setting setting{"angle", angle};
            return draw({.effect = sf::effects::linear_wipe(),
                         .progress = progress,
                         .settings = {&setting, 1},
                         .specialize = true},
                        target);
        };
        ASSERT_TRUE(wipe(0.25F, 10, {}) && wipe(0.25F, 20, {}) && wipe(0.25F, 10, {{20, 16}}));
        const std::uint64_t before = heap_allocations();
        ASSERT_TRUE(wipe(0.75F, 10, {}));
        EXPECT_EQ(heap_allocations(), before);
        EXPECT_EQ(compiled, compiles_spirv ? 3 : 1);
    }
}

} // namespace
} // namespace test
