// Stills: what they hold, how they are drawn, and when their textures are reused.
#include "support/host.hpp"

#include <cmath>
#include <numbers>

namespace test {
namespace {

class Freeze : public HostTest {
protected:
    Picture drawn(const sf::Still& still, sf::Size size, sf::Fit fit = sf::Fit::cover) {
        Image screen = image_of(solid(size, magenta));
        frame([&](sf::Work& work) { require(work.draw(still, screen, fit, {0, 1, 0, 1})); });
        return download(screen);
    }
};

/// Red on the left half, blue on the right, with a black top quarter.
Picture flag(sf::Size size) {
    Picture picture(size);
    for (std::uint32_t y = 0; y < size.height; ++y) {
        for (std::uint32_t x = 0; x < size.width; ++x) {
            picture.set(x, y, y < size.height / 4 ? black : x < size.width / 2 ? red : blue);
        }
    }
    return picture;
}

TEST_F(Freeze, IsOnePlainCopyWhenSizeAndFormatAgree) {
    Image image = image_of(pattern({1920, 1080}));
    platform.forget_calls();
    sf::Still still;
    frame([&](sf::Work& work) {
        still = require(work.freeze(image));
        EXPECT_FALSE(still.ready());
        fill(image, magenta);
    });
    EXPECT_TRUE(still.ready());
    EXPECT_EQ(platform.calls(Call::image_copy), 1);
    EXPECT_EQ(platform.calls(Call::draw), 0);
    EXPECT_TRUE(same_picture(drawn(still, image.size), opaque(pattern({1920, 1080}))));
}

TEST_F(Freeze, IsOpaqueUnlessAskedToKeepAlpha) {
    const Picture clear = solid({32, 32}, {200, 100, 50, 0});
    const Image image = image_of(clear);
    EXPECT_TRUE(same_picture(drawn(freeze(image), image.size), opaque(clear)));
    EXPECT_TRUE(same_picture(drawn(freeze(image, {.keep_alpha = true}), image.size), clear));
}

TEST_F(Freeze, OfAViewRectangleTakesNothingFromAroundIt) {
    Picture atlas = solid({1920, 1080}, magenta);
    const sf::Rect view{960, 0, 960, 540};
    for (std::uint32_t y = 0; y < view.height; ++y) {
        for (std::uint32_t x = 0; x < view.width; ++x) {
            atlas.set(view.x + x, y, green);
        }
    }
    const Image image = image_of(atlas);
    for (const sf::Size size : {sf::Size{}, sf::Size{1234, 777}, sf::Size{100, 0}}) {
        const sf::Still still = freeze(part_of(image, view), {.size = size});
        const Image screen = image_of(pattern({1920, 1080}));
        frame(
            [&](sf::Work& work) { require(work.draw(still, part_of(screen, {960, 0, 960, 1080}), sf::Fit::stretch)); });
        const Picture shown = download(screen);
        EXPECT_TRUE(same_picture(cropped(shown, {960, 0, 960, 1080}), solid({960, 1080}, green)));
        EXPECT_TRUE(same_picture(cropped(shown, {0, 0, 960, 1080}), pattern({960, 1080})));
    }
}

TEST_F(Freeze, FitsAnotherShapeByCoverContainOrStretch) {
    const Image image = image_of(flag({200, 100}));
    // A square texture must not change the proportions.
    for (const sf::Size size : {sf::Size{}, sf::Size{64, 64}}) {
        const sf::Still still = freeze(image, {.size = size});
        const Picture contained = drawn(still, {100, 100}, sf::Fit::contain);
        EXPECT_TRUE(same_picture(cropped(contained, {0, 0, 100, 25}), solid({100, 25}, green)));
        EXPECT_TRUE(same_picture(cropped(contained, {0, 75, 100, 25}), solid({100, 25}, green)));
        EXPECT_EQ(contained.at(0, 25), black);
        EXPECT_EQ(contained.at(0, 74), red);
        EXPECT_EQ(contained.at(99, 40), blue);

        // Cover crops to the middle half of the rows, which leaves out the black quarter.
        const Picture covered = drawn(still, {400, 100}, sf::Fit::cover);
        EXPECT_EQ(covered.at(0, 3), red);
        EXPECT_EQ(covered.at(399, 99), blue);

        const Picture stretched = drawn(still, {400, 100}, sf::Fit::stretch);
        EXPECT_EQ(stretched.at(0, 22), black);
        EXPECT_EQ(stretched.at(0, 28), red);
    }
}

TEST_F(Freeze, AtASmallFixedSizeAveragesFineDetail) {
    Picture stripes(sf::Size{1024, 64});
    for (std::uint32_t y = 0; y < 64; ++y) {
        for (std::uint32_t x = 0; x < 1024; ++x) {
            stripes.set(x, y, x % 8 == 0 ? Rgba{240, 240, 240, 255} : black);
        }
    }
    const Image image = image_of(stripes, {.usage = can_copy});
    const sf::Still still = freeze(image, {.size = {128, 0}});
    EXPECT_EQ(still.size(), (sf::Size{128, 8}));
    EXPECT_TRUE(same_picture(read(still), solid({128, 8}, {30, 30, 30, 255}), 1));
}

TEST_F(Freeze, MakesABlurredAndDimmedBackdropOnce) {
    const Image image = image_of(flag({1280, 720}));
    const sf::FreezeOptions options{.blur = 0.02F, .dim = 0.5F};
    require(gpu.warm_up_freeze(image));
    require(gpu.warm_up_still_read(image, options, {.output = sf::Output::rgb8}));
    platform.forget_calls();
    const sf::Still sharp = freeze(image);
    sf::Still backdrop;
    frame([&](sf::Work& work) { backdrop = require(work.freeze(sharp, options)); });
    const std::uint64_t draws = platform.calls(Call::draw);
    const Picture shown = drawn(backdrop, image.size);
    EXPECT_EQ(platform.calls(Call::draw), draws + 1);
    EXPECT_EQ(read(backdrop, {.output = sf::Output::rgb8}).layout().size, require(gpu.layout_of(backdrop)).size);
    EXPECT_EQ(platform.calls(Call::pipeline) + platform.calls(Call::allocation), 0);

    // A blurred edge is the Gaussian's integral.
    const auto past_edge = [](std::uint32_t pixel, double edge) {
        return std::erfc((edge - pixel - 0.5) / (0.02 * 720 * std::numbers::sqrt2)) / 2;
    };
    Picture expected(shown.size);
    for (std::uint32_t y = 0; y < 720; ++y) {
        for (std::uint32_t x = 0; x < 1280; ++x) {
            const double level = 127.5 * past_edge(y, 180);
            const auto share = [&](double part) { return static_cast<std::uint8_t>(std::lround(level * part)); };
            expected.set(x, y, {share(1 - past_edge(x, 640)), 0, share(past_edge(x, 640)), 255});
        }
    }
    EXPECT_TRUE(same_picture(shown, expected, 4));
    EXPECT_EQ(drawn(freeze(image, {.dim = 0.75F}), image.size).at(639, 180), (Rgba{64, 0, 0, 255}));
}

TEST_F(Freeze, IntoAnotherFormatKeepsTheColours) {
    const Picture picture = opaque(pattern({97, 31}));
    const Image image = image_of(picture);
    for (const sf::Format format :
         {nearest(sf::Format::bgra8), sf::Format::rgba8_srgb, sf::Format::rgba16f, sf::Format::rgb10a2}) {
        const sf::Still still = freeze(image, {.format = format});
        EXPECT_EQ(still.format(), format);
        EXPECT_TRUE(same_picture(drawn(still, image.size), picture)) << name(format);
    }
}

TEST_F(Freeze, ReusesATextureOnlyOnceTheGpuHasFinishedWithIt) {
    const Image image = image_of(pattern({64, 64}));
    platform.stall(true);
    for (int i = 0; i < 3; ++i) {
        freeze(image);
    }
    EXPECT_EQ(gpu.counters().allocations, 3);
    platform.stall(false);
    for (int i = 0; i < 50; ++i) {
        platform.wait_idle();
        freeze(image);
    }
    platform.wait_idle();
    EXPECT_EQ(gpu.counters().allocations, 3);
}

TEST_F(Freeze, FollowsTheSizeOfItsView) {
    for (std::uint32_t side = 100; side < 110; ++side) {
        const Image image = image_of(pattern({side, side}));
        EXPECT_EQ(freeze(image).size(), (sf::Size{side, side}));
        require(gpu.drain());
        EXPECT_EQ(gpu.counters().still_memory, side * side * 4);
    }
    gpu.trim();
    EXPECT_EQ(gpu.counters().still_memory, 0);
}

TEST_F(Freeze, IsRefusedAtTheCapUntilAStillIsLetGo) {
    attach({.still_memory_cap = std::uint64_t{2} * 64 * 64 * 4});
    const Image image = image_of(pattern({64, 64}));
    std::vector stills{freeze(image), freeze(image)};
    require(gpu.drain());
    frame([&](sf::Work& work) {
        EXPECT_TRUE(refused(work.freeze(image), sf::ErrorCode::memory_cap, "still_memory_cap"));
        stills.pop_back();
        EXPECT_TRUE(work.freeze(image));
    });
    platform.wait_idle();
}

TEST_F(Freeze, UploadsPaddedRgbRows) {
    const std::array<std::uint8_t, 14> rows{1, 2, 3, 4, 5, 6, 99, 99, 7, 8, 9, 10, 11, 12};
    sf::Still still;
    frame([&](sf::Work& work) {
        const sf::PixelLayout layout{{2, 2}, sf::Format::rgb8, 8};
        const auto bytes = std::as_bytes(std::span(rows));
        EXPECT_TRUE(refused(work.upload({layout, bytes.first(13)}), sf::ErrorCode::out_of_range, "cannot hold 2x2"));
        still = require(work.upload({layout, bytes}));
    });
    const Picture shown = drawn(still, {2, 2});
    EXPECT_EQ(shown.at(1, 0), (Rgba{4, 5, 6, 255}));
    EXPECT_EQ(shown.at(0, 1), (Rgba{7, 8, 9, 255}));
}

TEST_F(Freeze, BlendsTwoPartsOfTheImageThatItDrawsTo) {
    const Image image = image_of(flag({64, 64}));
    frame([&](sf::Work& work) {
        require(work.draw(
            {.progress = 0.25F, .from = part_of(image, {0, 32, 32, 32}), .to = part_of(image, {32, 32, 32, 32})},
            image));
    });
    EXPECT_TRUE(same_picture(download(image), solid({64, 64}, {191, 0, 64, 255}), 1));
}

} // namespace
} // namespace test
