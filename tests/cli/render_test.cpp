#include "cli/harness.hpp"
#include "conversion/exr.hpp"
#include "support/vocabulary.hpp"

#include <stillframe/effect.hpp>

#include <fcntl.h>
#include <pty.h>
#include <unistd.h>

#include <cmath>
#include <csignal>
#include <random>

namespace test {
namespace {

using stillframe::Size;
using testing::ElementsAre;

constexpr Size input_size{67, 41};

Picture mixed(const Picture& from, const Picture& to, double share) {
    Picture mix(from.size);
    for (std::size_t i = 0; i < mix.bytes.size(); ++i) {
        const double value = std::lerp(std::to_integer<int>(from.bytes[i]), std::to_integer<int>(to.bytes[i]), share);
        mix.bytes[i] = static_cast<std::byte>(std::lround(value));
    }
    return mix;
}

Picture noise(Size dimensions) {
    Picture picture(dimensions);
    std::mt19937 random(1);
    for (std::byte& byte : picture.bytes) {
        byte = static_cast<std::byte>(random());
    }
    return picture;
}

/// Each colour counts by its alpha.
Picture mixed_by_alpha(const Picture& from, const Picture& to, double share) {
    Picture mix = mixed(from, to, share);
    for (std::size_t i = 0; i < mix.bytes.size(); ++i) {
        const double first = (1 - share) * std::to_integer<int>(from.bytes[i | 3]);
        const double second = share * std::to_integer<int>(to.bytes[i | 3]);
        const double sum = first * std::to_integer<int>(from.bytes[i]) + second * std::to_integer<int>(to.bytes[i]);
        if (i % 4 != 3) {
            mix.bytes[i] = static_cast<std::byte>(first + second > 0 ? std::lround(sum / (first + second)) : 0);
        }
    }
    return mix;
}

Picture decoded(const std::string& path, Size dimensions) {
    return split_frames(tool({"ffmpeg", "-i", path, "-f", "rawvideo", "-pix_fmt", "rgba", "-"}), dimensions).at(0);
}

/// Closes a descriptor.
struct Descriptor {
    int number = -1;
    ~Descriptor() { close(number); }
};

class Render : public InFolder {
protected:
    Render() {
        write_png("from.png", from);
        write_png("to.png", to);
        std::filesystem::create_directory("out");
    }

    static Words command(const Words& options, const char* effect = "fade") {
        return Words{"render", "from.png", "to.png", "--effect", effect} + options;
    }

    /// Through raw output.
    static std::vector<Picture> frames(const Words& arguments, Size frame_size = input_size,
                                       const Launch& launch = {}) {
        const Exit exit = run(arguments + Words{"-o", "-"}, launch);
        EXPECT_TRUE(succeeded(exit));
        EXPECT_EQ(exit.err, "");
        return split_frames(exit.out, frame_size);
    }

