// The pictures that `stillframe render` takes, and those that it refuses.
#include "cli/harness.hpp"

#include <png.h>
#include <turbojpeg.h>
#include <zlib.h>

#include <algorithm>
#include <memory>

namespace test {
namespace {

using namespace std::string_literals;
using stillframe::Size;

/// Odd, so that rows need padding.
constexpr Size odd_size{37, 22};

/// Smooth, so that lossy formats come close.
Picture gradient() {
    Picture picture(odd_size);
    for (std::uint32_t y = 0; y < odd_size.height; ++y) {
        for (std::uint32_t x = 0; x < odd_size.width; ++x) {
            const auto byte = [](std::uint32_t value) { return static_cast<std::uint8_t>(value); };
            picture.set(x, y, {byte(20 + 6 * x), byte(240 - 9 * y), byte(2 * x + 4 * y), byte(255 - 3 * x)});
        }
    }
    return picture;
}

struct PngKind {
    int color_type;
    int depth;
    bool interlaced = false;
    /// Makes sample or palette entry 0 transparent.
    bool transparent = false;
};

/// Writes a PNG of that kind, and returns the RGBA8 that the format's specification makes of it.
Picture write_png_of_kind(const std::string& path, PngKind kind) {
    std::FILE* file = std::fopen(path.c_str(), "wb");
    png_structp png = png_create_write_struct(PNG_LIBPNG_VER_STRING, nullptr, nullptr, nullptr);
    png_infop info = png_create_info_struct(png);
    png_init_io(png, file);
    png_set_IHDR(png, info, odd_size.width, odd_size.height, kind.depth, kind.color_type,
                 kind.interlaced ? PNG_INTERLACE_ADAM7 : PNG_INTERLACE_NONE, 0, 0);
    const bool indexed = kind.color_type == PNG_COLOR_TYPE_PALETTE;
    const std::uint32_t levels = 1U << std::min(kind.depth, 8);
    std::vector<png_color> palette(levels);
    std::ranges::generate(palette, [i = 0]() mutable {
        ++i;
        return png_color{static_cast<png_byte>(i), static_cast<png_byte>(200 - i), static_cast<png_byte>(i * 77)};
    });
    if (indexed) {
        png_set_PLTE(png, info, palette.data(), static_cast<int>(levels));
    }
    if (kind.transparent) {
        const png_byte clear = 0;
        const png_color_16 zero{};
        png_set_tRNS(png, info, &clear, 1, &zero);
    }
    png_write_info(png, info);
    png_set_packing(png);

    const std::uint32_t channels = png_get_channels(png, info);
    Picture expected(odd_size);
    std::vector<std::vector<png_byte>> rows(odd_size.height);
    for (std::uint32_t i = 0; i < odd_size.width * odd_size.height; ++i) {
        Rgba level{};
        for (std::uint32_t channel = 0; channel < channels; ++channel) {
            const auto sample = static_cast<png_byte>((i * 7 + i / 5 + channel * 61) % levels);
            // The same byte twice is the same level in 16 bits.
            rows[i / odd_size.width].insert(rows[i / odd_size.width].end(), kind.depth == 16 ? 2 : 1, sample);
            level.at(channel) = static_cast<png_byte>(indexed ? sample : sample * 255 / (levels - 1));
        }
        const png_color color = indexed        ? palette[level[0]]
                                : channels < 3 ? png_color{level[0], level[0], level[0]}
                                               : png_color{level[0], level[1], level[2]};
        const png_byte keyed = kind.transparent && level[0] == 0 ? 0 : 255;
        expected.set(i % odd_size.width, i / odd_size.width,
                     {color.red, color.green, color.blue, channels % 2 == 0 ? level.at(channels - 1) : keyed});
    }
    for (int pass = png_set_interlace_handling(png); pass > 0; --pass) {
        for (const auto& row : rows) {
            png_write_row(png, row.data());
        }
    }
    png_write_end(png, nullptr);
    png_destroy_write_struct(&png, &info);
    std::fclose(file);
    return expected;
}

std::string jpeg_of(const Picture& picture, int sampling = TJSAMP_444, int flags = 0) {
    const std::unique_ptr<void, int (*)(tjhandle)> encoder(tjInitCompress(), tjDestroy);
    const auto width = static_cast<int>(picture.size.width);
    const auto height = static_cast<int>(picture.size.height);
    unsigned long length = tjBufSize(width, height, sampling);
    std::string bytes(length, '\0');
    auto* out = reinterpret_cast<unsigned char*>(bytes.data());
    EXPECT_EQ(tjCompress2(encoder.get(), reinterpret_cast<const unsigned char*>(picture.bytes.data()), width, 0, height,
                          TJPF_RGBA, &out, &length, sampling, 98, flags | TJFLAG_NOREALLOC),
              0);
    return bytes.substr(0, length);
}

/// As a camera writes it: the EXIF segment ends in a thumbnail, which is a whole JPEG of its own.
std::string with_orientation(std::string jpeg, char orientation) {
    const std::string exif = "Exif\0\0MM\0*\0\0\0\x08\0\x01\x01\x12\0\x03\0\0\0\x01\0"s + orientation +
                             "\0\0\0\0\0\0"s + jpeg_of(solid({8, 8}, {}));
    const std::size_t length = exif.size() + 2;
    return jpeg.insert(2, "\xff\xe1"s + static_cast<char>(length >> 8U) + static_cast<char>(length) + exif);
}

std::string big_endian(std::size_t number) {
    return {static_cast<char>(number >> 24U), static_cast<char>(number >> 16U), static_cast<char>(number >> 8U),
            static_cast<char>(number)};
}

std::string little_endian(std::size_t number) {
    const std::string bytes = big_endian(number);
    return {bytes.rbegin(), bytes.rend()};
}

std::string png_chunk(const std::string& name, const std::string& data) {
    const std::string summed = name + data;
    return big_endian(data.size()) + summed +
           big_endian(crc32_z(0, reinterpret_cast<const Bytef*>(summed.data()), summed.size()));
}

class Pictures : public InFolder {
protected:
    /// Shows two files of one size in one run.
    static std::vector<Picture> load(const std::string& first, const std::string& second, Size expected = odd_size) {
        const Exit exit = run({"render", "--effect", "fade", "--at", "0,1", "-o", "-", "--", first, second});
        EXPECT_TRUE(succeeded(exit));
        EXPECT_EQ(exit.err, "");
        return split_frames(exit.out, expected);
    }

