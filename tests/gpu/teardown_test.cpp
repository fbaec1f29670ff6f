// Destroying the Gpu, and losing the device, while work is pending.
#include "support/host.hpp"

namespace test {
namespace {

using sf::Outcome;
using testing::ElementsAre;

class Teardown : protected ReadNotes, public PathTest {};
ON_CHOSEN_PATHS(Teardown);

TEST_P(Teardown, EachPendingReadEndsOnceWhenTheGpuIsDestroyed) {
    attach({.frame_budget = 1 << 20});
    Image image = image_of(pattern({1920, 1080}));
    sf::Read second;
    frame([&](sf::Work& work) {
        require(work.read(image, noted(1)));
        second = require(work.read(image, noted(2)));
        require(work.read(image, noted(3)));
    });
    EXPECT_TRUE(second.cancel());
    EXPECT_FALSE(second.cancel());
    image = {};
    gpu = {};
    EXPECT_THAT(outcomes[1], ElementsAre(Outcome::done));
    EXPECT_THAT(outcomes[2], ElementsAre(Outcome::cancelled));
    EXPECT_THAT(outcomes[3], ElementsAre(Outcome::done));
}

TEST_P(Teardown, TheGpuMayBeDestroyedDuringACapture) {
    Image screen = image_of(solid({32, 32}, red));
    sf::Player player;
    const sf::Run run = require(player.play(sf::presets::shatter(0.1)));
    frame([&](sf::Work& work) { require(work.draw(player.tick(0), screen)); });
    attach();

    // The still went with the first Gpu, so the preset's colour stands in.
    frame([&](sf::Work& work) { require(work.draw(player.tick(0), screen)); });
    EXPECT_TRUE(same_picture(download(screen), solid({32, 32}, black)));
    gpu = {};
    while (player.playing()) {
        player.tick(1);
    }
    EXPECT_EQ(run.outcome(), Outcome::done);
}

TEST_P(Teardown, BorrowedPixelsOutliveTheGpuAndCostNoCallToLetGo) {
    const Image image = image_of(pattern({300, 200}));
    sf::Pixels released = read(image);
    const sf::Pixels kept = read(image);
    EXPECT_TRUE(same_picture(kept, pattern({300, 200})));
    platform.forget_calls();
    released = {};
    EXPECT_EQ(platform.calls(Call::any), 0);
    gpu = {};
    EXPECT_TRUE(same_picture(kept, pattern({300, 200})));
}

TEST_P(Teardown, ALostDeviceEndsEverythingByName) {
    const Image image = image_of(pattern({256, 256}));
    sf::Player player;
    const sf::Run run = require(player.play(sf::presets::cross_fade()));
    frame([&](sf::Work& work) {
        for (std::uint64_t tag = 0; tag < 4; ++tag) {
            require(work.read(image, noted(tag)));
        }
    });
    platform.lose_device();
    EXPECT_TRUE(refused(gpu.poll(), sf::ErrorCode::device_lost, "lost"));
    EXPECT_THAT(outcomes, testing::AllOf(testing::SizeIs(4),
                                         testing::Each(testing::Pair(testing::_, ElementsAre(Outcome::device_lost)))));
    EXPECT_THROW(frame([&](sf::Work& work) {
                     EXPECT_TRUE(refused(work.read(image), sf::ErrorCode::device_lost, "lost"));
                     EXPECT_TRUE(refused(work.draw(player.tick(0), image), sf::ErrorCode::device_lost, "lost"));
                 }),
                 std::exception);
    player.tick(0);
    EXPECT_EQ(run.outcome(), Outcome::device_lost);
    EXPECT_TRUE(refused(gpu.drain(), sf::ErrorCode::device_lost, "lost"));
    gpu = {};
}

} // namespace
} // namespace test
