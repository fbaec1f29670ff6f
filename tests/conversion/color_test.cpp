// What happens to the values: curves, primaries, alpha, scaling and depth.
#include "conversion/converter.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>

namespace test {
namespace {

using sf::Alpha;
using sf::ColorSpace;
using sf::Format;
using sf::Output;
using testing::DoubleNear;

const double nan = std::nan("");
constexpr double infinity = HUGE_VAL;

Values grey(double level) {
    return {level, level, level, 1};
}

Scene row_of(Format format, const std::vector<Values>& values, ColorSpace space = ColorSpace::automatic) {
    return {.format = format,
            .samples = {picture_of(format, {static_cast<std::uint32_t>(values.size()), 1}, values)},
            .color_space = space};
}

/// Grey, with `level(x, y)` from 0 to 1.
template <class Level>
Scene drawn(Format format, sf::Size size, Level level) {
    Scene scene{format, {Picture(size, texel_of(format).bytes)}};
    const Texel& texel = texel_of(format);
    for (std::uint32_t y = 0; y < size.height; ++y) {
        for (std::uint32_t x = 0; x < size.width; ++x) {
            texel.store(grey(level(x, y)), scene.samples[0].pixel(x, y));
        }
    }
    return scene;
}

TEST(Reference, AgreesWithPublishedFigures) {
    EXPECT_NEAR(light_to_srgb(0.18), 0.4614, 1e-4);
    EXPECT_NEAR(srgb_to_light(0.5), 0.2140, 1e-4);
    EXPECT_NEAR(nits_to_pq(100), 0.508, 1e-3);
    EXPECT_NEAR(nits_to_pq(203), 0.58, 1e-3);
    EXPECT_NEAR(pq_to_nits(0.7518), 1000, 1);
    const Picture halves = picture_of(Format::rgba16f, {1, 1}, {{1, -2, 65504, 0x1p-24}});
    EXPECT_EQ(halves.at(0, 0), (Rgba{0x00, 0x3c, 0x00, 0xc0}));
    EXPECT_EQ(texel_of(Format::rgba16f).load(halves.bytes), (Values{1, -2, 65504, 0x1p-24}));
}

TEST(Reference, NoticesOneWrongCode) {
    const Scene scene = row_of(Format::rgba16f, {{0.5, 0.001, 4, 1}});
    const auto accepts = [&](Rgba color) {
        const sf::PixelLayout layout{{1, 1}, Format::rgba8, 4, ColorSpace::srgb, sf::AlphaKind::straight};
        return static_cast<bool>(matches_reference({layout, solid({1, 1}, color).bytes}, scene, {}));
    };
    EXPECT_TRUE(accepts({188, 3, 255, 255}));
    for (const Rgba wrong : {Rgba{187, 3, 255, 255}, {188, 4, 255, 255}, {188, 3, 254, 255}, {188, 3, 255, 254}}) {
        EXPECT_FALSE(accepts(wrong));
    }
}

class Color : public ConversionTest {};

TEST_F(Color, GoesFromEverySpaceToEverySpace) {
    constexpr std::array spaces{ColorSpace::srgb, ColorSpace::linear, ColorSpace::pq, ColorSpace::data};
    for (const Format format : available({Format::rgb10a2, Format::rgba16f, Format::r16, Format::bgra8_srgb})) {
        for (const ColorSpace from : spaces) {
            if (texel_of(format).srgb && (from == ColorSpace::linear || from == ColorSpace::pq)) {
                continue;
            }
            Scene scene = noise_scene(format, {61, 17});
            scene.color_space = from;
            const Image image = source_of(scene);
            for (const ColorSpace to : spaces) {
                const Output output = format == Format::rgba16f ? Output::rgba32f : Output::rgba16;
                EXPECT_TRUE(reads_right(image, scene, {.output = output, .color_space = to}));
            }
        }
    }
}

TEST_F(Color, FollowsTheChosenToneCurve) {
    for (const auto& [format, space] : {std::pair{Format::rg11b10f, ColorSpace::linear},
                                        {nearest(Format::bgr10a2), ColorSpace::pq},
                                        {Format::rgba8_srgb, ColorSpace::srgb}}) {
        Scene scene = noise_scene(format, {61, 17});
        scene.color_space = space;
        const Image image = source_of(scene);
        for (const auto curve : {sf::ToneCurve::automatic, sf::ToneCurve::clip, sf::ToneCurve::roll_off}) {
            for (const Output output : {Output::rgba8, Output::rgba16f}) {
                EXPECT_TRUE(reads_right(image, scene, {.output = output, .tone_curve = curve}));
            }
        }
    }
}

TEST_F(Color, OfVideoIsAlwaysBt709) {
    const Image image = source_of(noise_scene(Format::rgba8, {2, 2}));
    for (const ColorSpace space : {ColorSpace::linear, ColorSpace::pq}) {
        EXPECT_TRUE(refused(gpu.layout_of(image, {.output = Output::nv12, .color_space = space}),
                            sf::ErrorCode::unsupported, name(space)));
    }
}

TEST_F(Color, InFloatsIsEncodedBeforeItIsRoundedAndRawKeepsTheBits) {
    const std::vector<Values> levels{grey(0.5), grey(0.001),    grey(4),        grey(-1),
                                     grey(nan), grey(infinity), grey(-infinity)};
    const std::array<double, 7> codes{188, 3, 255, 0, 0, 255, 0};
    for (const Format format : available({Format::rgba16f, Format::rgba32f})) {
        for (const VkImageUsageFlags usage : every_usage) {
            const Scene scene = row_of(format, levels);
            const Image image = source_of(scene, usage);
            const sf::Pixels pixels = read(image);
            for (std::uint32_t x = 0; x < codes.size(); ++x) {
                EXPECT_THAT(numbers_at(pixels.view(), x), near({codes[x], codes[x], codes[x], 255}));
            }
            EXPECT_TRUE(reads_right(image, scene, {.output = Output::rgba32f}));
            // OpenGL ES has only a shader to read floats with, which may change the payload of a NaN.
            if ((usage & can_copy) != 0 && driver != Driver::es) {
                EXPECT_TRUE(same_picture(read(image, {.output = Output::raw}), scene.samples[0]));
            }
        }
    }
}

TEST_F(Color, OfHdr10KeepsItsCodesRawAndRollsOffForSdr) {
    for (const Format format : available({Format::rgb10a2, Format::bgr10a2})) {
        const Scene scene = row_of(format, {grey(594.0 / 1023), grey(769.0 / 1023), {769.0 / 1023, 594.0 / 1023, 0, 1}},
                                   ColorSpace::pq);
        const Image image = source_of(scene);
        const sf::Still still = freeze(image);
        for (const sf::Source& source : {sf::Source(image), sf::Source(still)}) {
            const sf::Pixels raw = read(source, {.output = Output::raw});
            EXPECT_EQ(raw.layout().color_space, ColorSpace::pq);
            EXPECT_THAT(numbers_at(raw.view(), 2), near({769, 594, 0, 3}));
            EXPECT_TRUE(same_picture(raw, scene.samples[0]));

            const sf::Pixels sdr = read(source);
            EXPECT_THAT(numbers_at(sdr.view(), 0), near({225, 225, 225, 255}));
            EXPECT_THAT(numbers_at(sdr.view(), 1), near({249, 249, 249, 255}));
            EXPECT_TRUE(reads_right(source, scene, {.alpha = Alpha::opaque}));
        }
    }
}

TEST_F(Color, OfAStillComesBackBitForBit) {
    for (const Texel& texel : source_texels()) {
        if (texel.family != Family::color || !platform.has(texel.format)) {
            continue;
        }
        for (const VkImageUsageFlags usage : {can_copy, can_sample}) {
            SCOPED_TRACE(testing::Message() << name(texel.format) << ", usage " << usage);
            Scene scene = noise_scene(texel.format, {67, 31});
            scene.color_space = texel.channels[0].bits == 10 ? ColorSpace::pq : ColorSpace::automatic;
            const Image image = source_of(scene, usage);
            const sf::Still still = freeze(image, {.keep_alpha = true});
            EXPECT_TRUE(same_picture(read(still, {.output = Output::raw}), scene.samples[0]));
            EXPECT_TRUE(same_picture(drawn_back(still, scene), scene.samples[0]));
        }
    }
}

TEST_F(Color, WhiteAsAnEndIsSdrWhiteOnAnHdrTarget) {
    for (const auto& [format, space, white] : {std::tuple{Format::rgb10a2, ColorSpace::pq, nits_to_pq(203)},
                                               {nearest(Format::bgr10a2), ColorSpace::pq, nits_to_pq(203)},
                                               {Format::rgba16f, ColorSpace::linear, 1.0}}) {
        const Scene expected = row_of(format, {grey(white), grey(white)}, space);
        for (const float progress : {0.0F, 0.5F, 1.0F}) {
            Image target = blank_like(expected, {.usage = can_draw | can_copy});
            frame([&](sf::Work& work) {
                fill(target, magenta);
                require(work.draw(sf::Blend{.progress = progress, .from = sf::Color{1, 1, 1}, .to = sf::Color{1, 1, 1}},
                                  target));
            });
            EXPECT_THAT(texel_of(format).load(download(target).bytes), near(grey(white), 0.5 / 1023)) << name(format);
        }
    }
}

class Alphas : public ConversionTest {};

TEST_F(Alphas, AreKeptReplacedOrDividedOutInTheValuesThatBlendingSaw) {
    for (const Format format : available({Format::rgba8, Format::rgba8_srgb, Format::rgba16f})) {
        for (const bool premultiplied : {false, true}) {
            Scene scene = noise_scene(format, {61, 17});
            scene.premultiplied = premultiplied;
            for (const VkImageUsageFlags usage : every_usage) {
                const Image image = source_of(scene, usage);
                for (const Alpha alpha : {Alpha::keep, Alpha::opaque, Alpha::unpremultiply}) {
                    EXPECT_TRUE(reads_right(image, scene, {.alpha = alpha})) << "usage " << usage;
                    EXPECT_TRUE(reads_right(image, scene, {.size = {23, 9}, .alpha = alpha})) << "usage " << usage;
                }
                const sf::Still still = freeze(image, {.keep_alpha = true});
                EXPECT_TRUE(reads_right(still, scene, {.output = Output::rgba16f, .alpha = Alpha::unpremultiply}));
            }
        }
    }
}

TEST_F(Alphas, OfZeroLeaveAFrozenFrameOpaqueAndItsColourIntact) {
    const Scene scene{Format::rgba8, {solid({32, 32}, {200, 100, 50, 0})}};
    const Picture& clear = scene.samples[0];
    const Image image = source_of(scene);
    const sf::Still still = freeze(image);
    EXPECT_TRUE(same_picture(read(still), opaque(clear)));
    EXPECT_TRUE(same_picture(drawn_back(still, scene), opaque(clear)));
    EXPECT_TRUE(same_picture(read(image, {.alpha = Alpha::opaque}), opaque(clear)));
    EXPECT_TRUE(same_picture(read(image), clear));
    EXPECT_TRUE(same_picture(read(freeze(image, {.keep_alpha = true})), clear));
    EXPECT_TRUE(same_picture(read(image, {.size = {5, 5}}), cropped(clear, {0, 0, 5, 5})));
}

TEST_F(Alphas, UnpremultiplyToStraightColourOrZeros) {
    Scene scene{.format = Format::rgba8, .samples = {solid({2, 1}, {64, 32, 0, 128})}, .premultiplied = true};
    scene.samples[0].set(1, 0, {9, 8, 7, 0});
    const Image image = source_of(scene);
    for (const sf::Source& source : {sf::Source(image), sf::Source(freeze(image, {.keep_alpha = true}))}) {
        const sf::Pixels pixels = read(source, {.alpha = Alpha::unpremultiply});
        EXPECT_EQ(pixels.layout().alpha, sf::AlphaKind::straight);
        EXPECT_THAT(numbers_at(pixels.view(), 0), near({128, 64, 0, 128}, 1));
        EXPECT_THAT(numbers_at(pixels.view(), 1), near({0, 0, 0, 0}));
    }
}

class Scaling : public ConversionTest {
protected:
    /// How far the light of the pixels that `counts(x, y)` picks strays from one half.
    template <class Filter>
    static double ripple(const sf::PixelView& pixels, Filter counts) {
        double worst = -1;
        for (std::uint32_t y = 0; y < pixels.layout.size.height; ++y) {
            for (std::uint32_t x = 0; x < pixels.layout.size.width; ++x) {
                const double light = srgb_to_light(numbers_at(pixels, x, y)[0] / 255);
                worst = counts(x, y) ? std::max(worst, std::abs(light - 0.5)) : worst;
            }
        }
        return worst < 0 ? nan : worst;
    }
};

TEST_F(Scaling, MatchesTheReferenceDownUpAndBothAtOnce) {
    for (const auto& [format, output] : {std::pair{nearest(Format::bgra8), Output::rgb8},
                                         {Format::rgba8_srgb, Output::raw},
                                         {Format::rg11b10f, Output::raw},
                                         {Format::rgb10a2, Output::nv12},
                                         {Format::rgba32f, Output::rgba32f},
                                         {Format::rg16, Output::floating},
                                         {Format::r32ui, Output::raw},
                                         {Format::d32fs8, Output::depth},
                                         {Format::d32fs8, Output::stencil}}) {
        if (!platform.has(format) || !makes(output)) {
            continue;
        }
        Scene scene = noise_scene(format, {67, 41});
        scene.rect = {4, 3, 60, 35};
        const Image image = source_of(scene);
        for (const sf::Size size :
             {sf::Size{30, 7}, {59, 34}, {17, 0}, {0, 3}, {2, 2}, {120, 70}, {61, 35}, {151, 9}, {60, 35}}) {
            EXPECT_TRUE(reads_right(image, scene, {.output = output, .size = size, .flip = size.width % 2 != 0}));
        }
    }
}

TEST_F(Scaling, PicksTheSameIdsFlippedOrNot) {
    // Every pixel's centre lies between two rows.
    const Image image = source_of(noise_scene(Format::r32ui, {8, 8}));
    EXPECT_TRUE(same_picture(read(image, {.size = {4, 4}, .flip = true}), upside_down(read(image, {.size = {4, 4}}))));
}

TEST_F(Scaling, AveragesTheStoredNumbersOfDataInAnSrgbFormat) {
    const Scene scene = row_of(Format::rgba8_srgb, {grey(0), grey(200.0 / 255)}, ColorSpace::data);
    for (const VkImageUsageFlags usage : every_usage) {
        const sf::Pixels pixels = read(source_of(scene, usage), {.size = {1, 1}});
        EXPECT_THAT(numbers_at(pixels.view(), 0), near({100, 100, 100, 255}));
    }
}

TEST_F(Scaling, LeavesAFlatColourAsItIs) {
    for (const Format format :
         available({Format::rgba8, Format::bgra8_srgb, Format::rgb10a2, Format::rg11b10f, Format::rgba16f})) {
        for (const double level : {0.25, 0.7, 1.0}) {
            const std::vector<Values> color{{level, level / 3, level / 50, 1}};
            const Image image = source_of({format, {picture_of(format, {50, 50}, color)}});
            for (const sf::Size size : {sf::Size{7, 13}, {71, 53}}) {
                EXPECT_TRUE(
                    same_picture(read(image, {.output = Output::raw, .size = size}), picture_of(format, size, color)))
                    << name(format) << " at " << level;
            }
        }
    }
}

TEST_F(Scaling, TurnsAOnePixelCheckerIntoHalfTheLightAtAnyReduction) {
    Scene scene = drawn(Format::r8, {1920, 1080}, [](std::uint32_t x, std::uint32_t y) { return (x + y) % 2; });
    scene.color_space = ColorSpace::srgb;
    const Image image = source_of(scene);
    for (const sf::Size size : {sf::Size{320, 180}, {250, 141}, {64, 36}, {63, 35}, {32, 18}, {7, 4}, {1, 1}}) {
        const sf::Pixels pixels = read(image, {.output = Output::grey8, .size = size});
        EXPECT_LT(ripple(pixels.view(), [](auto, auto) { return true; }), 0.01) << size.width;
    }
}

TEST_F(Scaling, ShowsNoFalseRingsInAZonePlate) {
    // The frequency grows with the radius, to half a cycle a pixel at the edges.
    constexpr double side = 1024;
    Scene scene = drawn(Format::r8, {1024, 1024}, [&](double x, double y) {
        const double radius = std::hypot(x + 0.5 - side / 2, y + 0.5 - side / 2);
        return light_to_srgb(0.5 + 0.5 * std::cos(std::numbers::pi * radius * radius / side));
    });
    scene.color_space = ColorSpace::srgb;
    const Image image = source_of(scene);
    for (const std::uint32_t small : {160U, 100U, 35U}) {
        const sf::Pixels pixels = read(image, {.output = Output::grey8, .size = {small, small}});
        const auto beyond_one_cycle_a_pixel = [&](double x, double y) {
            const double from_centre = std::max(std::abs(x + 0.5 - small / 2.0), std::abs(y + 0.5 - small / 2.0));
            return from_centre * side / small > small + side / small;
        };
        // A tent's first side lobe passes 4.7%. Unfiltered, the ripple would be 0.5.
        EXPECT_LT(ripple(pixels.view(), beyond_one_cycle_a_pixel), 0.03) << small;
    }
}

TEST_F(Scaling, PastThirtyToOneStillFollowsTheWholePicture) {
    const Scene scene = drawn(Format::rgba8, {720, 360}, [](double x, double y) { return (x + y) / 1080; });
    const Image image = source_of(scene);
    // The chroma of I420 takes the most taps for one word.
    EXPECT_TRUE(reads_right(image, scene, {.output = Output::i420, .size = {24, 12}}));
    for (const sf::Size size : {sf::Size{6, 3}, {1, 1}, {1, 20}}) {
        const sf::Pixels pixels = read(image, {.output = Output::rgb8, .size = size});
        EXPECT_TRUE(matches_reference(pixels.view(), scene, {.output = Output::rgb8, .size = size}, 1.0 / 255));
    }
}

class Depth : public ConversionTest {};

TEST_F(Depth, IsTheSameWhateverTheStencil) {
    for (const Format format : available({Format::d24s8, Format::d32fs8})) {
        for (const VkImageUsageFlags usage : every_usage) {
            for (const std::uint32_t stencil : {0xAAU, 0U, 0xFFU}) {
                const Scene scene{format,
                                  {picture_of(format, {33, 17}, {{0.5}})},
                                  picture_of(Format::s8, {33, 17}, {{static_cast<double>(stencil)}})};
                const Image image = source_of(scene, usage);
                const sf::Pixels depths = read(image);
                for (std::uint32_t index = 0; index < 33 * 17; ++index) {
                    ASSERT_THAT(numbers_at(depths.view(), index % 33, index / 33)[0], DoubleNear(0.5, 0x1p-23));
                }
                if (makes(Output::stencil)) {
                    EXPECT_TRUE(same_picture(read(image, {.output = Output::stencil}), scene.stencil));
                }
            }
        }
    }
}

TEST_F(Depth, KeepsAllOfItsBitsWhenItIsCopiedRaw) {
    for (const Texel& texel : source_texels()) {
        // OpenGL samples depth, which is exact unless it has 24 bits.
        const bool exact = driver == Driver::vulkan || texel.channels[0].bits != 24;
        if (texel.family == Family::depth && platform.has(texel.format) && exact) {
            const Scene scene = noise_scene(texel.format, {61, 1});
            const sf::Pixels pixels = read(source_of(scene), {.output = Output::raw});
            for (std::uint32_t x = 0; x < 61; ++x) {
                EXPECT_EQ(texel.load(Picture(pixels).pixel(x, 0)), texel.load(scene.samples[0].pixel(x, 0)));
            }
        }
    }
}

TEST_F(Depth, BecomesTheDistanceThatEachKindOfCameraProjected) {
    const std::array distances{0.5, 0.75, 3.0, 40.0, 200.0};
    for (const bool reversed : {false, true}) {
        for (const sf::Projection camera : {sf::Projection{0.5F, 200, reversed},
                                            {0.5F, HUGE_VALF, reversed},
                                            {0.5F, 200, reversed, true},
                                            {-100, 200, reversed, true}}) {
            std::vector<Values> depths;
            for (const double z : distances) {
                const double n = camera.near_plane;
                const double f = camera.far_plane;
                const double depth = camera.orthographic ? (z - n) / (f - n) : (1 - n / z) / (1 - n / f);
                depths.push_back({reversed ? 1 - depth : depth});
            }
            const sf::Pixels pixels =
                read(source_of(row_of(Format::d32f, depths)), {.output = Output::linear_depth, .projection = camera});
            for (std::uint32_t x = 0; x < distances.size(); ++x) {
                EXPECT_NEAR(numbers_at(pixels.view(), x)[0], distances[x], distances[x] * 1e-4);
            }
            // The noise has both planes in it, and an infinite far plane must come out as infinity.
            for (const Format format : available({Format::d16, Format::d32f})) {
                const Scene scene = noise_scene(format, {61, 17});
                EXPECT_TRUE(
                    reads_right(source_of(scene), scene, {.output = Output::linear_depth, .projection = camera}));
            }
        }
    }
}

TEST_F(Depth, NeedsACameraThatCouldExist) {
    const Image image = source_of(noise_scene(Format::d32f, {2, 2}));
    for (const sf::Projection camera :
         {sf::Projection{}, {0, 10}, {10, 1}, {std::nanf(""), 1}, {1, HUGE_VALF, false, true}}) {
        EXPECT_TRUE(refused(gpu.layout_of(image, {.output = Output::linear_depth, .projection = camera}),
                            sf::ErrorCode::invalid_argument, "projection"));
    }
}

} // namespace
} // namespace test
