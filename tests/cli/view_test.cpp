#include "cli/display.hpp"
#include "support/vocabulary.hpp"

#include <stillframe/notation.hpp>
#include <stillframe/preset_file.hpp>

#include <algorithm>
#include <optional>

namespace test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

/// A cross-fade plus `added_green`, which makes each version of it easy to tell on the screen.
std::string shader(const std::string& added_green) {
    return "uniform vec2 origin; // = vec2(0.0, 0.0)\n"
           "uniform float amount; // = 0.0\n"
           "vec4 transition(vec2 uv) {\n"
           "    return mix(getFromColor(uv), getToColor(uv), progress) + vec4(0.0, " +
           added_green + ", 0.0, 0.0);\n}\n";
}

std::string door_preset(const std::string& amount) {
    return "# For the cellar.\n"
           "version = 1\n"
           "effect = 'mine.glsl'\n"
           "duration = 0.4 # As long as the creak.\n"
           "easing = 'in_quad'\n"
           "from = 'frozen'\n"
           "to = 'live'\n"
           "sound = 'creak'\n"
           "[parameters]\n"
           "amount = " +
           amount + "\n";
}

class View : public OnDisplay, public testing::WithParamInterface<std::string> {
protected:
    static constexpr stillframe::Size window{800, 480};
    /// Near the middle of the preview, at that size.
    static constexpr std::uint32_t preview_x = 312;
    static constexpr std::uint32_t preview_y = 200;

    View() {
        write_png("red.png", solid({32, 18}, red));
        write_png("blue.png", solid({32, 18}, blue));
    }

    void start(const std::string& file) {
        viewer_.emplace(
            Words{STILLFRAME_PROGRAM, "view", file, "--from", "red.png", "--to", "blue.png", "--backend", GetParam()},
            only_with(GetParam(), windowed()));
        xdotool({"windowsize", "%1", std::to_string(window.width), std::to_string(window.height)});
        ASSERT_TRUE(says("Loaded " + file));
    }

    void quit() {
        press("ctrl+q");
        EXPECT_TRUE(succeeded(viewer_.value().wait())); // NOLINT(bugprone-unchecked-optional-access): it throws.
    }

    /// Answers the dialog that `keys` open.
    void answer(const std::string& keys, const std::string& path) const {
        press(keys);
        tool({"xdotool", "type", path + "\r"}, windowed());
    }

    testing::AssertionResult says(const std::string& words) const {
        const Process& viewer = viewer_.value(); // NOLINT(bugprone-unchecked-optional-access): it throws.
        return testing::AssertionResult(eventually([&] { return viewer.err().contains(words); })) << viewer.err();
    }

    testing::AssertionResult previews(Rgba color, bool with_error = false) const {
        const auto matches = [&] {
            const Picture screen = on_screen(window);
            constexpr Rgba error_panel{72, 22, 26, 255};
            const Picture column = cropped(screen, {160, 0, 1, window.height});
            bool shows_error = false;
            for (std::uint32_t y = 0; y < window.height; ++y) {
                shows_error = shows_error || column.at(0, y) == error_panel;
            }
            return shows_error == with_error &&
                   mean_difference(cropped(screen, {preview_x, preview_y, 4, 4}), solid({4, 4}, color)) < 2;
        };
        return testing::AssertionResult(eventually(matches)) << says("").message();
    }

private:
    std::optional<Process> viewer_;
};
INSTANTIATE_TEST_SUITE_P(, View, testing::ValuesIn(backends), [](const auto& each) { return each.param; });

TEST_P(View, ScrubsAndReloadsAShaderAndKeepsTheLastGoodOne) {
    write_file("mine.glsl", shader("0.0"));
    start("mine.glsl");
    press("Home");
    ASSERT_TRUE(previews(red));
    press("2");
    ASSERT_TRUE(previews({204, 0, 51, 255}));

    write_file("mine.glsl.new", shader("0.4"));
    std::filesystem::rename("mine.glsl.new", "mine.glsl");
    ASSERT_TRUE(previews({204, 102, 51, 255}));

    write_file("mine.glsl", shader("undeclared"));
    ASSERT_TRUE(says("mine.glsl:4:"));
    press("8");
    ASSERT_TRUE(previews({51, 102, 204, 255}, true));

    write_file("mine.glsl", shader("0.8"));
    ASSERT_TRUE(previews({51, 204, 204, 255}));

    // Played once, it stops on the second picture.
    press("l");
    press("space");
    ASSERT_TRUE(previews(blue));
    quit();
    EXPECT_THAT(files_in("."), ElementsAre("blue.png", "mine.glsl", "red.png"));
}

