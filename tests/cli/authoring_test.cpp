// Shader files and presets, through `render`, `check` and `effects`.
#include "cli/harness.hpp"

#include <stillframe/effect.hpp>

#include <sys/stat.h>

namespace test {
namespace {

using testing::ElementsAre;

constexpr stillframe::Size plain_size{32, 16};
const std::string project = STILLFRAME_PROJECT;
/// Any attempt to open a device fails.
const Launch without_gpu{.environment = {"STILLFRAME_DEVICE=no such device"}};

class Authoring : public InFolder {
protected:
    Authoring() {
        write_png("from.png", solid(plain_size, {0, 0, 0, 255}));
        write_png("to.png", solid(plain_size, {200, 200, 200, 255}));
        std::filesystem::create_directory("my");
    }

    static Exit render(const Words& options, const Launch& launch = {}) {
        return run(Words{"render", "from.png", "to.png", "-o", "-"} + options, launch);
    }

    static std::vector<Picture> frames(const Words& options, const Launch& launch = {}) {
        const Exit exit = render(options, launch);
        EXPECT_TRUE(succeeded(exit));
        return split_frames(exit.out, plain_size);
    }

    /// The red of each frame.
    static std::vector<int> levels(const Words& options) {
        std::vector<int> reds;
        for (const Picture& frame : frames(options)) {
            reds.push_back(std::to_integer<int>(frame.bytes[0]));
        }
        return reds;
    }

    static Picture draw(const std::string& shader, const Words& options = {}) {
        write_file("my/effect.glsl", shader);
        return frames(Words{"--effect", "my/effect.glsl", "--at", "0.5"} + options, validated).at(0);
    }
};

TEST_F(Authoring, APresetGivesItsDurationAndEasingButAtIsNeverEased) {
    write_file("p.toml", "duration = 0.5\neasing = 'in_quad'");
    EXPECT_THAT(levels({"--preset", "p.toml", "--fps", "12"}), ElementsAre(0, 8, 32, 72, 128, 200));
    EXPECT_THAT(levels({"--preset", "p.toml", "--fps", "1", "--duration", "3"}), ElementsAre(0, 50, 200));
    EXPECT_THAT(levels({"--preset", "p.toml", "--at", "0.5"}), ElementsAre(100));
    EXPECT_THAT(levels({"--preset", "p.toml", "--fps", "2"}), ElementsAre(0));
    write_file("p.toml", "easing = [[0, 0], [0.25, -1], [0.75, 2], [1, 1]]");
    EXPECT_THAT(levels({"--preset", "p.toml", "--fps", "5"}), ElementsAre(0, 0, 100, 200, 200));
}

TEST_F(Authoring, OptionsOverrideAPresetsParametersTexturesAndFit) {
    const Picture mask = opaque(pattern(plain_size));
    write_png("my/mask.png", mask);
    write_file("my/masked.glsl", "uniform sampler2D mask; uniform float gain; // = 0.5\n"
                                 "vec4 transition(vec2 uv) { return gain * texture2D(mask, uv); }");
    write_file("my/p.toml", "effect = 'masked.glsl'\nparameters = { mask = 'mask.png', gain = 1 }");
    EXPECT_TRUE(same_picture(frames({"--preset", "my/p.toml", "--at", "0.5"}, validated).at(0), mask));
    EXPECT_THAT(levels({"--preset", "my/p.toml", "--at", "0.5", "--param", "Mask=to.png", "--param", "gain=0.25"}),
                ElementsAre(50));

    write_png("to.png", solid({16, 16}, {200, 0, 0, 255}));
    write_file("p.toml", "fit = 'contain'\ncolor = '#140000'\nto = 'not needed.png'");
    EXPECT_THAT(levels({"--preset", "p.toml", "--at", "1"}), ElementsAre(0x14));
    EXPECT_THAT(levels({"--preset", "p.toml", "--at", "1", "--fit", "Cover"}), ElementsAre(200));
}

TEST_F(Authoring, AnEffectsAlphaIsKeptOnlyIfAnInputHasAlpha) {
    const std::string shader = "vec4 transition(vec2 uv) { return vec4(0.8, 0.6, 0.4, 0.2); }";
    EXPECT_TRUE(same_picture(draw(shader), solid(plain_size, {204, 153, 102, 255})));
    write_png("to.png", solid(plain_size, {0, 0, 0, 255}), true);
    EXPECT_TRUE(same_picture(draw(shader), solid(plain_size, {204, 153, 102, 51})));
}

TEST_F(Authoring, MatricesArraysAndStructsReachTheShader) {
    const std::string shader = R"(
        struct Light { bool on; vec2 level; };
        uniform mat3 turn;       // = mat3(1, 2, 3, 4, 5, 6, 7, 8, 9)
        uniform float steps[3];  // = float[3](10, 20, 30)
        uniform Light lights[2]; // = Light[2](Light(false, vec2(40)), Light(true, vec2(50, 60)))
        vec4 transition(vec2 uv) {
            return vec4((turn * vec3(0, 1, 10)).x, steps[2], lights[1].on ? lights[1].level.y : 0.0, 255) / 255.0;
        })";
    EXPECT_EQ(draw(shader).at(0, 0), (Rgba{74, 30, 60, 255}));
    EXPECT_EQ(
        draw(shader, {"--param", "turn[2]=1,0,0", "--param", "steps[2]=5", "--param", "lights[1].on=false"}).at(0, 0),
        (Rgba{14, 5, 0, 255}));
}

TEST_F(Authoring, ArraysAndStructsStartAtZeroEachTimeTheyAreDeclared) {
    const std::string shader = R"(
        struct Tally { float sums[2]; } total;
        vec4 transition(vec2 uv) {
            vec3 seen;
            for (int i = 0; i < 3; ++i) {
                float counts[2];
                Tally tally;
                seen += vec3(counts[1] += 10.0, tally.sums[0] += 20.0, total.sums[1] += 30.0);
            }
            return vec4(seen / 255.0, 1.0);
        })";
    EXPECT_EQ(draw(shader).at(0, 0), (Rgba{30, 60, 180, 255}));
}

