// Runs each example under validation, and looks at what it leaves.
#include "cli/display.hpp"
#include "conversion/exr.hpp"

#include <algorithm>
#include <sstream>

namespace test {
namespace {

constexpr Rgba orange{255, 102, 0, 255};
constexpr Rgba slate{51, 102, 153, 255};

Picture wall_with(stillframe::Size size, stillframe::Rect player) {
    Picture picture = solid(size, slate);
    for (std::uint32_t index = 0; index < player.width * player.height; ++index) {
        picture.set(player.x + index % player.width, player.y + index / player.width, orange);
    }
    return picture;
}

Picture screen_at(int frame) {
    return wall_with({640, 360}, {8 * frame, 160, 80, 120});
}

class Examples : public InFolder {
protected:
    static Exit start(const std::string& example, const Words& arguments) {
        return Process(Words{EXAMPLES_FOLDER "/example-" + example} + arguments, validated).wait();
    }

    /// Gives what it printed.
    static std::string play(const std::string& example) {
        const Exit exit = start(example, {"out"});
        EXPECT_EQ(exit.status, 0);
        EXPECT_EQ(exit.err, "");
        return exit.out;
    }
};

TEST_F(Examples, TheScreenshotKeyGivesAFileForEachPress) {
    const std::string printed = play("screenshot");
    const Words files = files_in("out");
    ASSERT_EQ(files.size(), 2);
    EXPECT_EQ(printed, "saved out/" + files[0] + "\nsaved out/" + files[1] + "\n");
    EXPECT_TRUE(same_picture(read_png("out/" + files[0]), screen_at(20)));
    EXPECT_TRUE(same_picture(read_png("out/" + files[1]), screen_at(21)));
}

TEST_F(Examples, TheSaveGameHoldsAJpegOfTheCheckpoint) {
    play("thumbnail");
    const std::string save = read_file("out/checkpoint.sav");
    const std::string jpeg = save.substr(save.find('\n') + 1);
    EXPECT_THAT(save, testing::StartsWith("progress 30, thumbnail of " + std::to_string(jpeg.size()) + " bytes\n"));
    write_file("thumbnail.jpg", jpeg);
    const std::vector<Picture> decoded = split_frames(
        tool({"ffmpeg", "-v", "error", "-i", "thumbnail.jpg", "-pix_fmt", "rgba", "-f", "rawvideo", "-"}), {160, 90});
    ASSERT_EQ(decoded.size(), 1);
    const auto distance_from = [&](int frame) {
        return mean_difference(decoded[0], wall_with({160, 90}, {2 * frame, 40, 20, 30}));
    };
    EXPECT_LT(distance_from(30), std::min({2.0, distance_from(29), distance_from(31)}));
}

TEST_F(Examples, TheMinimapArrivesOverSeveralFramesAndDoesNotTear) {
    const std::string printed = play("minimap");
    EXPECT_THAT(printed, testing::ContainsRegex("refreshing: [1-9][0-9]%"));
    std::istringstream lines(printed);
    int refreshes = 0;
    int shown = 0;
    for (std::string word; lines >> word;) {
        if (int now = 0; word == "frame" && lines >> now >> word >> word >> shown) {
            EXPECT_GE(now - shown, 8);
            ++refreshes;
        }
    }
    ASSERT_GE(refreshes, 2);
    const Picture minimap = read_png("out/minimap.png");
    ASSERT_EQ(minimap.size, (stillframe::Size{256, 256}));
    // The player's 16 rows lie in two slices. Its outermost pixels are blended.
    EXPECT_TRUE(same_picture(cropped(minimap, {4 * shown + 1, 121, 14, 14}), solid({14, 14}, orange)));
    EXPECT_EQ(minimap.at(4 * shown + 17, 128), slate);
}

TEST_F(Examples, TheDataSetHasColourAndMetresForEveryFrame) {
    EXPECT_EQ(play("data-set"), "saved 120 files\n");
    EXPECT_EQ(files_in("out").size(), 120);
    for (int frame = 0; frame < 60; ++frame) {
        const std::string stem = "out/" + std::to_string(frame);
        const Picture expected = screen_at(frame);
        ASSERT_TRUE(same_picture(read_png(stem + "_color.png"), expected)) << stem;
        const std::vector<float> metres = read_exr(stem + "_depth.exr").at("Z");
        ASSERT_EQ(metres.size(), 640 * 360);
        for (std::uint32_t x = 0; x < 640; ++x) {
            ASSERT_NEAR(metres[200 * 640 + x], expected.at(x, 200) == orange ? 4 : 20, 1e-3) << stem;
        }
    }
}

TEST_F(Examples, TheSpinnerMovesOverAHeldStillThroughABlockingLoad) {
    play("loading-screen");
    Words loading = files_in("out");
    std::erase_if(loading, [](const std::string& file) { return !file.starts_with("loading_"); });
    ASSERT_GE(loading.size(), 4);
    const stillframe::Rect scene{0, 0, 640, 285};
    const stillframe::Rect corner{555, 285, 60, 60};
    const Picture first = read_png("out/" + loading[0]);
    int moved = 0;
    for (const std::string& file : loading) {
        const Picture shown = read_png("out/" + file);
        // The live player has walked on, but the screen still shows the very first frame.
        ASSERT_TRUE(same_picture(cropped(shown, scene), cropped(screen_at(0), scene))) << file;
        ASSERT_FALSE(same_picture(cropped(shown, corner), solid(corner.size(), slate))) << file;
        moved += same_picture(shown, first) ? 0 : 1;
    }
    EXPECT_GE(moved, loading.size() / 2);
    EXPECT_FALSE(same_picture(cropped(read_png("out/revealing.png"), scene), cropped(screen_at(0), scene)));
}

TEST_F(Examples, ThePauseMenuSavesAThumbnailOfItsBackdropAndQuitsToBlack) {
    play("pause-menu");
    // Frozen in frame 10, so the player is centred on x = 120. The backdrop is at 60% of the brightness.
    const Picture paused = read_png("out/paused.png");
    const Picture thumbnail = read_png("out/thumbnail.png");
    ASSERT_EQ(thumbnail.size, (stillframe::Size{160, 90}));
    const auto has = [](const Picture& picture, std::int32_t x, std::int32_t y, Rgba color) {
        return same_picture(cropped(picture, {x, y, 1, 1}), solid({1, 1}, color), 2);
    };
    EXPECT_TRUE(has(paused, 120, 220, {153, 61, 0, 255}));
    EXPECT_TRUE(has(paused, 500, 50, {31, 61, 92, 255}));
    EXPECT_NEAR(paused.at(160, 220)[0], (153 + 31) / 2.0, 10) << "the edge is blurred";
    EXPECT_TRUE(has(thumbnail, 30, 55, {153, 61, 0, 255}));

    const Picture quitting = read_png("out/quitting.png");
    EXPECT_TRUE(has(quitting, 0, 0, {0, 0, 0, 255}));
    EXPECT_TRUE(has(quitting, 320, 180, {31, 61, 92, 255})) << "the menu, not the game, is what closes";
    EXPECT_TRUE(same_picture(read_png("out/quit.png"), solid({640, 360}, {0, 0, 0, 255})));
}

TEST_F(Examples, SayWhatIsWrongWithTheirArgument) {
    write_file("taken", "");
    EXPECT_TRUE(failed(start("screenshot", {}), 2, {"OUTPUT_FOLDER"}));
    EXPECT_TRUE(failed(start("screenshot", {"taken"}), 1, {"taken"}));
}

/// The examples for other people's OpenGL engines play the same game: the hero walks until frame 90, frame 10 is frozen
/// while the level changes, an iris opens from frame 30, and every tenth frame is saved.
class OpenGlHosts : public OnDisplay, public testing::WithParamInterface<std::string> {
protected:
    static Picture level(Rgba wall, int frame) {
        Picture picture = solid({320, 200}, wall);
        for (std::uint32_t index = 0; index < 40 * 30; ++index) {
            picture.set(2 * frame + index % 40, 160 + index / 40, orange);
        }
        // SFML blends a bar over the transition, with the texture, arrays and blending that it believes are still set.
        for (std::uint32_t index = 0; GetParam() == "sfml" && index < 320 * 10; ++index) {
            const auto lit = [&](int channel) { return static_cast<std::uint8_t>(128 + wall[channel] * 127 / 255); };
            picture.set(index % 320, index / 320, {lit(0), lit(1), lit(2), 255});
        }
        return picture;
    }