    Picture from = opaque(pattern(input_size));
    Picture to = opaque(noise(input_size));
};

TEST_F(Render, AtGivesTheEffectsOwnProgressInTheOrderTyped) {
    ASSERT_TRUE(succeeded(run(command({"--at", "1,0.25,0", "--backend", "vulkan", "-o", "out/%d.png"}), validated)));
    EXPECT_THAT(files_in("out"), ElementsAre("0.png", "1.png", "2.png"));
    EXPECT_TRUE(same_picture(read_png("out/0.png"), to));
    EXPECT_TRUE(same_picture(read_png("out/1.png"), mixed(from, to, 0.25), 1));
    EXPECT_TRUE(same_picture(read_png("out/2.png"), from));
}

TEST_F(Render, DurationGivesRoundedFramesFromZeroToOneInclusive) {
    const auto rendered = frames(command({"--duration", "1.23", "--fps", "29.97"}), input_size, validated);
    ASSERT_EQ(rendered.size(), 37U);
    for (int frame = 0; frame <= 36; ++frame) {
        EXPECT_TRUE(same_picture(rendered[frame], mixed(from, to, frame / 36.0), frame % 36 == 0 ? 0 : 1)) << frame;
    }
}

TEST_F(Render, OnePictureIsHalfWayByDefaultAndReplacesAnOldFile) {
    write_file("out/100% done.png", "old");
    ASSERT_TRUE(succeeded(run(command({"-o", "out/100% done.png"}))));
    EXPECT_THAT(files_in("out"), ElementsAre("100% done.png"));
    EXPECT_TRUE(same_picture(read_png("out/100% done.png"), mixed(from, to, 0.5), 1));
}

TEST_F(Render, EveryListedEffectGoesFromOnePictureToTheOtherOpaqueAndAlikeOnBothBackEnds) {
    std::string names;
    for (const stillframe::CompiledEffect& effect : stillframe::effects::all()) {
        const std::string name(effect.name);
        names += name + '\n';
        const auto rendered = frames(command({"--at", "0,0.5,1"}, name.c_str()));
        const Words on_opengl = command({"--at", "0.5", "--backend", "opengl"}, name.c_str());
        EXPECT_TRUE(same_picture(frames(on_opengl, input_size, only_with("opengl")).at(0), rendered.at(1), 1)) << name;
        EXPECT_TRUE(same_picture(rendered.at(0), from)) << name;
        EXPECT_TRUE(rendered.at(1).bytes != from.bytes && rendered.at(1).bytes != to.bytes) << name;
        EXPECT_TRUE(same_picture(rendered.at(1), opaque(rendered.at(1)))) << name;
        EXPECT_TRUE(same_picture(rendered.at(2), to)) << name;
    }
    EXPECT_EQ(run({"effects", "--names"}).out, names);
    EXPECT_THAT(run({"effects"}).out,
                testing::ContainsRegex("\niris: A circle[^\n]*\n    vec2  origin=0.5,0.5 +the centre"));
}

TEST_F(Render, FiltersWheneverAnEffectSamplesAwayFromItsOwnPixel) {
    Picture next = to;
    for (std::uint32_t i = 0; i < input_size.width * input_size.height; ++i) {
        next.set(i % input_size.width, i / input_size.width,
                 to.at(std::min(i % input_size.width + 1, input_size.width - 1), i / input_size.width));
    }
    // Each is half a pixel to the right, by a route that might pass for the pixel's own uv.
    for (const char* body :
         {"return getToColor(uv + HALF);", "uv.x += HALF.x; return getToColor(uv);",
          "if (progress > 0.1) { uv = uv + HALF; } return getToColor(uv);", "shift(uv); return getToColor(uv);",
          "nudge(uv.x); return getToColor(uv);", "return mix(look(uv), look(uv + HALF), step(0.1, progress));",
          "vec4 last; for (int i = 0; i < 2; ++i) { last = look(uv); uv += HALF; } return last;",
          "return texture2D(to, uv + HALF);"}) {
        write_file("moved.glsl", std::string("#define HALF vec2(0.5 / 67.0, 0.0)\n"
                                             "void shift(inout vec2 p) { p += HALF; }\n"
                                             "void nudge(inout float x) { x += HALF.x; }\n"
                                             "vec4 look(const vec2 p) { return getToColor(p); }\n"
                                             "vec4 transition(vec2 uv) {") +
                                     body + "}");
        EXPECT_TRUE(same_picture(frames(command({"--at", "0.5"}, "moved.glsl")).at(0), mixed(to, next, 0.5), 1))
            << body;
    }
}

class RenderOn : public Render, public testing::WithParamInterface<std::string> {
protected:
    static Words on_backend(const Words& options, const char* effect = "fade") {
        return command(options + Words{"--backend", GetParam()}, effect);
    }
    static std::vector<Picture> raw(const Words& options, const char* effect = "fade", Size frame_size = input_size) {
        return frames(on_backend(options, effect), frame_size, only_with(GetParam()));
    }
    static testing::AssertionResult writes(const std::string& out, const std::string& at) {
        return succeeded(run(on_backend({"--at", at, "-o", out}), only_with(GetParam())));
    }
};
INSTANTIATE_TEST_SUITE_P(, RenderOn, testing::ValuesIn(backends), [](const auto& each) { return each.param; });

TEST_P(RenderOn, MixesTransparentPicturesByAlphaAndKeepsTheEndsExactly) {
    from = noise(input_size);
    to = upside_down(from);
    from.set(0, 0, {9, 8, 7, 0});
    to.set(0, 0, {6, 5, 4, 0});
    write_png("from.png", from, true);
    write_png("to.png", to, true);
    ASSERT_TRUE(writes("out/%d.png", "0,0.25,1"));
    const std::vector files{read_png("out/0.png"), read_png("out/1.png"), read_png("out/2.png")};
    for (const auto& rendered : {files, raw({"--at", "0,0.25,1"})}) {
        EXPECT_TRUE(same_picture(rendered.at(0), from));
        EXPECT_TRUE(same_picture(rendered.at(1), mixed_by_alpha(from, to, 0.25), 1));
        EXPECT_TRUE(same_picture(rendered.at(2), to));
    }
}

TEST_P(RenderOn, ScalesATransparentPictureWithoutAFringe) {
    Picture edge = solid({2, 1}, red);
    edge.set(1, 0, {0, 255, 0, 0});
    write_png("from.png", edge, true);
    const Picture wide = raw({"--at", "0", "--size", "4x2"}, "fade", {4, 2}).at(0);
    EXPECT_TRUE(same_picture(cropped(wide, {2, 0, 1, 1}), solid({1, 1}, {255, 0, 0, 64}), 1));
}

TEST_P(RenderOn, PutsTransparentPicturesOverBlackWhereThereIsNoAlphaAndPremultipliesLightInExr) {
    constexpr Size even{64, 48};
    write_png("from.png", solid(even, {0, 255, 0, 0}), true);
    write_png("to.png", solid(even, {200, 100, 0, 204}), true);
    for (const auto& [at, alpha] : {std::pair{"0", 0.0}, {"0.5", 0.4}, {"1", 0.8}}) {
        const Rgba over_black{static_cast<std::uint8_t>(200 * alpha), static_cast<std::uint8_t>(100 * alpha), 0, 255};
        for (const char* name : {"a.jpg", "a.mp4"}) {
            ASSERT_TRUE(writes(name, at));
            EXPECT_LT(mean_difference(decoded(name, even), solid(even, over_black)), 3) << name << ' ' << at;
        }
        ASSERT_TRUE(writes("a.exr", at));
        const auto light = [](double code) { return std::pow((code / 255 + 0.055) / 1.055, 2.4); };
        const auto channels = read_exr("a.exr");
        for (const auto& [name, straight] : {std::pair{"R", light(200)}, {"G", light(100)}, {"B", 0}, {"A", 1}}) {
            EXPECT_NEAR(channels.at(name).back(), straight * alpha, 0.001) << name << ' ' << at;
        }
    }
}

TEST_P(RenderOn, ShowsNothingWhereAnEffectDiscards) {
    write_file("cut.glsl", "vec4 transition(vec2 uv) { if (uv.x < progress) discard; return getToColor(uv); }");
    for (const bool with_alpha : {false, true}) {
        write_png("from.png", from, with_alpha);
        // The frames before it leave something to show through.
        const Picture frame = raw({"--at", "1,0.1,0.5"}, "cut.glsl").at(2);
        EXPECT_TRUE(same_picture(cropped(frame, {0, 0, 33, 41}), solid({33, 41}, with_alpha ? Rgba{} : black)));
        EXPECT_TRUE(same_picture(cropped(frame, {34, 0, 33, 41}), cropped(to, {34, 0, 33, 41})));
    }
}

TEST_P(RenderOn, RefusesASizeBeyondTheDevicesLimit) {
    EXPECT_TRUE(failed(run(on_backend({"--size", "1000000x10", "-o", "a.png"})), 1, {"1000000x10", "device's limit"}));
}

TEST_P(RenderOn, SaysWhichDriverIsMissing) {
    const bool on_vulkan = GetParam() == "vulkan";
    EXPECT_TRUE(failed(run(on_backend({"-o", "a.png"}), only_with(on_vulkan ? "opengl" : "vulkan", {})), 1,
                       {on_vulkan ? "no Vulkan driver" : "no EGL device"}));
}

TEST_F(Render, WritesVideosThatFfmpegReadsBack) {
    from = solid({64, 48}, {200, 60, 30, 255});
    to = solid({64, 48}, {20, 120, 220, 255});
    write_png("from.png", from);
    write_png("to.png", to);
    for (const std::string name : {"a.mp4", "b.webm", "c.gif"}) {
        ASSERT_TRUE(succeeded(run(command({"--duration", "0.2", "--fps", "25", "-o", name}))));
        EXPECT_EQ(describe_video(name), "64,48,25/1,5") << name;
        const auto video =
            split_frames(tool({"ffmpeg", "-i", name, "-f", "rawvideo", "-pix_fmt", "rgba", "-"}), from.size);
        for (int frame = 0; frame < 5; ++frame) {
            EXPECT_LT(mean_difference(video.at(frame), mixed(from, to, frame / 4.0)), 4) << name << ' ' << frame;
        }
    }
}

TEST_F(Render, FitsPicturesOfAnotherShape) {
    // A green square between red wings.
    Picture wide = solid({60, 20}, red);
    for (std::uint32_t i = 0; i < 20 * 20; ++i) {
        wide.set(20 + i % 20, i / 20, green);
    }
    write_png("to.png", wide);
    const auto fitted = [&](const Words& fit) {
        const Picture frame = frames(command({"--at", "1", "--size", "90x90"}) + fit, {90, 90}).at(0);
        return std::array{frame.at(5, 5), frame.at(5, 45), frame.at(45, 45)};
    };
    EXPECT_THAT(fitted({}), ElementsAre(green, green, green));
    EXPECT_THAT(fitted({"--fit", "contain"}), ElementsAre(black, red, green));
    EXPECT_THAT(fitted({"--fit", "stretch"}), ElementsAre(red, red, green));
}

TEST_F(Render, ShrinksALargePictureWithoutAliasing) {
    Picture stripes = solid({640, 480}, black);
    for (std::uint32_t i = 0; i < 640 * 480; i += 4) {
        stripes.set(i % 640, i / 640, {240, 240, 240, 255});
    }
    write_png("from.png", stripes);
    const Picture frame = frames(command({"--at", "0", "--size", "40x30"}), {40, 30}).at(0);
    EXPECT_TRUE(same_picture(frame, solid({40, 30}, {60, 60, 60, 255}), 2));
}

TEST_F(Render, TakesParametersAsPeopleTypeThem) {
    const auto iris = [&](const Words& parameters) {
        // Ahead of the pictures, which --param must not swallow.
        return frames(Words{"render"} + parameters + Words{"from.png", "to.png", "--effect", "iris", "--at", "0.2"})
            .at(0);
    };
    const Picture plain = iris({"--param", "origin=0.25,0.75"});
    EXPECT_EQ(plain.at(16, 10), to.at(16, 10));
    EXPECT_EQ(plain.at(50, 10), from.at(50, 10));
    EXPECT_EQ(plain.at(16, 30), from.at(16, 30));
    EXPECT_TRUE(same_picture(iris({"--param", "origin=1", "--param", "origin = vec2(.25, +7.5e-1)"}), plain));
    EXPECT_FALSE(same_picture(iris({"--param", "origin=0.25,0.75", "--param", "softness=1"}), plain));
}

TEST_F(Render, RefusesBadUsageWithStatusTwoAndWritesNothing) {
    const std::vector<std::pair<Words, std::string>> cases{{{"--at", "nan"}, "--at"},
                                                           {{"--at", "-0.1"}, "--at"},
                                                           {{"--at", "0,1.5"}, "'1.5'"},
                                                           {{"--at", "0,,1"}, "--at"},
                                                           {{"--at", "0.5", "--duration", "1"}, "--duration"},
                                                           {{"--duration", "-1"}, "--duration"},
                                                           {{"--duration", "inf"}, "--duration"},
                                                           {{"--duration", "0"}, "0 frames"},
                                                           {{"--duration", "2000", "--fps", "1000"}, "1000000"},
                                                           {{"--fps", "nan"}, "--fps"},
                                                           {{"--fps", "0"}, "0.01 to 1000"},
                                                           {{"--size", "0x10"}, "--size"},
                                                           {{"--size", "-5x10"}, "--size"},
                                                           {{"--size", "99999999999x10"}, "--size"},
                                                           {{"--fit", "zoom"}, "cover, contain or stretch"},
                                                           {{"--backend", "metal"}, "'metal'"},
                                                           {{"--param", "orign=1"}, "did you mean 'origin'"},
                                                           {{"--param", "origin"}, "NAME=VALUE"},
                                                           {{"--param", "origin=1,2,3"}, "vec2"},
                                                           {{"--param", "softness=nan"}, "softness"},
                                                           {{"--colour"}, "--colour"}};
    for (const auto& [options, mention] : cases) {
        EXPECT_TRUE(failed(run(command(options + Words{"-o", "out/%d.png"}, "iris")), 2, {mention})) << options[0];
    }
    EXPECT_TRUE(failed(run(command({"-o", "out/a.png"}, "Shater")), 2, {"did you mean 'shatter'"}));
    EXPECT_TRUE(failed(run(command({"-o", "out/a.png", "--at", "0,1"})), 2, {"out/a.png", "pattern"}));
    EXPECT_TRUE(failed(run(command({"-o", "out/a.txt"})), 2, {"out/a.txt", ".mp4"}));
    EXPECT_TRUE(failed(run(command({})), 2, {"-o"}));
    EXPECT_TRUE(failed(run({"rendr"}), 2, {"did you mean 'render'"}));
    EXPECT_TRUE(failed(run({}), 2, {"demo", "render", "effects"}));
    EXPECT_THAT(files_in("out"), ElementsAre());
    EXPECT_TRUE(succeeded(run({"render", "--help"})));
}

TEST_F(Render, NamesAnOutputThatCannotBeCreated) {
    for (const std::string name : {"missing/a.png", "missing/%d.png", "missing/a.mp4"}) {
        EXPECT_TRUE(failed(run(command({"-o", name})), 1, {name, "does not exist"})) << name;
    }
}

TEST_F(Render, RunningOutOfRoomLeavesTheOldFileAndNoOther) {
    write_png("to.png", noise({256, 256}));
    const Launch cramped{.environment = {"MESA_SHADER_CACHE_DISABLE=true"}, .largest_file = 16384};
    for (const auto& [out, old] : {std::pair{"out/a.png", "a.png"}, {"out/%d.png", "0.png"}, {"out/a.mp4", "a.mp4"}}) {
        const std::string path = std::string("out/") + old;
        write_file(path, "old");
        EXPECT_TRUE(
            failed(run(command({"--at", "1", "--size", "256x256", "-o", out}), cramped), 1, {path, "File too large"}));
        EXPECT_EQ(read_file(path), "old");
        EXPECT_THAT(files_in("out"), ElementsAre(old));
        std::filesystem::remove(path);
    }
}

TEST_F(Render, RawOutputReportsAFullDiskAndAClosedPipe) {
    const Descriptor full{open("/dev/full", O_WRONLY | O_CLOEXEC)};
    EXPECT_TRUE(failed(run(command({"-o", "-"}), {.out = full.number}), 1, {"standard output", "No space left"}));
    EXPECT_TRUE(failed(run({"effects", "--markdown"}, {.out = full.number}), 1, {"standard output", "No space left"}));

    std::array<int, 2> ends{};
    ASSERT_EQ(pipe2(ends.data(), O_CLOEXEC), 0);
    close(ends[0]);
    const Descriptor unread{ends[1]};
    // It must stop at once: all of these frames would outlast the test's patience.
    const Words endless = command({"--duration", "1000", "--fps", "1000", "--size", "640x480", "-o", "-"});
    EXPECT_TRUE(
        failed(run(endless, {.environment = validated.environment, .out = unread.number}), 1, {"closed the pipe"}));
}

TEST_F(Render, AnInterruptionLeavesOnlyWholePictures) {
    Process process(Words{STILLFRAME_PROGRAM} + command({"--duration", "1000", "--fps", "1000", "-o", "out/%06d.png"}));
    ASSERT_TRUE(eventually([] { return std::filesystem::exists("out/000002.png"); }));
    process.send(SIGTERM);
    EXPECT_EQ(process.wait().status, 128 + SIGTERM);
    for (const std::string& name : files_in("out")) {
        EXPECT_THAT(name, testing::MatchesRegex("[0-9]{6}.png"));
        EXPECT_EQ(read_png("out/" + name).size, input_size);
    }
}

TEST_F(Render, ATerminalGetsAProgressBarButNoRawPixels) {
    Descriptor screen;
    Descriptor terminal;
    ASSERT_EQ(openpty(&screen.number, &terminal.number, nullptr, nullptr, nullptr), 0);
    EXPECT_TRUE(failed(run(command({"-o", "-"}), {.out = terminal.number}), 2, {"terminal"}));

    ASSERT_TRUE(succeeded(run(command({"-o", "-"}), {.err = terminal.number})));
    fcntl(screen.number, F_SETFL, O_NONBLOCK);
    std::string shown;
    EXPECT_TRUE(eventually([&] {
        std::array<char, 4096> bytes{};
        shown.append(bytes.data(), std::max<ssize_t>(read(screen.number, bytes.data(), bytes.size()), 0));
        return shown.contains("#] 30/30 frames");
    })) << shown;
}

} // namespace
} // namespace test
