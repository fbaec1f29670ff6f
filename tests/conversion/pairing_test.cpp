// Every source with every output, and the ways to name a part of a source or to lay a result out.
#include "conversion/converter.hpp"

#include <rapidcheck.h>

#include <algorithm>
#include <cstring>

namespace test {
namespace {

using sf::Format;
using sf::Output;

constexpr std::array every_output{
    Output::automatic, Output::raw,          Output::rgba8,   Output::bgra8,   Output::rgb8, Output::grey8,
    Output::grey16,    Output::rgba16,       Output::rgba16f, Output::rgba32f, Output::r32f, Output::floating,
    Output::depth,     Output::linear_depth, Output::stencil, Output::nv12,    Output::i420};

constexpr sf::Projection camera{.near_plane = 0.5F, .far_plane = 200};

/// Their tight rows and planes end at every place within a word.
constexpr auto odd_sizes = std::to_array<sf::Size>({{1, 1}, {1, 5}, {2, 3}, {3, 2}, {5, 7}, {6, 6}, {37, 11}});

class Pairings : public ConversionTest {
protected:
    std::vector<Output> outputs_of(Format source) const {
        std::vector<Output> outputs;
        std::ranges::copy_if(every_output, std::back_inserter(outputs), [&](Output output) {
            return delivered_format(source, output).has_value() && makes(output);
        });
        return outputs;
    }

