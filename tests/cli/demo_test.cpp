#include "cli/display.hpp"

#include <algorithm>
#include <format>

namespace test {
namespace {

using testing::HasSubstr;
using testing::Not;
using Demo = InFolder;

std::string transition_name(std::size_t frame) {
    return std::format("transition_{:03}.png", frame);
}

std::size_t count_transition_frames(const std::string& folder) {
    return std::ranges::count_if(files_in(folder),
                                 [](const std::string& name) { return name.starts_with("transition_0"); });
}

/// Looks for the pure green of its progress bar, which neither level has.
bool shows_hud(const Picture& picture) {
    for (std::uint32_t y = 0; y < 60; ++y) {
        for (std::uint32_t x = 0; x < 300; ++x) {
            if (const Rgba color = picture.at(x, y); color[0] == 0 && color[1] == 255) {
                return true;
            }
        }
    }
    return false;
}

/// Checks what holds with and without a window, and returns the frames of the transition.
std::vector<Picture> check_film(const std::string& folder, bool with_video = true) {
    std::vector<Picture> frames;
    for (std::size_t frame = 0, count = count_transition_frames(folder); frame < count; ++frame) {
        frames.push_back(read_png(folder + "/" + transition_name(frame)));
        EXPECT_FALSE(shows_hud(frames.back())) << frame;
    }
    EXPECT_GE(frames.size(), 30U);
    EXPECT_TRUE(same_picture(frames.at(0), read_png(folder + "/before.png")));
    EXPECT_FALSE(shows_hud(read_png(folder + "/after.png")));

    constexpr std::size_t lead_in_and_tail = 24;
    if (with_video) {
        EXPECT_THAT(describe_video(folder + "/demo.mp4"),
                    testing::EndsWith(std::format(",30/1,{}", frames.size() + lead_in_and_tail)));
    }
    return frames;
}

TEST_F(Demo, WithoutADisplayShattersOneLevelIntoTheOtherOnBothBackEndsAndLosesNothingWithoutFfmpeg) {
    std::filesystem::create_directory("out");
    write_file("out/transition_099.png", "from an earlier, longer run");
    write_file("out/transition_notes.png", "not the demo's");

    const Exit exit = run({"demo", "--size", "480x270"}, validated);
    ASSERT_TRUE(succeeded(exit));
    EXPECT_THAT(exit.err, HasSubstr("runs headless"));
    EXPECT_EQ(exit.out, "");
    EXPECT_THAT(files_in("out"), Not(testing::Contains("transition_099.png")));
    EXPECT_EQ(read_file("out/transition_notes.png"), "not the demo's");

    const std::vector<Picture> frames = check_film("out");
    for (std::size_t frame = 2; frame < frames.size(); ++frame) {
        EXPECT_TRUE(frames[frame].bytes != frames[frame - 1].bytes) << frame;
    }
    const Picture after = read_png("out/after.png");
    EXPECT_EQ(after.size, (stillframe::Size{480, 270}));
    const std::string filmed = tool({"ffmpeg", "-i", "out/demo.mp4", "-frames:v", "1", "-vf", "select=eq(n\\,12)", "-f",
                                     "rawvideo", "-pix_fmt", "rgba", "-"});
    EXPECT_LT(mean_difference(split_frames(filmed, after.size).at(0), frames.front()), 4);
    const double between_levels = mean_difference(frames.front(), after);
    EXPECT_GT(between_levels, 40);
    EXPECT_LT(mean_difference(frames.back(), after), between_levels / 4);
    const auto shows_both_levels = [&](const Picture& frame) {
        return std::min(mean_difference(frame, frames.front()), mean_difference(frame, after)) > between_levels / 4;
    };
    EXPECT_GE(std::ranges::count_if(frames, shows_both_levels), 5);

    const std::string video = read_file("out/demo.mp4");
    for (const char* name : {"out/before.png", "out/transition_020.png", "out/after.png"}) {
        write_file(name, "to be replaced");
    }
    const Exit without_ffmpeg = run({"demo", "--headless", "--size", "480x270", "--backend", "opengl"},
                                    only_with("opengl", {validated.environment + Words{"PATH=absent"}}));
    ASSERT_TRUE(succeeded(without_ffmpeg));
    EXPECT_THAT(without_ffmpeg.err, testing::ContainsRegex("demo.mp4 is not written.*ffmpeg"));
    EXPECT_TRUE(read_file("out/demo.mp4") == video);
    const std::vector<Picture> on_opengl = check_film("out", false);
    ASSERT_EQ(on_opengl.size(), frames.size());
    // The two APIs rasterise the scene's edges differently.
    for (std::size_t frame = 0; frame < frames.size(); ++frame) {
        EXPECT_LT(mean_difference(on_opengl[frame], frames[frame]), 1) << frame;
    }
}

TEST_F(Demo, NamesAFolderThatItCannotUse) {
    write_file("taken", "a file");
    EXPECT_TRUE(failed(run({"demo", "--headless", "--out", "taken/frames"}), 1, {"taken/frames", "Not a directory"}));
}

TEST_F(Demo, RefusesASizeBeyondTheDevice) {
    EXPECT_TRUE(failed(run({"demo", "--headless", "--size", "99999x10"}), 1, {"99999x10", "the device's limit"}));
}

class DemoInWindow : public OnDisplay, public testing::WithParamInterface<std::string> {};
INSTANTIATE_TEST_SUITE_P(, DemoInWindow, testing::ValuesIn(backends), [](const auto& each) { return each.param; });

TEST_P(DemoInWindow, RefusesASizeBeyondTheDeviceOrAWindow) {
    const auto sized = [&](const char* size) {
        return run({"demo", "--size", size, "--backend", GetParam()}, only_with(GetParam(), windowed()));
    };
    EXPECT_TRUE(failed(sized("20000x100"), 1, {"20000x100", "the device's limit"}));
    EXPECT_TRUE(failed(sized("3000000000x10"), 1, {"too large for a window"}));
}

TEST_P(DemoInWindow, SurvivesResizingInMidTransitionAndThenTakesKeys) {
    Process demo({STILLFRAME_PROGRAM, "demo", "--out", "new/film", "--size", "340x220", "--backend", GetParam()},
                 only_with(GetParam(), windowed()));
    const auto said = [&](const char* words) { return demo.err().contains(words); };
    // Resizing for as long as the film runs is sure to hit the transition, however fast the machine is.
    ASSERT_TRUE(eventually([&] {
        xdotool({"windowsize", "%1", "301", "341", "sleep", "0.2", "windowsize", "%1", "360", "210", "sleep", "0.2"});
        return said("Wrote");
    })) << demo.err();
    xdotool({"windowmove", "%1", "0", "0"});
    EXPECT_TRUE(eventually([&] { return shows_hud(on_screen()); }));

    // The second level is the dark one, and Space brings back the first.
    const auto is_bright = [&] { return mean_difference(on_screen(), solid({320, 200}, {0, 0, 0, 255})) > 110; };
    EXPECT_FALSE(is_bright());
    press("space");
    EXPECT_TRUE(eventually(is_bright));

    press("F12");
    ASSERT_TRUE(eventually([&] { return said("Saved"); })) << demo.err();
    press("Escape");
    const Exit exit = demo.wait();
    ASSERT_TRUE(succeeded(exit));
    EXPECT_THAT(exit.err, Not(HasSubstr("headless")));

    const std::vector<Picture> frames = check_film("new/film");
    EXPECT_THAT(frames, testing::Contains(testing::Field(&Picture::size, stillframe::Size{360, 210})));
    EXPECT_THAT(frames, testing::Contains(testing::Field(&Picture::size, stillframe::Size{301, 341})));

    const Words names = files_in("new/film");
    const auto name =
        std::ranges::find_if(names, [](const std::string& file) { return file.starts_with("screenshot"); });
    ASSERT_NE(name, names.end());
    const Picture screenshot = read_png("new/film/" + *name);
    EXPECT_EQ(screenshot.size, (stillframe::Size{360, 210}));
    EXPECT_FALSE(shows_hud(screenshot));
}

} // namespace
} // namespace test