    /// Leaves out what SFML says, perhaps only in part so far, of any display without vertical sync.
    static std::string complaints(const std::string& err) {
        const std::string harmless = "Setting vertical sync not supported\n";
        return err.starts_with(harmless) ? err.substr(harmless.size()) : harmless.starts_with(err) ? "" : err;
    }

    Process start(const Words& environment = {}) const {
        return Process({EXAMPLES_FOLDER "/example-" + GetParam(), "out"},
                       {.environment = windowed().environment + Words{"MESA_DEBUG=1"} + environment});
    }
};

TEST_P(OpenGlHosts, FreezeChangeLevelAndSaveScreenshots) {
    constexpr Rgba green{51, 153, 51, 255};
    Process game = start();
    ASSERT_TRUE(eventually([&] { return std::filesystem::exists("out/90.png") || !complaints(game.err()).empty(); }));
    ASSERT_EQ(complaints(game.err()), "");
    xdotool({"windowmove", "%1", "0", "0"});
    EXPECT_TRUE(eventually([&] { return bool(same_picture(on_screen(), level(green, 90), 1)); }));
    press("Escape");
    const Exit exit = game.wait();
    EXPECT_EQ(exit.status, 0);
    EXPECT_EQ(complaints(exit.err), "");

    EXPECT_TRUE(same_picture(read_png("out/0.png"), level(slate, 0), 1));
    const Picture frozen = read_png("out/10.png");
    EXPECT_TRUE(same_picture(frozen, level(slate, 10), 1));
    EXPECT_TRUE(same_picture(read_png("out/20.png"), frozen));
    const Picture opening = read_png("out/50.png");
    EXPECT_EQ(opening.at(160, 100), green);
    EXPECT_TRUE(same_picture(cropped(opening, {0, 0, 40, 200}), cropped(frozen, {0, 0, 40, 200})));
    EXPECT_TRUE(same_picture(read_png("out/80.png"), level(green, 80), 1));
}

TEST_P(OpenGlHosts, SayThatAnOldContextIsTooOld) {
    Process game = start({"MESA_GL_VERSION_OVERRIDE=2.1"});
    ASSERT_TRUE(eventually([&] { return game.err().contains("OpenGL 3.3 or ES 3.0 is needed"); }));
    EXPECT_EQ(game.wait().status, 1);
}

INSTANTIATE_TEST_SUITE_P(, OpenGlHosts, testing::Values("sfml", "osg"), [](const auto& host) { return host.param; });

} // namespace
} // namespace test