TEST_F(Authoring, AnEffectsOwnOverloadsAreCalledBesideTheBuiltInOnes) {
    const std::string shader = R"(
        float mix(float a, float b, bool first) { return mix(b, a, float(first)); }
        int max(int a, int b) { return a + b; }
        vec4 transition(const vec2 uv) { return vec4(mix(10.0, 20.0, true), max(1, 2), max(1.0, 2.0), 255) / 255.0; })";
    EXPECT_EQ(draw(shader).at(0, 0), (Rgba{10, 3, 2, 255}));
}

TEST_F(Authoring, TheLaterTextureFunctionsReadAnEffectsOwnTextures) {
    const Picture mask = opaque(pattern(plain_size));
    write_png("mask.png", mask);
    const std::string shader = R"(
        uniform sampler2D mask;
        vec4 transition(vec2 uv) {
            return vec4(texture(mask, uv).r, textureLod(mask, uv, 2.0).g, texelFetch(mask, ivec2(gl_FragCoord), 0).ba);
        })";
    EXPECT_TRUE(same_picture(draw(shader, {"--param", "mask=mask.png"}), mask));
}

TEST_F(Authoring, APatternThatCannotBeNumberedIsBadUsage) {
    for (const std::string name : {"my/f_%3d.png", "my/%d_%d.png", "my/f_%03i.png"}) {
        EXPECT_TRUE(failed(run({"render", "from.png", "to.png", "--effect", "fade", "-o", name}), 2, {name, "%03d"}));
    }
    EXPECT_THAT(files_in("my"), ElementsAre());
}

TEST_F(Authoring, NumberedPicturesOfALongerRunAreMentionedAndKept) {
    const Words command{"render", "from.png", "to.png", "--effect", "fade", "--at", "0,1", "-o", "my/%d.png"};
    EXPECT_EQ(run(command).err, "");
    write_file("my/2.png", "old");
    write_file("my/3.png", "old");
    const Exit exit = run(command);
    EXPECT_TRUE(succeeded(exit));
    EXPECT_THAT(exit.err, testing::HasSubstr("ends at 'my/1.png'; older pictures go on to 'my/3.png'"));
    EXPECT_EQ(read_file("my/2.png") + read_file("my/3.png"), "oldold");
}

