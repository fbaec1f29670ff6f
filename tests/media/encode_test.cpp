#include "fixture.hpp"

#include <stillframe/encode.hpp>
#include <stillframe/recorder.hpp>

#include <ImfChannelList.h>
#include <ImfFrameBuffer.h>
#include <ImfInputFile.h>
#include <ImfStandardAttributes.h>
#include <rapidcheck.h>

#include <cstring>

namespace stillframe::test {
namespace {

using namespace std::string_literals;
using testing::ElementsAre;
using testing::IsEmpty;
using testing::Key;
using testing::Pair;

Picture as_png(const PixelView& pixels, const EncodeOptions& options = {}) {
    const Result<Bytes> file = encode(pixels, FileType::png, options);
    EXPECT_THAT(file, Succeeds());
    return decode_png(as_text(*file));
}

/// Where each channel of the file is within a pixel in memory, in samples.
struct Mapping {
    Format format;
    AlphaKind alpha;
    int bits;
    std::vector<std::size_t> channels;
};

std::vector<std::uint16_t> samples_of(const PixelView& pixels, const Mapping& mapping) {
    std::vector<std::uint16_t> samples;
    const std::size_t sample_bytes = mapping.bits / 8;
    for (std::uint32_t y = 0; y < pixels.layout.size.height; ++y) {
        for (std::size_t x = 0; x < pixels.layout.size.width; ++x) {
            for (const std::size_t channel : mapping.channels) {
                const std::size_t at = x * bytes_per_pixel(mapping.format) + channel * sample_bytes;
                std::memcpy(&samples.emplace_back(), &pixels.row(y)[at], sample_bytes);
            }
        }
    }
    return samples;
}

TEST(Png, KeepsEverySampleAtAnySizeAndPitch) {
    using enum Format;
    using enum AlphaKind;
    const std::vector<Mapping> mappings{
        {rgb8, opaque, 8, {0, 1, 2}},
        {rgba8, opaque, 8, {0, 1, 2}},
        {rgba8, straight, 8, {0, 1, 2, 3}},
        {rgba8_srgb, straight, 8, {0, 1, 2, 3}},
        {bgra8, straight, 8, {2, 1, 0, 3}},
        {bgra8_srgb, opaque, 8, {2, 1, 0}},
        {rgba16, opaque, 16, {0, 1, 2}},
        {rgba16, straight, 16, {0, 1, 2, 3}},
        {r8, opaque, 8, {0}},
        {s8, opaque, 8, {0}},
        {r16, opaque, 16, {0}},
        {d16, opaque, 16, {0}},
    };
    for (const Mapping& mapping : mappings) {
        EXPECT_TRUE(rc::check(name(mapping.format), [&] {
            const Size size{*rc::gen::inRange(1U, 70U), *rc::gen::inRange(1U, 9U)};
            PixelLayout layout = layout_of(size, mapping.format, *rc::gen::inRange(0U, 9U));
            layout.alpha = mapping.alpha;
            const Bytes bytes = noise(layout.byte_size(), *rc::gen::arbitrary<std::uint32_t>());
            const Picture picture = as_png({layout, bytes});
            RC_ASSERT(picture.size == size && picture.bits == mapping.bits);
            RC_ASSERT(picture.samples == samples_of({layout, bytes}, mapping));
        }));
    }
}

TEST(Png, IsTheSameFileOnAnyNumberOfThreads) {
    // Many strips with a short last one; rows longer than a strip; rows of one pixel.
    for (const Size size : {Size{683, 385}, Size{65500, 3}, Size{1, 65500}}) {
        PixelLayout layout = layout_of(size, Format::rgba16, 3);
        layout.alpha = AlphaKind::straight;
        // One half is stored as it is, and the other compresses to nearly nothing.
        Bytes bytes = noise(layout.byte_size() / 2);
        bytes.resize(layout.byte_size(), std::byte{0xFF});
        const PixelView pixels{layout, bytes};
        const Bytes alone = *encode(pixels, FileType::png, {.threads = 1});
        EXPECT_TRUE(*encode(pixels, FileType::png, {.threads = 5}) == alone);
        EXPECT_LT(alone.size(), bytes.size() * 6 / 10);
        EXPECT_TRUE(decode_png(as_text(alone)).samples ==
                    samples_of(pixels, {Format::rgba16, layout.alpha, 16, {0, 1, 2, 3}}));
    }
}

TEST(Png, StoresPremultipliedPixelsWithStraightAlpha) {
    PixelLayout layout = layout_of({1, 1}, Format::rgba8);
    layout.alpha = AlphaKind::premultiplied;
    EXPECT_THAT(as_png(flat(layout, {64, 32, 0, 128}).view()).samples, ElementsAre(128, 64, 0, 128));
    EXPECT_THAT(as_png(flat(layout, {200, 1, 2, 0}).view()).samples, ElementsAre(0, 0, 0, 0));
    EXPECT_THAT(as_png(flat(layout, {200, 0, 0, 100}).view()).samples, ElementsAre(255, 0, 0, 100));
}

TEST(Png, SaysWhatItsColourSpaceIs) {
    const auto tags = [](ColorSpace space) {
        PixelLayout layout = layout_of({2, 2}, Format::rgba16);
        layout.color_space = space;
        return as_png({layout, noise(layout.byte_size())}).tags;
    };
    EXPECT_THAT(tags(ColorSpace::srgb), ElementsAre(Pair("sRGB", "\0"s)));
    EXPECT_THAT(tags(ColorSpace::pq), ElementsAre(Pair("cICP", "\x09\x10\0\1"s)));
    EXPECT_THAT(tags(ColorSpace::linear),
                ElementsAre(Key("cHRM"), Pair("cICP", "\1\x08\0\1"s), Pair("gAMA", "\0\1\x86\xA0"s)));
    EXPECT_THAT(tags(ColorSpace::data), IsEmpty());
}

TEST(Jpeg, KeepsAColourInEveryChannelOrder) {
    const std::vector<std::pair<Format, std::vector<std::uint8_t>>> oranges{{Format::rgb8, {255, 128, 0}},
                                                                            {Format::rgba8_srgb, {255, 128, 0, 0}},
                                                                            {Format::bgra8, {0, 128, 255, 7}},
                                                                            {Format::r8, {128}}};
    for (const auto& [format, pixel] : oranges) {
        const Picture picture =
            decode_jpeg(as_text(*encode(flat(layout_of({33, 17}, format, 5), pixel).view(), FileType::jpeg)));
        const std::vector expected = format == Format::r8 ? std::vector{128} : std::vector{255, 128, 0};
        ASSERT_EQ(picture.size, (Size{33, 17}));
        ASSERT_EQ(picture.channels, expected.size());
        for (std::size_t i = 0; i < picture.samples.size(); ++i) {
            ASSERT_NEAR(picture.samples[i], expected[i % expected.size()], 2) << name(format) << " at " << i;
        }
        // Exif's tag A001 is the colour space, a short, and 1 is sRGB. One channel is data.
        const bool tagged =
            picture.tags.contains("APP1") && picture.tags.at("APP1").contains("\xA0\1\0\3\0\0\0\1\0\1"s);
        EXPECT_EQ(tagged, format != Format::r8);
    }
}

TEST(Jpeg, KeepsDetailAtTopQuality) {
    const Pixels pixels = noise_pixels({41, 23});
    const Bytes best = *encode(pixels.view(), FileType::jpeg, {.jpeg_quality = 100});
    const Picture picture = decode_jpeg(as_text(best));
    for (std::size_t i = 0; i < picture.samples.size(); ++i) {
        ASSERT_NEAR(picture.samples[i], static_cast<int>(pixels.view().bytes[i]), 4);
    }
    EXPECT_LT(encode(pixels.view(), FileType::jpeg, {.jpeg_quality = 20})->size(), best.size() / 3);
}

using Exr = InFolder;

/// `names` are in memory order, and must be all of the file's channels.
void expect_same_bits(const PixelView& pixels, const std::vector<std::string>& names, Imf::PixelType type) {
    Imf::InputFile file("picture.exr");
    std::vector<std::string> found;
    for (auto channel = file.header().channels().begin(); channel != file.header().channels().end(); ++channel) {
        found.emplace_back(channel.name());
        EXPECT_EQ(channel.channel().type, type);
    }
    ASSERT_THAT(found, testing::UnorderedElementsAreArray(names));
    const PixelLayout& layout = pixels.layout;
    ASSERT_EQ(file.header().dataWindow().size() + Imath::V2i(1), Imath::V2i(layout.size.width, layout.size.height));
    EXPECT_EQ(Imf::hasChromaticities(file.header()), names.size() >= 3);

    const std::size_t sample_bytes = type == Imf::HALF ? 2 : 4;
    for (std::size_t channel = 0; channel < names.size(); ++channel) {
        std::vector<char> plane(sample_bytes * layout.size.width * layout.size.height);
        Imf::FrameBuffer slices;
        slices.insert(names[channel], Imf::Slice(type, plane.data(), sample_bytes, sample_bytes * layout.size.width));
        file.setFrameBuffer(slices);
        file.readPixels(0, static_cast<int>(layout.size.height) - 1);
        for (std::uint32_t i = 0; i < layout.size.width * layout.size.height; ++i) {
            const std::size_t at = std::size_t{i % layout.size.width} * bytes_per_pixel(layout.format);
            const std::byte* sample = &pixels.row(i / layout.size.width)[at + channel * sample_bytes];
            ASSERT_EQ(std::memcmp(&plane[i * sample_bytes], sample, sample_bytes), 0) << names[channel] << " " << i;
        }
    }
}

TEST_F(Exr, KeepsEveryBitOfColourDepthAndIds) {
    struct Case {
        Format format;
        std::vector<std::string> names;
        Imf::PixelType type;
    };
    const std::vector<Case> cases{
        {Format::rgba16f, {"R", "G", "B"}, Imf::HALF},
        {Format::rgba16f, {"R", "G", "B", "A"}, Imf::HALF},
        {Format::rgba32f, {"R", "G", "B", "A"}, Imf::FLOAT},
        {Format::rg16f, {"R", "G"}, Imf::HALF},
        {Format::rg32f, {"R", "G"}, Imf::FLOAT},
        {Format::r16f, {"Y"}, Imf::HALF},
        {Format::r32f, {"Y"}, Imf::FLOAT},
        {Format::r32f, {"Z"}, Imf::FLOAT},
        {Format::d32f, {"Z"}, Imf::FLOAT},
        {Format::r32ui, {"id"}, Imf::UINT},
    };
    for (const auto& [format, names, type] : cases) {
        SCOPED_TRACE(name(format));
        PixelLayout layout = layout_of({33, 37}, format, 7);
        layout.alpha = names.size() == 4 ? AlphaKind::straight : AlphaKind::opaque;
        // Random bits take in negative numbers, denormals and NaNs.
        const Bytes bytes = noise(layout.byte_size());
        const EncodeOptions options{.exr_depth = format == Format::r32f && names[0] == "Z"};
        ASSERT_THAT(write_picture({layout, bytes}, "picture.exr", options), Succeeds());
        expect_same_bits({layout, bytes}, names, type);
    }
}

TEST(Encode, RefusesByNameWhatAFileCannotHold) {
    const auto attempt = [](FileType type, Format format, ColorSpace space = ColorSpace::automatic) {
        PixelLayout layout = layout_of({4, 4}, format);
        layout.color_space = space;
        return encode({layout, noise(layout.byte_size())}, type);
    };
    constexpr ErrorCode unsupported = ErrorCode::unsupported;
    EXPECT_TRUE(fails(attempt(FileType::png, Format::rgba16f), unsupported, {"PNG", "rgba16f"}));
    EXPECT_TRUE(fails(attempt(FileType::png, Format::nv12), unsupported, {"PNG", "nv12"}));
    EXPECT_TRUE(fails(attempt(FileType::png, Format::unknown), unsupported, {"PNG", "unknown"}));
    EXPECT_TRUE(fails(attempt(FileType::jpeg, Format::rgba16), unsupported, {"JPEG", "rgba16"}));
    EXPECT_TRUE(fails(attempt(FileType::jpeg, Format::rgb8, ColorSpace::pq), unsupported, {"JPEG", "pq"}));
    EXPECT_TRUE(fails(attempt(FileType::exr, Format::rgba8), unsupported, {"EXR", "rgba8"}));
    EXPECT_TRUE(fails(attempt(FileType::exr, Format::rgba16f, ColorSpace::srgb), unsupported, {"EXR", "srgb"}));
}

TEST(Encode, RefusesPixelsThatDoNotAddUp) {
    const Bytes bytes(100);
    const auto attempt = [&](Size size, std::size_t pitch, const EncodeOptions& options = {}) {
        return encode({{size, Format::rgba8, pitch}, bytes}, FileType::jpeg, options);
    };
    EXPECT_TRUE(fails(attempt({0, 4}, 16), ErrorCode::empty, {"no pixels"}));
    EXPECT_TRUE(fails(attempt({4, 4}, 15), ErrorCode::invalid_argument, {"pitch"}));
    EXPECT_TRUE(fails(attempt({4, 4}, 29), ErrorCode::out_of_range, {"100 bytes"}));
    EXPECT_TRUE(fails(attempt({4, 3}, std::size_t{1} << 63U), ErrorCode::out_of_range, {"pitch"}));
    EXPECT_TRUE(fails(attempt({65501, 1}, 300000), ErrorCode::too_large, {"65501x1"}));
    EXPECT_TRUE(fails(attempt({4, 4}, 16, {.jpeg_quality = 101}), ErrorCode::invalid_argument, {"jpeg_quality"}));
    EXPECT_THAT(attempt({4, 4}, 28), Succeeds()) << "the last row needs no padding";
}

TEST(Names, ExtensionsCountInEitherCase) {
    EXPECT_EQ(*file_type("a.b/SHOT.JpEg"), FileType::jpeg);
    EXPECT_EQ(*file_type(std::filesystem::path("depth.EXR")), FileType::exr);
    EXPECT_TRUE(fails(file_type("a.png/shot"), ErrorCode::unsupported, {"a.png/shot", "extension"}));
    EXPECT_TRUE(is_video_path("clip.WebM"));
    EXPECT_FALSE(is_video_path("mp4"));
}

TEST(Names, PatternsHoldOneNumber) {
    EXPECT_EQ(*sequence_path("f_%03d.png", 7), "f_007.png");
    EXPECT_EQ(*sequence_path("f_%03d.png", 12345), "f_12345.png");
    EXPECT_EQ(*sequence_path("50%/%d/100%%_%d.jpg", 0), "50%/%d/100%_0.jpg");
    for (const char* bad : {"f.png", "%d_%d.png", "%s%d.png", "%n.png", "%3d.png", "%021d.png", "%d.png%", "%%d.png",
                            "%099999999999999999999999d.png", "%d/f.png", ""}) {
        EXPECT_TRUE(fails(sequence_path(bad, 0), ErrorCode::invalid_argument, {bad, "%03d"}));
    }
}

} // namespace
} // namespace stillframe::test
