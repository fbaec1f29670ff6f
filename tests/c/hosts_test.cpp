// Other people's engines, as hosts of the C API, on an X server.
#include "cli/display.hpp"

#include <format>

namespace test {
namespace {

constexpr stillframe::Size window{640, 360};

Picture room(Rgba wall, std::uint32_t left) {
    Picture picture = solid(window, wall);
    for (std::uint32_t index = 0; index < 80 * 90; ++index) {
        picture.set(left + index % 80, 45 + index / 80, {255, 102, 0, 255});
    }
    return picture;
}

class CHosts : public OnDisplay {
protected:
    Launch launch(const Words& more = {}) const {
        return {.environment = Words{"DISPLAY=" + display, "SDL_VIDEODRIVER=x11",
                                     "XDG_DATA_HOME=" + std::filesystem::current_path().string()} +
                               more};
    }

    /// Both examples show the same rooms, in the middle of the display, and save the same three pictures.
    Exit play_example(const Words& command, const std::string& folder, const Words& environment = {}) const {
        Process example(command, launch(environment));
        const bool saved = eventually([&] { return std::filesystem::exists(folder + "after.png"); });
        if (!saved) {
            throw std::runtime_error("nothing was saved: " + example.out() + example.err());
        }
        const Picture first = room({51, 102, 153, 255}, 80);
        const Picture second = room({51, 153, 51, 255}, 480);
        EXPECT_TRUE(same_picture(cropped(on_screen({1024, 600}), {192, 120, 640, 360}), second));
        press("Escape");
        Exit exit = example.wait();
        EXPECT_EQ(exit.status, 0) << exit.err;
        EXPECT_EQ(exit.out, "");

        EXPECT_TRUE(same_picture(read_png(folder + "frozen.png"), first));
        EXPECT_TRUE(same_picture(read_png(folder + "after.png"), second));
        const Picture halfway = read_png(folder + "halfway.png");
        for (const auto& [part, expected] : {std::pair(stillframe::Rect{0, 0, 100, 360}, &first),
                                             std::pair(stillframe::Rect{220, 80, 200, 200}, &second)}) {
            EXPECT_TRUE(same_picture(cropped(halfway, part), cropped(*expected, part)));
        }
        return exit;
    }

    const Words love{STILLFRAME_BUILD "/bin/stillframe-love"};
};

TEST_F(CHosts, Sdl2AndVulkanChangeSceneUnderValidation) {
    // The layer reports on stdout, and the loader on stderr.
    const Exit exit = play_example({STILLFRAME_BUILD "/bin/example-sdl2-vulkan"}, "",
                                   {"VK_INSTANCE_LAYERS=VK_LAYER_KHRONOS_validation", "VK_LOADER_DEBUG=layer",
                                    "VK_LAYER_ENABLES=VK_VALIDATION_FEATURE_ENABLE_SYNCHRONIZATION_VALIDATION_EXT"});
    EXPECT_THAT(exit.err, testing::ContainsRegex("Insert instance layer \"?VK_LAYER_KHRONOS_validation"));
}

TEST_F(CHosts, LoveChangesScene) {
    EXPECT_EQ(play_example(love + Words{STILLFRAME_PROJECT "/examples/love"}, "love/stillframe-example/").err, "");
}

TEST_F(CHosts, LovePassesItsOwnChecksAndSavesWhileQuitting) {
    for (const char* mode : {"plain", "gamma"}) {
        const Words command{STILLFRAME_PROJECT "/tests/c/love", STILLFRAME_BUILD "/tests/docs/love.lua", mode};
        const Exit exit = Process(love + command, launch({"MESA_DEBUG=1"})).wait();
        EXPECT_EQ(exit.status, 0) << mode;
        EXPECT_EQ(exit.err, "") << mode;
        EXPECT_EQ(exit.out, "all passed\n");
        EXPECT_TRUE(same_picture(read_png(std::format("love/{}/last.png", mode)), solid({64, 48}, {255, 0, 0, 255})));
    }
    EXPECT_EQ(describe_video("love/plain/clip.mp4"), "64,48,25/1,3");
    EXPECT_EQ(describe_video("love/plain/last.mp4"), "64,48,25/1,1");
}

} // namespace
} // namespace test