    std::vector<Format> source_formats() const {
        std::vector<Format> formats;
        for (const Texel& texel : source_texels()) {
            if (platform.has(texel.format)) {
                formats.push_back(texel.format);
            }
        }
        return formats;
    }
};

TEST_F(Pairings, AllMatchTheReferenceAtOddSizes) {
    for (const Format format : source_formats()) {
        for (const sf::Size size : odd_sizes) {
            // Mesa compiles again for each side that is a power of two, so most formats get those as part of an image.
            const bool whole = format == Format::rgba8 || std::min(size.width, size.height) > 2;
            Scene scene = noise_scene(format, whole ? size : sf::Size{5, 7}, size.width + size.height);
            if (!whole) {
                scene.rect = {1, 2, size.width, size.height};
            }
            const Image image = source_of(scene);
            for (const Output output : outputs_of(format)) {
                EXPECT_TRUE(reads_right(image, scene, {.output = output, .projection = camera}));
            }
        }
    }
}

TEST_F(Pairings, OutsideTheTableAreRefusedByNameWithNothingRecorded) {
    for (const Format format : source_formats()) {
        const Image image = source_of(noise_scene(format, {4, 4}));
        platform.forget_calls();
        frame([&](sf::Work& work) {
            for (const Output output : every_output) {
                if (delivered_format(format, output)) {
                    continue;
                }
                const sf::Status status = work.read(image, {.output = output, .projection = camera});
                for (const char* word : {name(format), name(output), name(outputs_of(format).back())}) {
                    EXPECT_TRUE(refused(status, sf::ErrorCode::unsupported, word));
                }
                EXPECT_STREQ(gpu.layout_of(image, {.output = output}).error().message(), status.error().message());
            }
        });
        EXPECT_EQ(platform.calls(Call::command), 0);
    }
}

TEST_F(Pairings, NeedOnlyOneOfTheTwoUsagesAndKeepRawValuesThroughAShader) {
    for (const Format format : source_formats()) {
        Scene scene = noise_scene(format, {41, 23});
        scene.rect = {2, 3, 37, 19};
        const Output last = texel_of(format).family == Family::color ? Output::rgba8 : outputs_of(format).back();
        for (const VkImageUsageFlags usage : {can_copy, can_sample}) {
            SCOPED_TRACE(testing::Message() << "usage " << usage);
            const Image image = source_of(scene, usage);
            for (const Output output : {Output::raw, last}) {
                for (const bool flip : {false, true}) {
                    EXPECT_TRUE(reads_right(image, scene, {.output = output, .flip = flip, .projection = camera}));
                }
            }
        }
    }
}

TEST_F(Pairings, PadRowsToAnyAlignment) {
    for (const Format format : available({Format::rgba8, Format::r8, Format::d16})) {
        const Scene scene = noise_scene(format, {13, 5});
        const Image image = source_of(scene);
        for (const Output output : outputs_of(format)) {
            for (const std::uint32_t alignment : {2U, 4U, 8U, 256U, 4096U}) {
                EXPECT_TRUE(
                    reads_right(image, scene, {.output = output, .projection = camera, .row_alignment = alignment}));
            }
        }
        for (const std::uint32_t alignment : {3U, 8192U}) {
            EXPECT_THAT(gpu.layout_of(image, {.row_alignment = alignment}).error().message(),
                        testing::HasSubstr("row_alignment"));
        }
    }
}

class Subresources : public Pairings {
protected:
    /// Gives each of four levels of six layers its own noise, and reads them all.
    void check(Format format, sf::Size top, VkImageUsageFlags usage, bool cube = false) {
        const auto scene_at = [&](std::uint32_t part) {
            const std::uint32_t level = part / 6;
            return noise_scene(format, {std::max(top.width >> level, 1U), std::max(top.height >> level, 1U)}, part);
        };
        Image image = blank_like(scene_at(0), {.usage = usage, .mip_levels = 4, .array_layers = 6, .cube = cube});
        for (std::uint32_t part = 0; part < 24; ++part) {
            image.mip_level = part / 6;
            image.array_layer = part % 6;
            platform.upload(image, scene_at(part).samples[0], scene_at(part).stencil);
        }
        for (std::uint32_t part = 0; part < 24; ++part) {
            SCOPED_TRACE(testing::Message() << "usage " << usage << ", part " << part);
            Scene scene = scene_at(part);
            image.mip_level = part / 6;
            image.array_layer = part % 6;
            image.origin = scene.origin = part % 2 == 0 ? sf::Origin::top_left : sf::Origin::bottom_left;
            image.rect = scene.rect = part < 12 ? std::optional(sf::Rect{1, 1, 3, 2}) : std::nullopt;
            for (const Output output : {Output::raw, Output::automatic, outputs_of(format).back()}) {
                EXPECT_TRUE(reads_right(image, scene, {.output = output, .projection = camera}));
            }
        }
    }
};

TEST_F(Subresources, AreReadFromEveryMipLevelLayerAndCubeFace) {
    for (const VkImageUsageFlags usage : {can_copy, can_sample}) {
        check(nearest(Format::bgra8), {21, 6}, usage);
        check(Format::d32fs8, {21, 6}, usage);
        check(Format::rgba16f, {11, 11}, usage, true);
    }
}

/// The source repeats every few rows, so the reference need only work out that many.
TEST_F(Pairings, PackResultsBeyond64MiBInBandsWithNoSeam) {
    constexpr std::uint32_t period = 26;
    for (const auto& [output, size] : {std::pair{Output::rgb8, sf::Size{4733, 183 * period}},
                                       std::pair{Output::i420, sf::Size{6901, 251 * period}}}) {
        const Scene tile = noise_scene(Format::rg8, {size.width, period});
        const sf::Pixels small = read(source_of(tile), {.output = output});
        ASSERT_TRUE(matches_reference(small.view(), tile, {.output = output}));

        Scene whole{Format::rg8, {Picture(size, 2)}};
        for (std::uint32_t y = 0; y < size.height; y += period) {
            std::ranges::copy(tile.samples[0].bytes, whole.samples[0].pixel(0, y).data());
        }
        const Image image = source_of(whole);
        platform.forget_calls();
        const sf::Pixels large = read(image, {.output = output});
        EXPECT_GT(large.layout().byte_size(), 64U << 20);
        EXPECT_GT(platform.calls(Call::pack), 1);
        for (std::uint32_t index = 0; index < large.layout().plane_count(); ++index) {
            const sf::Plane from = small.layout().plane(index);
            const auto expected = small.view().bytes.subspan(from.offset, from.pitch * from.size.height);
            const std::byte* actual = &large.view().bytes[large.layout().plane(index).offset];
            for (std::uint32_t repeat = 0; repeat < size.height / period; ++repeat, actual += expected.size()) {
                ASSERT_EQ(std::memcmp(actual, expected.data(), expected.size()), 0)
                    << name(output) << ", plane " << index << ", repeat " << repeat;
            }
        }
    }
}

template <class Items>
auto any_of(const Items& items) {
    return *rc::gen::elementOf(std::vector(items.begin(), items.end()));
}

template <class Item>
Item any_of(std::initializer_list<Item> items) {
    return any_of(std::vector(items));
}

std::uint32_t any_in(std::uint32_t least, std::uint32_t most) {
    return *rc::gen::resize(rc::kNominalSize, rc::gen::inRange(least, most + 1));
}

TEST_F(Pairings, MatchTheReferenceInRandomCombinations) {
    using enum sf::ColorSpace;
    EXPECT_TRUE(rc::check([&] {
        const Format format = any_of(source_formats());
        const sf::Size size{any_in(1, 40), any_in(1, 20)};
        Scene scene = noise_scene(format, size, any_in(0, 1000));
        scene.origin = any_of({sf::Origin::top_left, sf::Origin::bottom_left});
        const std::uint32_t x = any_in(0, size.width / 2);
        const std::uint32_t y = any_in(0, size.height / 2);
        scene.rect = {static_cast<std::int32_t>(x), static_cast<std::int32_t>(y), any_in(1, size.width - x),
                      any_in(1, size.height - y)};
        sf::ReadRequest request{.output = any_of(outputs_of(format)),
                                .size = any_of({sf::Size{}, sf::Size{any_in(0, 30), any_in(0, 30)}}),
                                .flip = any_of({false, true}),
                                .projection = camera,
                                .row_alignment = any_of({1U, 1U, 4U, 64U})};
        if (texel_of(format).family == Family::color) {
            scene.color_space = texel_of(format).srgb ? any_of({automatic, data}) : any_of({srgb, linear, pq, data});
            scene.premultiplied = any_of({false, true});
            if (request.output != Output::raw) {
                const bool video = request.output == Output::nv12 || request.output == Output::i420;
                request.alpha = any_of({sf::Alpha::keep, sf::Alpha::opaque, sf::Alpha::unpremultiply});
                request.color_space = video ? any_of({srgb, data}) : any_of({automatic, srgb, linear, pq, data});
            }
            request.tone_curve = any_of({sf::ToneCurve::automatic, sf::ToneCurve::clip, sf::ToneCurve::roll_off});
        }
        const testing::AssertionResult result = reads_right(source_of(scene, any_of(every_usage)), scene, request);
        if (!result) {
            RC_FAIL(result.message());
        }
    }));
}

class OnEachPath : public testing::TestWithParam<GpuSetup>, public Converter {
protected:
    OnEachPath() : Converter(GetParam()) {}
};
ON_CHOSEN_PATHS(OnEachPath);

TEST_P(OnEachPath, ConversionsArriveWholeInSlicesThatSplitPixels) {
    attach({.frame_budget = 10'001});
    for (const auto& [format, output] : {std::pair{nearest(Format::bgra8_srgb), Output::rgb8},
                                         {Format::rgba16f, Output::nv12},
                                         {Format::rgb10a2, Output::raw},
                                         {Format::d32fs8, makes(Output::stencil) ? Output::stencil : Output::depth},
                                         {Format::d16, Output::linear_depth}}) {
        const Scene scene = noise_scene(format, {151, 83});
        const Image image = source_of(scene, can_copy);
        const sf::ReadRequest request{.output = output, .projection = camera};
        sf::Read sliced;
        frame([&](sf::Work& work) { sliced = require(work.read(image, {.output = output, .projection = camera})); });
        while (!sliced.outcome()) {
            frame();
        }
        EXPECT_TRUE(matches_reference(pixels_of(sliced).view(), scene, request));
    }
}

TEST_P(OnEachPath, TightRgbRowsHaveNoPaddingWhateverTheirLength) {
    const Scene scene{Format::rgba8, {pattern({1366, 768})}};
    Picture expected({1366, 768}, 3);
    for (std::size_t index = 0; index < expected.bytes.size(); ++index) {
        expected.bytes[index] = scene.samples[0].bytes[index / 3 * 4 + index % 3];
    }
    const Image image = source_of(scene);
    for (const auto& [alignment, pitch] : {std::pair{1U, 4098U}, {4U, 4100U}, {8U, 4104U}}) {
        const sf::Pixels pixels = read(image, {.output = Output::rgb8, .row_alignment = alignment});
        EXPECT_EQ(pixels.layout().pitch, pitch);
        EXPECT_TRUE(same_picture(pixels, expected));
    }
}

TEST_P(OnEachPath, TheTopRowComesFirstWhicheverWayTheRowsAreStored) {
    std::vector<Values> halves(std::size_t{64} * 48, {0, 0, 1, 1});
    std::fill_n(halves.begin(), 64 * 24, Values{1, 0, 0, 1});
    const Picture picture = picture_of(Format::rgba8, {64, 48}, halves);
    const Scene top_down{Format::rgba8, {picture}};
    const Scene bottom_up{
        .format = Format::rgba8, .samples = {upside_down(picture)}, .origin = sf::Origin::bottom_left};
    for (const Scene& scene : {top_down, bottom_up}) {
        const Image image = source_of(scene);
        const sf::Still still = freeze(image);
        EXPECT_EQ(Picture(read(image)).at(0, 0), red);
        EXPECT_TRUE(same_picture(read(still), picture));
        EXPECT_TRUE(same_picture(drawn_back(still, top_down), top_down.samples[0]));
        EXPECT_TRUE(same_picture(drawn_back(still, bottom_up), bottom_up.samples[0]));
    }
}

TEST_P(OnEachPath, ARectangleIsConvertedFromTheTopLeftOfABottomUpImage) {
    const Picture picture = pattern({64, 48});
    const sf::Rect rect{3, 5, 17, 9};
    const Scene crop{Format::rgba8, {cropped(picture, rect)}};
    for (const sf::Origin origin : {sf::Origin::top_left, sf::Origin::bottom_left}) {
        const Picture stored = origin == sf::Origin::top_left ? picture : upside_down(picture);
        const Image image = source_of({.format = Format::rgba8, .samples = {stored}, .origin = origin, .rect = rect});
        EXPECT_TRUE(reads_right(image, crop, {.output = Output::rgb8}));
        EXPECT_TRUE(reads_right(freeze(image), crop, {.output = Output::rgb8}));
    }
}

} // namespace
} // namespace test
