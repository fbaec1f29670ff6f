#include "cli/harness.hpp"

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

constexpr Size size{67, 41};
constexpr Rgba red{255, 0, 0, 255};
constexpr Rgba green{0, 255, 0, 255};
constexpr Rgba black{0, 0, 0, 255};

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
    static std::vector<Picture> frames(const Words& arguments, Size frame_size = size, const Launch& launch = {}) {
        const Exit exit = run(arguments + Words{"-o", "-"}, launch);
        EXPECT_TRUE(succeeded(exit));
        EXPECT_EQ(exit.err, "");
        return split_frames(exit.out, frame_size);
    }

    Picture from = opaque(pattern(size));
    Picture to = opaque(noise(size));
};

TEST_F(Render, AtGivesTheEffectsOwnProgressInTheOrderTyped) {
    ASSERT_TRUE(succeeded(run(command({"--at", "1,0.25,0", "--backend", "vulkan", "-o", "out/%d.png"}), validated)));
    EXPECT_THAT(files_in("out"), ElementsAre("0.png", "1.png", "2.png"));
    EXPECT_TRUE(same_picture(read_png("out/0.png"), to));
    EXPECT_TRUE(same_picture(read_png("out/1.png"), mixed(from, to, 0.25), 1));
    EXPECT_TRUE(same_picture(read_png("out/2.png"), from));
}

TEST_F(Render, DurationGivesRoundedFramesFromZeroToOneInclusive) {
    const auto rendered = frames(command({"--duration", "1.23", "--fps", "29.97"}), size, validated);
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

TEST_F(Render, EveryListedEffectGoesFromOnePictureToTheOtherAndStaysOpaque) {
    std::string names;
    for (const stillframe::CompiledEffect& effect : stillframe::effects::all()) {
        const std::string name(effect.name);
        names += name + '\n';
        const auto rendered = frames(command({"--at", "0,0.5,1"}, name.c_str()));
        EXPECT_TRUE(same_picture(rendered.at(0), from)) << name;
        EXPECT_TRUE(rendered.at(1).bytes != from.bytes && rendered.at(1).bytes != to.bytes) << name;
        EXPECT_TRUE(same_picture(rendered.at(1), opaque(rendered.at(1)))) << name;
        EXPECT_TRUE(same_picture(rendered.at(2), to)) << name;
    }
    EXPECT_EQ(run({"effects", "--names"}).out, names);
    EXPECT_THAT(run({"effects"}).out,
                testing::ContainsRegex("\niris: A circle[^\n]*\n    vec2  origin=0.5,0.5 +the centre"));
}

TEST_F(Render, KeepsStraightAlphaInPngAndRawOutput) {
    from = noise(size);
    write_png("from.png", from, true);
    ASSERT_TRUE(succeeded(run(command({"--at", "0,0.5", "-o", "out/f_%03d.png"}))));
    EXPECT_TRUE(same_picture(read_png("out/f_000.png"), from));
    EXPECT_TRUE(same_picture(read_png("out/f_001.png"), mixed(from, to, 0.5), 1));
    ASSERT_TRUE(succeeded(run(command({"--at", "0", "-o", "one.png"}))));
    EXPECT_TRUE(same_picture(read_png("one.png"), from));
    EXPECT_TRUE(same_picture(frames(command({"--at", "0"})).at(0), from));
    ASSERT_TRUE(succeeded(run(command({"-o", "one.jpg"}))));
    EXPECT_THAT(describe_video("one.jpg"), testing::StartsWith("67,41,"));
}

TEST_F(Render, WritesVideosThatFfmpegReadsBack) {
    from = solid({64, 48}, {200, 60, 30, 255});
    to = solid({64, 48}, {20, 120, 220, 255});
    write_png("from.png", from);
    write_png("to.png", to);
    for (const std::string name : {"a.mp4", "b.webm", "c.gif"}) {
        ASSERT_TRUE(succeeded(run(command({"--duration", "0.2", "--fps", "25", "-o", name}))));
        EXPECT_EQ(describe_video(name), "64,48,25/1,5") << name;
        const auto decoded =
            split_frames(tool({"ffmpeg", "-i", name, "-f", "rawvideo", "-pix_fmt", "rgba", "-"}), from.size);
        for (int frame = 0; frame < 5; ++frame) {
            EXPECT_LT(mean_difference(decoded.at(frame), mixed(from, to, frame / 4.0)), 4) << name << ' ' << frame;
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
                                                           {{"--backend", "opengl"}, "OpenGL back end is not built"},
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

TEST_F(Render, RefusesASizeBeyondTheDevicesLimit) {
    EXPECT_TRUE(failed(run(command({"--size", "1000000x10", "-o", "a.png"})), 1, {"1000000x10", "device's limit"}));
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
        EXPECT_EQ(read_png("out/" + name).size, size);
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
        return shown.find("#] 30/30 frames") != std::string::npos;
    })) << shown;
}

} // namespace
} // namespace test
