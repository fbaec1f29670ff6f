// What is particular to the effects that treat the picture as paper, tiles or a signal.
#include "support/host.hpp"

#include <algorithm>
#include <cmath>

namespace {

using namespace stillframe;
using test::Image;
using test::Picture;
using test::Rgba;
using test::same_picture;

constexpr Size screen{320, 180};
constexpr Rgba white{255, 255, 255, 255};
constexpr Rgba grey{128, 128, 128, 255};

class Showpieces : public test::HostTest {
protected:
    void set_ends(const Picture& from, const Picture& to) {
        from_ = image_of(from);
        to_ = image_of(to);
    }

    void set_ends(Rgba from, Rgba to) { set_ends(test::solid(screen, from), test::solid(screen, to)); }

    Picture draw(std::string_view name, float progress, const std::vector<Setting>& settings = {}) {
        const Blend blend{effects::find(name), progress, ImageRef(from_), ImageRef(to_), settings};
        frame([&](Work& work) { host::require(work.draw(blend, target_)); });
        return download(target_);
    }

private:
    Image from_ = image_of(Picture(screen));
    Image to_ = image_of(Picture(screen));
    Image target_ = image_of(Picture(screen));
};

std::vector<Rgba> pixels_in(const Picture& picture, Rect part = {0, 0, screen.width, screen.height}) {
    const Picture cut = test::cropped(picture, part);
    std::vector<Rgba> pixels(std::size_t{cut.size.width} * cut.size.height);
    for (std::uint32_t i = 0; i < pixels.size(); ++i) {
        pixels[i] = cut.at(i % cut.size.width, i / cut.size.width);
    }
    return pixels;
}

std::vector<Rgba> middle_row(const Picture& picture) {
    return pixels_in(picture, {0, screen.height / 2, screen.width, 1});
}

/// The first place in `line` from `start` on that fits, or the line's length.
template <class Fits>
std::ptrdiff_t first(const std::vector<Rgba>& line, Fits fits, std::ptrdiff_t start = 0) {
    return std::find_if(line.begin() + start, line.end(), fits) - line.begin();
}

auto is(Rgba color) {
    return [color](Rgba pixel) { return pixel == color; };
}

double mean_green(const Picture& picture) {
    double sum = 0;
    for (const Rgba pixel : pixels_in(picture)) {
        sum += pixel[1];
    }
    return sum / (screen.width * screen.height);
}

/// Red counts columns from the left, up to 255 at the right.
Picture ruler() {
    Picture picture(screen);
    for (std::uint32_t y = 0; y < screen.height; ++y) {
        for (std::uint32_t x = 0; x < screen.width; ++x) {
            picture.set(x, y, {static_cast<std::uint8_t>(x * 255 / (screen.width - 1)), 255, 0, 255});
        }
    }
    return picture;
}

TEST_F(Showpieces, PageTurnLiftsTheCornerThatItsAngleLeadsAwayFrom) {
    set_ends(test::red, test::blue);
    const auto open_corners = [&](double angle) {
        const Picture page = draw("page_turn", 0.15F, {{"angle", angle}, {"shadow", 0}});
        return std::array{page.at(0, 0) == test::blue, page.at(319, 0) == test::blue, page.at(0, 179) == test::blue,
                          page.at(319, 179) == test::blue};
    };
    EXPECT_THAT(open_corners(135), testing::ElementsAre(false, false, false, true));
    EXPECT_THAT(open_corners(-45), testing::ElementsAre(true, false, false, false));
    EXPECT_THAT(open_corners(0), testing::ElementsAre(true, false, true, false));
}

TEST_F(Showpieces, PageTurnMirrorsThePictureOnItsBackAndKeepsThePapersLength) {
    set_ends(ruler(), test::solid(screen, test::blue));
    const auto row_with = [&](double translucency) {
        return middle_row(draw("page_turn", 0.45F,
                               {{"angle", 180},
                                {"radius", 0.1},
                                {"paper", {0, 0, 0.5}},
                                {"translucency", translucency},
                                {"shadow", 0},
                                {"shine", 0}}));
    };
    const std::vector<Rgba> opaque = row_with(0);
    const std::ptrdiff_t tip = first(opaque, [](Rgba pixel) { return pixel[1] == 0; });
    const std::ptrdiff_t outline = first(opaque, is(test::blue));
    // The flat part, half a circle and the flap add up to the page.
    const double radius = 0.1 * screen.height;
    const double fold = double(outline) - radius;
    EXPECT_NEAR(fold + 3.1416 * radius + (fold - double(tip)), screen.width, 3);

    // Dividing by green takes the shading out.
    const std::vector<Rgba> clear = row_with(1);
    const auto column_shown = [&](std::ptrdiff_t x) { return 319.0 * clear.at(x)[0] / clear.at(x)[1]; };
    EXPECT_NEAR(column_shown(tip + 2), 317, 4);
    EXPECT_NEAR(column_shown(tip + 42), 277, 4);
}

TEST_F(Showpieces, PageTurnCastsASoftShadowOnThePageBelow) {
    set_ends(test::red, test::blue);
    const std::vector<Rgba> row = middle_row(draw("page_turn", 0.5F, {{"angle", 180}}));
    const std::ptrdiff_t outline = first(row, [](Rgba pixel) { return pixel[0] == 0; });
    EXPECT_LT(row.at(outline)[2], 190);
    EXPECT_TRUE(std::is_sorted(row.begin() + outline, row.end()));
    EXPECT_GT(first(row, is(test::blue)), outline + 20);
    EXPECT_EQ(row.back(), test::blue);
}

TEST_F(Showpieces, SlideAwayCarriesThePictureAlongItsAngle) {
    set_ends(ruler(), test::solid(screen, test::blue));
    const std::vector<Rgba> row =
        middle_row(draw("slide_away", 0.7F, {{"angle", 0}, {"lift", 0}, {"twist", 0}, {"shadow", 0}, {"shine", 0}}));
    const std::ptrdiff_t edge = first(row, [](Rgba pixel) { return pixel[2] == 0; });
    ASSERT_GT(edge, 80);
    EXPECT_EQ(row.at(edge - 2), test::blue);
    EXPECT_NEAR(row.at(edge + 100)[0], 100 * 255.0 / 319, 2);
}

TEST_F(Showpieces, SlideAwayLiftsBeforeItLeavesAndCastsAShadow) {
    set_ends(test::red, white);
    const Picture card = draw("slide_away", 0.2F, {{"shine", 0}});
    EXPECT_EQ(card.at(160, 90), test::red);
    // The new picture shows on all sides, and the lamp is at the top left.
    for (const Rgba margin : {card.at(0, 90), card.at(319, 90), card.at(160, 0), card.at(160, 179)}) {
        EXPECT_EQ(margin[0], margin[1]);
    }
    EXPECT_LT(card.at(160, 179)[0] + 10, card.at(160, 0)[0]);
}

TEST_F(Showpieces, GlitchFreezeNeverFlashes) {
    constexpr int frames_drawn = 40;
    const auto brightness = [&](int frame) { return mean_green(draw("glitch_freeze", float(frame) / frames_drawn)); };
    set_ends(grey, grey);
    for (int frame = 1; frame < frames_drawn; ++frame) {
        EXPECT_NEAR(brightness(frame), 128, 6) << frame;
    }
    set_ends(test::black, white);
    double brightest = 0;
    for (int frame = 1; frame < frames_drawn; ++frame) {
        const double now = brightness(frame);
        EXPECT_GT(now, brightest - 8) << frame;
        EXPECT_LT(now, brightest + 30) << frame;
        brightest = std::max(brightest, now);
    }
}

TEST_F(Showpieces, GlitchFreezeFringesAGreyPictureWithColour) {
    Picture line = test::solid(screen, test::black);
    for (std::uint32_t y = 0; y < screen.height; ++y) {
        line.set(160, y, white);
    }
    set_ends(line, line);
    const auto coloured = [&](double split) {
        return std::ranges::count_if(pixels_in(draw("glitch_freeze", 0.5F, {{"split", split}})),
                                     [](Rgba pixel) { return std::abs(pixel[0] - pixel[1]) > 60; });
    };
    EXPECT_EQ(coloured(0), 0);
    EXPECT_GT(coloured(1), screen.height);
}

TEST_F(Showpieces, TileSpinLeavesTheNewPictureSeamlessBehindItsWave) {
    const Picture from = test::opaque(test::pattern(screen));
    const Picture to = ruler();
    set_ends(from, to);
    const Picture tiles = draw("tile_spin", 0.5F, {{"angle", 0}, {"stagger", 0.8}, {"background", {1, 0, 1, 1}}});
    const Rect behind{0, 0, 90, 180};
    const Rect ahead{230, 0, 90, 180};
    EXPECT_TRUE(same_picture(test::cropped(tiles, behind), test::cropped(to, behind), 1));
    EXPECT_TRUE(same_picture(test::cropped(tiles, ahead), test::cropped(from, ahead), 1));
    EXPECT_GT(std::ranges::count(middle_row(tiles), test::magenta), 20);
}

TEST_F(Showpieces, TileSpinShowsARaisedEdgeLargerThanADippedOne) {
    set_ends(test::red, test::green);
    const Picture tiles = draw(
        "tile_spin", 0.36F, {{"angle", 0}, {"count", 3}, {"stagger", 0}, {"shine", 0}, {"background", {0, 0, 1, 1}}});
    // Of the middle tile, whose trailing edge rises.
    const auto half_height_at = [&](std::int32_t x) {
        return first(pixels_in(tiles, {x, 90, 1, 90}), [](Rgba pixel) { return pixel[2] > 128; });
    };
    EXPECT_GT(half_height_at(170), 20);
    EXPECT_GT(half_height_at(150), half_height_at(170) + 3);
}

TEST_F(Showpieces, BurnDissolveHasEmberCharAndScorchBetweenItsHoleAndCleanPaper) {
    set_ends(white, test::blue);
    const std::vector<Rgba> row =
        middle_row(draw("burn_dissolve", 0.4F, {{"origin", {0, 0.5}}, {"roughness", 0}, {"sparks", 0}}));
    const auto glowing = [](Rgba pixel) { return pixel[0] == 255 && pixel[2] < 128; };
    const auto charred = [](Rgba pixel) { return pixel[0] < 60 && pixel[2] < 60; };
    const auto brown = [](Rgba pixel) { return pixel[0] > 120 && pixel[0] > pixel[2] + 50 && pixel[1] > pixel[2]; };
    const std::ptrdiff_t ember = first(row, glowing);
    EXPECT_EQ(row.front(), test::blue);
    EXPECT_NEAR(double(ember), 0.4 * std::hypot(320, 90), 5);
    const std::ptrdiff_t scorch = first(row, brown, first(row, charred, ember));
    EXPECT_LT(scorch, first(row, is(white), ember));
    EXPECT_EQ(row.back(), white);
}

TEST_F(Showpieces, TvOffBecomesALineAndThenADotAtItsOrigin) {
    set_ends(grey, test::black);
    const auto lit = [](const Picture& picture, Rect part) {
        return std::ranges::count_if(pixels_in(picture, part), [](Rgba pixel) { return pixel[0] > 220; });
    };
    const std::vector<Setting> settings{{"origin", {0.25, 0.75}}};
    const Rect all{0, 0, 320, 180};
    const Picture line = draw("tv_off", 0.55F, settings);
    EXPECT_GT(lit(line, {0, 45, 320, 1}), 300);
    EXPECT_EQ(lit(line, all), lit(line, {0, 42, 320, 6}));
    const Picture dot = draw("tv_off", 0.88F, settings);
    EXPECT_GT(lit(dot, all), 3);
    EXPECT_EQ(lit(dot, all), lit(dot, {76, 41, 8, 8}));
}

TEST_F(Showpieces, PixelateFillsEachSquareWithTheColourAtItsCentre) {
    const Picture picture = test::opaque(test::pattern(screen));
    set_ends(picture, picture);
    // Squares of 15 pixels, from the top left.
    const Picture mosaic = draw("pixelate", 0.5F, {{"count", 12}, {"origin", {0, 1}}});
    Picture expected(screen);
    for (std::uint32_t y = 0; y < screen.height; ++y) {
        for (std::uint32_t x = 0; x < screen.width; ++x) {
            expected.set(x, y, picture.at(std::min(x / 15 * 15 + 7, screen.width - 1), y / 15 * 15 + 7));
        }
    }
    EXPECT_TRUE(same_picture(mosaic, expected, 1));
}

} // namespace