TEST_F(Authoring, FaultyFilesFailAndFaultyOptionsAreBadUsage) {
    write_file("bad.glsl", "\nnonsense");
    write_file("bad.toml", "\neffect = 'shater'");
    write_file("masked.glsl", "uniform sampler2D mask; vec4 transition(vec2 uv) { return texture2D(mask, uv); }");
    EXPECT_TRUE(failed(render({"--effect", "bad.glsl"}), 1, {"bad.glsl:2:"}));
    EXPECT_TRUE(failed(render({"--preset", "bad.toml"}), 1, {"bad.toml:2:", "'shatter'"}));
    EXPECT_TRUE(failed(render({"--preset", project + "/presets/respawn.toml"}), 1, {"sequence"}));
    EXPECT_TRUE(failed(render({"--effect", "masked.glsl", "--param", "mask=none.png"}), 1, {"none.png"}));
    EXPECT_TRUE(failed(render({"--effect", "masked.glsl", "--param", "mask="}), 2, {"picture file"}));
    EXPECT_TRUE(failed(render({"--effect", "fade", "--preset", "bad.toml"}), 2, {"--preset"}));
    EXPECT_TRUE(failed(render({"--effect", "bad.toml"}), 2, {"give it to --preset"}));
    EXPECT_TRUE(failed(render({"--preset", "bad.glsl"}), 2, {"give it to --effect"}));
    EXPECT_TRUE(failed(render({"--effect", "shatter", "--param", "force=9"}), 2, {"'force' takes 0 to 2"}));
    EXPECT_TRUE(failed(render({}), 2, {"--effect or --preset"}));
}

TEST_F(Authoring, CheckJudgesEveryFileWithoutAGpu) {
    Words good{"check", "my/p.toml"};
    write_file("my/p.toml", "to = '../to.png'");
    for (const auto& sample : std::filesystem::directory_iterator(project + "/presets")) {
        good.push_back(sample.path());
    }
    EXPECT_TRUE(succeeded(run(good, without_gpu)));
    EXPECT_EQ(render({"--effect", "fade"}, without_gpu).status, 1);

    ASSERT_EQ(mkfifo("pipe.png", 0600), 0);
    write_file("a.GLSL", "\n\nvec4 transition(vec2 uv) { return uv; }");
    write_file("b.toml", "durration = 1");
    write_file("c.toml", "[[steps]]\nfrom = 'none.png'");
    write_file("d.toml", "from = 'pipe.png'");
    EXPECT_TRUE(failed(run({"check", "a.GLSL", "b.toml", "my/p.toml", "c.toml", "d.toml", "my"}, without_gpu), 1,
                       {"a.GLSL:3: ", "b.toml:1: ", "my/p.toml: ok", "c.toml:2: cannot load 'none.png'",
                        "'pipe.png': it is not a regular file", "my: it is a folder", "5 of 6"}));
    EXPECT_TRUE(failed(run({"check"}), 2, {"FILE"}));
}

TEST_F(Authoring, EffectsDescribesAShaderFile) {
    write_file("glow.glsl", "// Author: someone\n// Glows.\n\nuniform vec2 at; // = vec2(0.1, 1); where\n"
                            "uniform bool on;\nuniform sampler2D mask; // what\n"
                            "vec4 transition(vec2 uv) { return vec4(1); }");
    EXPECT_EQ(run({"effects", "glow.glsl"}, without_gpu).out, "glow: Glows.\n"
                                                              "    vec2  at=0.1,1               where\n"
                                                              "    bool  on=false\n"
                                                              "    image mask=FILE              what\n");
}

TEST_F(Authoring, ThePageOfEffectsIsUpToDate) {
    constexpr const char* remedy = "run scripts/effect-docs";
    EXPECT_EQ(run({"effects", "--markdown"}).out, read_file(project + "/docs/effects.md")) << remedy;
    Words pictures;
    std::size_t bytes = 0;
    for (const stillframe::CompiledEffect& effect : stillframe::effects::all()) {
        EXPECT_NE(effect.description, "") << effect.name;
        bytes +=
            read_file(project + "/docs/images/effects/" + pictures.emplace_back(effect.name).append(".jpg")).size();
    }
    EXPECT_THAT(files_in(project + "/docs/images/effects"), testing::UnorderedElementsAreArray(pictures)) << remedy;
    EXPECT_LT(bytes, 5'000'000U);
}

} // namespace
} // namespace test