    /// The file must be refused, and an old output left alone.
    static testing::AssertionResult refused(const std::string& name, const Words& causes) {
        write_file("result.png", "old");
        const Exit exit = run({"render", name, name, "--effect", "fade", "-o", "result.png"});
        EXPECT_EQ(read_file("result.png"), "old");
        return failed(exit, 1, causes + Words{name});
    }

    /// The gradient in the formats that ffmpeg writes.
    static void convert_gradient() {
        write_png("source.png", gradient(), true);
        tool({"ffmpeg",   "-i",      "source.png",                         //
              "-pix_fmt", "bgr24",   "plain.bmp",                          //
              "-pix_fmt", "bgr24",   "-rle",       "0",   "plain.tga",     //
              "-pix_fmt", "bgra",    "-rle",       "1",   "packed.tga",    //
              "-pix_fmt", "bgra",    "-lossless",  "1",   "lossless.webp", //
              "-pix_fmt", "yuv420p", "-quality",   "100", "lossy.webp"});
    }
};

TEST_F(Pictures, PngOfEveryColourTypeAndDepthIsExact) {
    const std::vector<PngKind> kinds{{PNG_COLOR_TYPE_GRAY, 1},
                                     {PNG_COLOR_TYPE_GRAY, 2},
                                     {PNG_COLOR_TYPE_GRAY, 4},
                                     {PNG_COLOR_TYPE_GRAY, 8},
                                     {PNG_COLOR_TYPE_GRAY, 16},
                                     {PNG_COLOR_TYPE_GRAY, 4, false, true},
                                     {PNG_COLOR_TYPE_GRAY_ALPHA, 8},
                                     {PNG_COLOR_TYPE_GRAY_ALPHA, 16},
                                     {PNG_COLOR_TYPE_PALETTE, 1},
                                     {PNG_COLOR_TYPE_PALETTE, 2},
                                     {PNG_COLOR_TYPE_PALETTE, 4},
                                     {PNG_COLOR_TYPE_PALETTE, 8},
                                     {PNG_COLOR_TYPE_PALETTE, 2, true, true},
                                     {PNG_COLOR_TYPE_RGB, 8},
                                     {PNG_COLOR_TYPE_RGB, 16},
                                     {PNG_COLOR_TYPE_RGB, 8, true},
                                     {PNG_COLOR_TYPE_RGB_ALPHA, 8},
                                     {PNG_COLOR_TYPE_RGB_ALPHA, 16}};
    for (std::size_t i = 0; i < kinds.size(); i += 2) {
        const Picture first = write_png_of_kind("first.png", kinds[i]);
        const Picture second = write_png_of_kind("second.png", kinds.at(i + 1));
        const auto loaded = load("first.png", "second.png");
        EXPECT_TRUE(same_picture(loaded.at(0), first)) << "kind " << i;
        EXPECT_TRUE(same_picture(loaded.at(1), second)) << "kind " << i + 1;
    }
}

TEST_F(Pictures, JpegMayBeProgressiveOrGreyOrHavePaddingOrATrailer) {
    Picture grey = gradient();
    for (std::size_t i = 0; i < grey.bytes.size(); ++i) {
        grey.bytes[i] = grey.bytes[i / 4 * 4];
    }
    write_file("progressive.jpg", jpeg_of(gradient(), TJSAMP_444, TJFLAG_PROGRESSIVE).insert(20, "padding"));
    write_file("grey.jpg", jpeg_of(grey, TJSAMP_GRAY) + "a phone's motion clip");
    const auto loaded = load("progressive.jpg", "grey.jpg");
    EXPECT_TRUE(same_picture(loaded.at(0), opaque(gradient()), 4));
    EXPECT_TRUE(same_picture(loaded.at(1), opaque(grey), 2));
}

TEST_F(Pictures, AreTurnedUprightByTheirExifOrientation) {
    const Picture stored = opaque(gradient());
    Picture transposed(Size{odd_size.height, odd_size.width});
    Picture clockwise = transposed;
    for (std::uint32_t y = 0; y < odd_size.height; ++y) {
        for (std::uint32_t x = 0; x < odd_size.width; ++x) {
            transposed.set(y, x, stored.at(x, y));
            clockwise.set(odd_size.height - 1 - y, x, stored.at(x, y));
        }
    }
    write_file("5.jpg", with_orientation(jpeg_of(stored), 5));
    write_file("6.jpg", with_orientation(jpeg_of(stored), 6));
    const auto loaded = load("5.jpg", "6.jpg", transposed.size);
    EXPECT_TRUE(same_picture(loaded.at(0), transposed, 4));
    EXPECT_TRUE(same_picture(loaded.at(1), clockwise, 4));

    const std::string exif = "II*\0\x08\0\0\0\x01\0\x12\x01\x03\0\x01\0\0\0\x06\0\0\0\0\0\0\0"s;
    write_png("6.png", stored);
    tool({"ffmpeg", "-i", "6.png", "-pix_fmt", "bgra", "-lossless", "1", "6.webp"});
    std::string webp = read_file("6.webp").substr(12) + "EXIF\x1a\0\0\0"s + exif;
    webp = "WEBPVP8X\x0a\0\0\0\x08\0\0\0\x24\0\0\x15\0\0"s + webp;
    write_file("6.webp", "RIFF" + little_endian(webp.size()) + webp);
    write_file("6.png", read_file("6.png").insert(33, png_chunk("eXIf", exif)));
    for (const Picture& picture : load("6.png", "6.webp", clockwise.size)) {
        EXPECT_TRUE(same_picture(picture, clockwise));
    }
}

TEST_F(Pictures, ATgaWithoutAlphaBitsIsOpaque) {
    convert_gradient();
    std::string tga = read_file("packed.tga");
    tga[17] = static_cast<char>(tga[17] & 0xf0);
    write_file("padded.tga", tga);
    EXPECT_TRUE(same_picture(load("padded.tga", "packed.tga").at(0), opaque(gradient())));
}

TEST_F(Pictures, ThatLackPixelsAreRefusedThoughTheFileIsWhole) {
    for (const int flags : {0, TJFLAG_PROGRESSIVE}) {
        const std::string jpeg = jpeg_of(pattern({96, 96}), TJSAMP_420, flags);
        const std::size_t middle = (jpeg.rfind("\xff\xda") + jpeg.size()) / 2 - 100;
        for (const std::string& patch : {""s, std::string(400, '\0'), "\xff\xd3"s}) {
            write_file("holed.jpg", std::string(jpeg).replace(middle, 200, patch));
            EXPECT_TRUE(refused("holed.jpg", {"damaged", "Corrupt JPEG data"})) << flags << ' ' << patch.size();
        }
    }
    write_png("source.png", pattern(odd_size));
    tool({"ffmpeg", "-i", "source.png", "-pix_fmt", "yuv420p", "short.webp"});
    std::string data = read_file("short.webp").substr(20);
    data.resize(data.size() / 8 * 6);
    write_file("short.webp", "RIFF" + little_endian(12 + data.size()) + "WEBPVP8 " + little_endian(data.size()) + data);
    EXPECT_TRUE(refused("short.webp", {"damaged", "WebP"}));
    for (const bool interlaced : {false, true}) {
        write_png_of_kind("short.png", {PNG_COLOR_TYPE_GRAY, 8, interlaced});
        std::string png = read_file("short.png");
        // Its header claims one more row.
        const std::string header = png.substr(16, 13).replace(4, 4, big_endian(odd_size.height + 1));
        write_file("short.png", png.replace(8, 25, png_chunk("IHDR", header)));
        EXPECT_TRUE(refused("short.png", interlaced ? Words{} : Words{"damaged", "Not enough image data"}));
    }
}

TEST_F(Pictures, FormatsAreKnownByContentUnderAnyName) {
    convert_gradient();
    const auto renamed = [](const char* name, const std::string& other) {
        std::filesystem::rename(name, other);
        return other;
    };
    const auto plain = load(renamed("plain.bmp", "-a b;$(c)'{}%s.png"), renamed("plain.tga", "caf\xe9 \xe7\x94\xbb"));
    EXPECT_TRUE(same_picture(plain.at(0), opaque(gradient())));
    EXPECT_TRUE(same_picture(plain.at(1), opaque(gradient())));

    const auto translucent = load(renamed("packed.tga", "[a,b]"), renamed("lossless.webp", "photo.jpg"));
    EXPECT_TRUE(same_picture(translucent.at(0), gradient()));
    EXPECT_TRUE(same_picture(translucent.at(1), gradient()));

    const auto lossy = load(renamed("lossy.webp", "render"), renamed("source.png", "picture.tga"));
    EXPECT_LT(mean_difference(lossy.at(0), gradient()), 4);
    EXPECT_TRUE(same_picture(lossy.at(1), gradient()));
}

TEST_F(Pictures, ATruncatedFileIsRefusedInEveryFormat) {
    convert_gradient();
    write_file("camera.jpg", with_orientation(jpeg_of(gradient()), 1));
    write_file("progressive.jpg", jpeg_of(gradient(), TJSAMP_420, TJFLAG_PROGRESSIVE));
    for (const std::string name : {"source.png", "camera.jpg", "progressive.jpg", "plain.bmp", "plain.tga",
                                   "packed.tga", "lossless.webp", "lossy.webp"}) {
        const std::string whole = read_file(name);
        // A TGA's last 26 bytes are an optional footer.
        for (const std::size_t kept : {whole.size() / 2, whole.size() - (name.ends_with(".tga") ? 28 : 2)}) {
            write_file(name, whole.substr(0, kept));
            EXPECT_TRUE(refused(name, {"truncated"})) << name << " cut to " << kept << " of " << whole.size();
        }
    }
}

TEST_F(Pictures, AnOversizedPictureIsRefusedByItsHeader) {
    convert_gradient();
    const auto patched = [](const std::string& name, std::size_t at, const std::string& field) {
        write_file(name, read_file(name).replace(at, field.size(), field));
        return name;
    };
    // The headers claim 60000 pixels a side. Decoding would take gigabytes, and then find no data.
    const std::string jpeg = jpeg_of(gradient());
    write_file("huge.jpg", jpeg);
    for (const std::string& name :
         {patched("huge.jpg", jpeg.find("\xff\xc0") + 5, "\xea\x60\xea\x60"),
          patched("plain.bmp", 18, "\x60\xea\0\0\x60\xea\0\0"s), patched("plain.tga", 12, "\x60\xea\x60\xea")}) {
        EXPECT_TRUE(refused(name, {"60000x60000", "device's limit"}));
    }
    write_png("long.png", solid({70000, 1}, {}));
    EXPECT_TRUE(refused("long.png", {"70000x1", "device's limit"}));
}

TEST_F(Pictures, OtherFilesAreRefusedWithTheCause) {
    write_file("empty.png", "");
    write_file("text.png", "These are not the pixels that you are looking for.");
    std::filesystem::create_directory("folder.png");
    write_png("damaged.png", gradient());
    write_file("damaged.png", read_file("damaged.png").replace(70, 8, "damaged!"));
    EXPECT_TRUE(refused("missing.png", {"No such file"}));
    EXPECT_TRUE(refused("empty.png", {"is empty"}));
    EXPECT_TRUE(refused("text.png", {"not a PNG, JPEG, WebP, BMP or TGA"}));
    EXPECT_TRUE(refused("folder.png", {"Is a directory"}));
    EXPECT_TRUE(refused("damaged.png", {"PNG"}));
}

} // namespace
} // namespace test