TEST_P(View, SavesEditsWithAllThatThePresetHeldAndExportsAGif) {
    write_file("mine.glsl", shader("amount"));
    write_file("door.toml", door_preset("0.8"));
    write_file("other.toml", "not the viewer's");
    start("door.toml");
    press("5");
    ASSERT_TRUE(previews({191, 204, 64, 255}));

    // Dragging on the preview moves the origin there. The title shows when that has been seen.
    xdotool({"mousemove", "--window", "%1", std::to_string(preview_x), std::to_string(preview_y), "mousedown", "1"});
    int wiggle = 0;
    ASSERT_TRUE(eventually([&] {
        const std::string x = std::to_string(preview_x + 10 * (++wiggle % 2));
        return xdotool({"mousemove", "--window", "%1", x, std::to_string(preview_y), "getwindowname"}).contains('*');
    }));
    tool({"xdotool", "mouseup", "1"}, windowed());

    // The edit outlives a reload of either file.
    write_file("door.toml", door_preset("0.2"));
    write_file("mine.glsl", shader("amount + (origin.x > 0.25 ? 0.4 : 0.0)"));
    press("8");
    ASSERT_TRUE(previews({92, 153, 163, 255}));

    answer("ctrl+shift+s", "other");
    press("Escape");
    press("ctrl+s");
    ASSERT_TRUE(says("Saved door.toml"));
    EXPECT_EQ(read_file("other.toml"), "not the viewer's");

    const auto saved = stillframe::read_preset_file("door.toml");
    ASSERT_TRUE(saved) << saved.error().message();
    const stillframe::Preset& preset = saved->preset;
    EXPECT_EQ(saved->sources.effect, "mine.glsl");
    EXPECT_EQ(preset.seconds, 0.4);
    EXPECT_EQ(stillframe::format_easing(preset.easing), "in_quad");
    EXPECT_TRUE(std::holds_alternative<stillframe::Frozen>(preset.from));
    EXPECT_EQ(preset.sound.name, "creak");
    std::map<std::string, double> values;
    for (const stillframe::Setting& setting : preset.settings) {
        values[setting.name] = setting.value.numbers[0];
    }
    EXPECT_THAT(values,
                ElementsAre(testing::Pair("amount", 0.2), testing::Pair("origin", testing::DoubleNear(0.5, 0.1))));
    EXPECT_THAT(read_file("door.toml"), testing::StartsWith("# For the cellar.\n"));
    EXPECT_THAT(read_file("door.toml"), HasSubstr("0.4 # As long as the creak.\n"));

    answer("ctrl+e", "door");
    ASSERT_TRUE(says("Exported door.gif"));
    // 0.4 s of motion, and as long on each end.
    EXPECT_EQ(describe_video("door.gif"), "480,270,25/1,30");
    const std::vector<Picture> frames =
        split_frames(tool({"ffmpeg", "-i", "door.gif", "-f", "rawvideo", "-pix_fmt", "rgba", "-"}), {480, 270});
    EXPECT_LT(mean_difference(frames.at(0), solid({480, 270}, red)), 4);
    EXPECT_LT(mean_difference(frames.at(16), solid({480, 270}, {142, 153, 113, 255})), 4);
    EXPECT_LT(mean_difference(frames.at(29), solid({480, 270}, blue)), 4);
    quit();
    EXPECT_THAT(files_in("."), ElementsAre("blue.png", "door.gif", "door.toml", "mine.glsl", "other.toml", "red.png"));
}

using ViewWithoutADisplay = InFolder;

TEST_F(ViewWithoutADisplay, FailsAndSaysWhy) {
    EXPECT_TRUE(failed(run({"view"}), 1, {"display"}));
    EXPECT_TRUE(failed(run({"view", "absent.glsl"}), 1, {"absent.glsl", "No such file"}));
}

} // namespace
} // namespace test
