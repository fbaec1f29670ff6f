#include "common/failure.hpp"

#include <stillframe/authoring.hpp>
#include <stillframe/notation.hpp>
#include <stillframe/preset_file.hpp>

#include <gmock/gmock.h>
#include <rapidcheck/gtest.h>
#include <sys/stat.h>

#include <fstream>
#include <sstream>

namespace {

using namespace stillframe;
namespace fs = std::filesystem;
using host::require;
using testing::AllOf;
using testing::HasSubstr;
using testing::StartsWith;

// Every field, exactly, and without the writer's help.

std::string show(const Color& color) {
    std::ostringstream out;
    out.precision(9);
    out << "rgba(" << color.r << ' ' << color.g << ' ' << color.b << ' ' << color.a << ')';
    return out.str();
}

std::string show(const End& end) {
    const auto* color = std::get_if<Color>(&end);
    return color != nullptr ? show(*color) : std::array{"live", "frozen", "", "still"}.at(end.index());
}

std::string show(const Easing& easing) {
    std::ostringstream out;
    out.precision(17);
    if (const auto* curve = std::get_if<CubicBezier>(&easing)) {
        out << "bezier " << curve->x1 << ' ' << curve->y1 << ' ' << curve->x2 << ' ' << curve->y2;
    } else if (const auto* keys = std::get_if<Keyframes>(&easing)) {
        std::ranges::for_each(keys->keys(), [&](Keyframe key) { out << '(' << key.time << ' ' << key.value << ')'; });
    } else {
        out << name(std::get<Ease>(easing));
    }
    return out.str();
}

std::string show(const std::vector<Setting>& settings, const TextureFiles& textures) {
    std::ostringstream out;
    out.precision(17);
    for (const Setting& setting : settings) {
        out << ' ' << setting.name << '=';
        std::copy_n(setting.value.numbers.begin(), setting.value.count, std::ostream_iterator<double>(out, ";"));
    }
    for (const auto& [parameter, file] : textures) {
        out << ' ' << parameter << '=' << file.string();
    }
    return out.str();
}

std::string show(const Preset& preset, const PresetSources& sources = {}) {
    std::ostringstream out;
    out.precision(17);
    out << preset.effect->name << sources.effect.string() << ' ' << preset.seconds << "s " << show(preset.easing) << ' '
        << (sources.from.empty() ? show(preset.from) : sources.from.string()) << '>'
        << (sources.to.empty() ? show(preset.to) : sources.to.string()) << ' ' << show(preset.color) << ' '
        << preset.capture_size.width << 'x' << preset.capture_size.height << " fit" << static_cast<int>(preset.fit)
        << " blocks" << preset.blocks_input << " runs" << preset.runs_while_paused << " '" << preset.sound.name << "' "
        << preset.sound.volume << ' ' << preset.sound.pitch << show(preset.settings, sources.textures);
    return out.str();
}

std::string show(const PresetFile& file) {
    return show(file.preset, file.sources);
}

std::string show(const SequenceFile& file) {
    std::ostringstream out;
    out.precision(17);
    out << "loops " << file.sequence.loops;
    for (std::size_t i = 0; i < file.sequence.steps.size(); ++i) {
        const SequenceStep& step = file.sequence.steps[i];
        const StepSources& sources = file.sources.at(i);
        out << '\n'
            << sources.file.string() << '{' << show(step.preset, sources.preset) << "} reverse" << step.reverse
            << " invert" << step.invert << ' ' << step.seconds.value_or(-1) << "s delay" << step.delay
            << show(step.settings, sources.textures);
    }
    return out.str();
}

std::string shown(const std::string& text, const fs::path& file = "p.toml") {
    return show(require(parse_preset(text, file)));
}

std::string problem(const std::string& text) {
    const Result<SequenceFile> result = parse_sequence(text, "my/%s.toml");
    EXPECT_FALSE(result) << text;
    return result.error().message();
}

std::string times(std::size_t count, const std::string& part) {
    std::string text;
    while (count-- > 0) {
        text += part;
    }
    return text;
}

class PresetFiles : public testing::Test {
public:
    PresetFiles() {
        std::string name = fs::temp_directory_path() / "stillframe-presets-XXXXXX";
        folder = mkdtemp(name.data());
        shader = write("shaders/every.glsl", R"(
            struct Light { vec3 tint; bool on; };
            uniform float gain; uniform ivec2 cells; uniform bvec2 flips; uniform vec4 shade;
            uniform mat2 turn; uniform Light lights[2]; uniform sampler2D mask;
            vec4 transition(vec2 uv) { return shade; })");
    }
    ~PresetFiles() override { fs::remove_all(folder); }

    fs::path write(const std::string& name, const std::string& text) const {
        fs::create_directories((folder / name).parent_path());
        std::ofstream(folder / name, std::ios::binary) << text;
        return folder / name;
    }

    fs::path folder;
    fs::path shader;
};

// These two are stored data. They must read the same for ever.

TEST(Version1, HasTheseDefaults) {
    EXPECT_EQ(shown("version = 1"), "fade 1s linear live>rgba(0 0 0 1) rgba(0 0 0 1) 0x0 fit0 blocks1 runs1 '' 1 1");
}

TEST(Version1, HasTheseKeys) {
    const std::string text = R"(
        version = 1
        loops = 3
        [[steps]]
        effect = "iris"
        duration = 0.75
        easing = [[0, 0], [0.25, 0.5], [1, 1]]
        from = "frozen"
        to = "../art/logo.png"
        color = [0.25, 0.5, 2.0, 0.5]
        capture_size = [1280, 0]
        fit = "contain"
        blocks_input = false
        runs_while_paused = false
        sound = { name = "whoosh", volume = 0.5, pitch = 2 }
        parameters = { softness = 0.125, origin = [0.25, 1] }
        delay = 0.5
        [[steps]]
        preset = { effect = "iris", from = "#ff000000", easing = "out_bounce", sound = "ping" }
        direction = "reverse"
        invert = true
        duration = 2
        parameters.origin = 0.5)";
    EXPECT_EQ(show(require(parse_sequence(text, "game/presets/p.toml"))),
              "loops 3\n{iris 0.75s (0 0)(0.25 0.5)(1 1) frozen>game/art/logo.png rgba(0.25 0.5 2 0.5) 1280x0 fit1 "
              "blocks0 runs0 'whoosh' 0.5 2 softness=0.125; origin=0.25;1;} reverse0 invert0 -1s delay0.5\n"
              "{iris 1s out_bounce rgba(1 0 0 0)>live rgba(0 0 0 1) 0x0 fit0 blocks1 runs1 'ping' 1 1} reverse1 "
              "invert1 2s delay0 origin=0.5;");
}

TEST(Ends, ThatAreLeftOutFaceTheOther) {
    for (const auto& [text, ends] :
         std::map<std::string, std::string>{{"capture_on_start = true", "frozen>live"},
                                            {"capture_on_start = true\nto = 'white'", "frozen>rgba(1 1 1 1)"},
                                            {"capture_on_start = false", "live>rgba(0 0 0 1)"},
                                            {"color = '#f00'", "live>rgba(1 0 0 1)"},
                                            {"color = '#f00'\nto = 'live'", "rgba(1 0 0 1)>live"},
                                            {"from = 'color'\ncolor = '#00ff00'", "rgba(0 1 0 1)>live"},
                                            {"to = 'frozen'\ncapture_on_start = true", "live>frozen"},
                                            {"from = 'a.png'", "a.png>live"}}) {
        EXPECT_THAT(shown(text), HasSubstr(" " + ends + " ")) << text;
    }
}

TEST(Spelling, DoesNotMatter) {
    const std::string clean = shown("effect = 'iris'\nduration = 2.0\neasing = 'in_out_cubic'\nfit = 'contain'\n"
                                    "color = '#ff8800'\nblocks_input = false\n[parameters]\norigin = [1.0, 0.5]\n");
    EXPECT_EQ(shown("\xEF\xBB\xBFVersion = 1.0\r\nEffect = 'IRIS'\r\nDURATION = 2\r\neasing = 'easeInOutCubic'\r\n"
                    "Fit = ' Contain'\r\ncolour = '#F80'\r\nBlocks-Input = 0\r\n[Parameters]\r\nOrigin = [1, '.5']"),
              clean);
}

TEST(Easings, AreReadAsOtherLibrariesNameThem) {
    const std::map<std::string, std::vector<std::string>> spellings{
        {"in_out_cubic", {"ease-in-out-cubic", "easeInOutCubic", "CubicInOut", "Cubic.easeInOut", "IN OUT CUBIC"}},
        {"in_sine", {"easeInSine", "sineIn", "sinusoidal-in"}},
        {"out_quint", {"quintOut", "QuinticEaseOut"}},
        {"linear", {"Linear", "easeLinear"}},
        {show(CubicBezier{0.25, 0.1, 0.25, 1}), {"ease", " cubic-bezier( .25,.1, 0.25, 1 ) "}},
        {show(CubicBezier{0.42, 0, 1, 1}), {"ease-in"}},
        {show(CubicBezier{0, 0, 0.58, 1}), {"easeOut"}},
        {show(CubicBezier{0.42, 0, 0.58, 1}), {"ease-in-out"}},
        {"(0 0)(0.5 -1)(1 1)", {"keyframes(0 0, 0.5  -1,1 1)"}}};
    for (const auto& [meant, typed] : spellings) {
        for (const std::string& text : typed) {
            EXPECT_EQ(show(require(parse_easing(text))), meant) << text;
        }
    }
}

TEST(Names, ThatDifferOnlyInCaseMustBeTypedExactly) {
    const auto names = std::to_array<std::string_view>({"size", "Size"});
    EXPECT_EQ(require(match_name("thing", "Size", names)), 1U);
    EXPECT_FALSE(match_name("thing", "SIZE", names));
    EXPECT_STREQ(match_name("thing", "a\x1b", {}).error().message(), "there is no thing 'a?', nor any other");
}

TEST(Mistakes, GetTheirFileLineAndCause) {
    for (const auto& [text, cause] : std::vector<std::pair<std::string, std::string>>{
             {"effect = 'shater'", "did you mean 'shatter'?"},
             {"durration = 1", "did you mean 'duration'?"},
             {"[[step]]", "did you mean 'steps'?"},
             {"effect = 'iris'\n[parameters]\norign = 1", "did you mean 'origin'?"},
             {"effect = 'iris'\n[params]", "did you mean 'parameters'?"},
             {"parameters.x = 1", "no fade parameter 'x', nor any other"},
             {"effect = 'iris'\nparameters.origin = [1, 2, 3]", "has the type vec2"},
             {"effect = 'iris'\nparameters.softness = nan", "finite"},
             {"effect = 'iris'\nparameters = { origin = 1, Origin = 0 }", "'origin' is given twice"},
             {"easing = 'easeInOutCubc'", "did you mean 'in_out_cubic'?"},
             {"easing = 'cubic-bezier(2, 0, 0, 1)'", "between 0 and 1"},
             {"easing = 'cubic-bezier(0, 0, 1)'", "four numbers"},
             {"easing = [[0, 0], [0.5, 1]]", "end at (1, 1)"},
             {"easing = [0, 1]", "[time, value]"},
             {"from = 'froze'", "did you mean 'frozen'?"},
             {"to = '#12345'", "a colour is"},
             {"to = [255, 128, 0]", "from 0 to 1"},
             {"to = [255.0, 128.0, 0.0]", "from 0 to 1"},
             {"color = [1, 1, 1, 2.0]", "from 0 to 1"},
             {"effect = 'tv_off'\nparameters.phosphor = [255, 128, 0]", "takes 0 to 1, not 255,128,0; write a colour"},
             {"effect = 'shatter'\nparameters.cracks = 28", "'cracks' takes 12 to 27, not 28"},
             {"effect = 'iris'\nparameters.origin = '960, 540'", "'origin' takes 0 to 1"},
             {"effect = 'tiles'\nparameters.count = 0", "'count' takes 1 or more"},
             {"effect = 'iris'\nsoftness = 1", "'softness' is a parameter of iris; move it under [parameters]"},
             {"[[steps]]\npreset.effect = 'iris'\norigin = 1", "move it under [steps.parameters]"},
             {"effect = 'iris'\n[parameters]\nduration = 1", "move it above [parameters]"},
             {"to = [1e60, 0, 0]", "32 bits"},
             {R"(to = "art\new.png")", "write / between folders"},
             {"from = 'live'\ncapture_on_start = true", "neither end"},
             {"from = 'frozen'\ncapture_on_start = false", "an end is \"frozen\""},
             {"fit = 'strech'", "did you mean 'stretch'?"},
             {"duration = nan", "seconds"},
             {"duration = inf", "seconds"},
             {"duration = -1", "0 or more, not -1"},
             {"duration = 00:00:01", "a date or time"},
             {"duration = 1\nDuration = 2", "'duration' is given twice"},
             {"duration = 0,5", "not valid TOML"},
             {"capture_size = [-1, 0]", "whole number"},
             {"blocks_input = 'maybe'", "true or false"},
             {"sound = { name = 'a', pitch = 0 }", "pitch"},
             {"sound = { nme = 'a' }", "did you mean 'name'?"},
             {"effect = 'missing.glsl'", "my/missing.glsl: No such file"},
             {"brand_new_key = 1\nversion = 2", "format version 2, but this Stillframe reads up to version 1"},
             {"version = 0", "whole number from 1"},
             {"steps = []", "no steps"},
             {"loops = 2", "no [[steps]]"},
             {"steps = [{}]\nloops = 0", "\"forever\""},
             {"steps = [{ duration = 0 }]\nloops = 'forever'", "take no time"},
             {"[[steps]]\n[[steps]]\ndelay = -0.1", "'delay' takes"},
             {"[[steps]]\ndirection = 'revers'", "did you mean 'reverse'?"},
             {"[[steps]]\npreset = {}\neasing = 'linear'", "belongs in that preset"},
             {"[steps]", "[[steps]]"}}) {
        const std::string last_line = std::to_string(2 + std::ranges::count(text, '\n'));
        EXPECT_THAT(problem("# A remark.\r\n" + text),
                    AllOf(StartsWith("my/%s.toml:" + last_line + ": "), HasSubstr(cause)));
    }
    EXPECT_THAT(problem("# Nothing.\n"), StartsWith("my/%s.toml:1: the file is empty"));
}

TEST(Limits, OfAFileAreStatedAndKept) {
    std::string text = "version = 1\n#";
    text.resize(max_preset_file_bytes, '[');
    EXPECT_TRUE(parse_preset(text));
    EXPECT_THAT(problem(text + ' '), HasSubstr("the limit is 1048576"));
    for (const std::string& deep :
         {"a = " + times(100000, "["), "a = " + times(100000, "{a="), times(400000, "a.") + "a=1",
          "[" + times(100000, "'#,'.") + "a]", R"(b = {c = """\""""", )" + times(100000, "a.")}) {
        EXPECT_THAT(problem(deep), HasSubstr(":1: the file has more than 16 levels"));
    }
    EXPECT_TRUE(parse_preset("sound = '" + times(50, "[.{") + "'"));
    EXPECT_THAT(problem(times(max_preset_entries, "[[a]]\n")), HasSubstr("more than 65536 keys and tables"));
    EXPECT_TRUE(parse_sequence(times(max_sequence_steps, "[[steps]]\n")));
    EXPECT_THAT(problem(times(max_sequence_steps + 1, "[[steps]]\n")), HasSubstr(":1025: a sequence may have at most"));
}

TEST_F(PresetFiles, ThatAreNotPlainTextAreRefusedUnread) {
    ASSERT_EQ(mkfifo((folder / "pipe.glsl").c_str(), 0600), 0);
    fs::resize_file(write("huge.toml", ""), 1U << 30);
    write("wide.toml", std::string("\xFF\xFEv\0", 4));
    for (const auto& [name, cause] : std::map<std::string, std::string>{{"pipe.glsl", "not a regular file"},
                                                                        {"shaders", "a folder"},
                                                                        {"none.toml", "No such file"},
                                                                        {"huge.toml", "the limit is"},
                                                                        {"wide.toml", "UTF-16"}}) {
        const auto names_it = AllOf(HasSubstr((folder / name).string() + ": "), HasSubstr(cause));
        EXPECT_THAT(load_preset(folder / name).error().message(), names_it);
        EXPECT_THAT(load_effect(folder / name).error().message(), names_it);
        EXPECT_THAT(load_sequence(write("s.toml", "[[steps]]\npreset = '" + name + "'")).error().message(), names_it);
    }
}

TEST_F(PresetFiles, CannotNameEachOtherInACircle) {
    write("b.toml", "\n[[steps]]\npreset = 'a.toml'");
    EXPECT_THAT(load_sequence(write("a.toml", "[[steps]]\npreset = 'b.toml'")).error().message(),
                AllOf(HasSubstr("a.toml:2: "), HasSubstr("b.toml:2: the file has steps")));
}

TEST_F(PresetFiles, FindWhatTheyNameFromTheirOwnFolderAndCompileItOnce) {
    write("presets/p.toml", "effect = '..\\shaders\\every.glsl'\nparameters.mask = 'mask.png'");
    fs::create_directories(folder / "deep/down");
    fs::create_directory_symlink(folder / "presets", folder / "deep/down/link");
    EXPECT_TRUE(read_preset_file(folder / "deep/down/link/p.toml"));

    const SequenceFile file = require(read_sequence_file(
        write("s.toml", "steps = [{ preset = 'presets/p.toml' }, { effect = 'shaders/every.glsl' }]")));
    EXPECT_EQ(file.sources.at(0),
              (StepSources{.file = folder / "presets/p.toml",
                           .preset = {.effect = shader, .textures = {{"mask", folder / "presets/mask.png"}}}}));
    EXPECT_EQ(file.sequence.steps.at(0).preset.effect, file.sequence.steps.at(1).preset.effect);
}

TEST_F(PresetFiles, GiveTheLineOfAFaultInTheirShader) {
    write("bad.glsl", "\n\nvec4 transition(vec2 uv) { return nothing; }");
    const Error error = load_preset(write("p.toml", "\neffect = 'bad.glsl'")).error();
    EXPECT_THAT(error.message(), AllOf(HasSubstr("p.toml:2: "), HasSubstr("bad.glsl:3: 'nothing'")));
    EXPECT_EQ(error.code(), ErrorCode::shader);
}

TEST_F(PresetFiles, AreToldFromShaders) {
    EXPECT_THAT(load_preset(shader).error().message(), HasSubstr("every.glsl: it is a shader, but a preset"));
    EXPECT_THAT(load_effect(write("p.TOML", "duration = 1")).error().message(), HasSubstr("it is a preset file"));
}

TEST(Ranges, ComeFromTheEndOfADescriptionUnlessTheDefaultContradictsThem) {
    const auto range = [](const char* name, const char* description, double usual = 0) {
        const Range found =
            range_of({.name = name, .components = 3, .default_value = {usual}, .description = description});
        return std::pair(found.lowest, found.highest);
    };
    const auto endless = std::pair(Range().lowest, Range().highest);
    EXPECT_EQ(range("a", "in degrees, -45 to 4.5e1."), std::pair(-45.0, 45.0));
    EXPECT_EQ(range("a", "0 or more"), std::pair(0.0, endless.second));
    EXPECT_EQ(range("bgColor", ""), std::pair(0.0, 1.0));
    EXPECT_EQ(range("a", "its colour, 0 to 8"), std::pair(0.0, 8.0));
    EXPECT_EQ(range("color", "", 255), endless);
    EXPECT_EQ(range("a", "try 0 to 1"), endless);
    EXPECT_EQ(range("a", "slow, 0 to 1 is best"), endless);
}

TEST(Ranges, ThatBuiltInEffectsStateAreAllEnforced) {
    for (const CompiledEffect& effect : effects::all()) {
        for (const Parameter& parameter : effect.parameters) {
            const bool states_number = parameter.description.find_first_of("0123456789") != std::string_view::npos;
            EXPECT_EQ(std::isfinite(range_of(parameter).lowest), states_number || is_color(parameter))
                << effect.name << ' ' << parameter.name;
        }
    }
}

TEST_F(PresetFiles, SetMatricesArraysAndStructsByTheirParts) {
    EXPECT_THAT(shown("effect = 'shaders/every.glsl'\n[parameters]\nturn = [[0, 1], [-1, 0]]\nshade = '#ff0000'\n"
                      "lights = [{ on = true }, { Tint = 'vec3(1)' }]",
                      folder / "p.toml"),
                testing::EndsWith(" turn[0]=0;1; turn[1]=-1;0; shade=1;0;0;1; lights[0].on=1; lights[1].tint=1;"));
}

TEST_F(PresetFiles, NeedTheHostOnlyForPictures) {
    const fs::path file = write("p.toml", "to = 'logo.png'");
    EXPECT_THAT(load_preset(file).error().message(), HasSubstr("logo.png: a picture needs a PictureLoader"));
    const Error error = load_sequence(file, [](const fs::path&) { return Error(ErrorCode::io, "gone"); }).error();
    EXPECT_EQ(error.message(), (folder / "logo.png: gone").string());
    EXPECT_EQ(error.code(), ErrorCode::io);
    EXPECT_FALSE(load_preset(file, [](const fs::path&) { return Still(); }));
    EXPECT_EQ(show(require(load_preset(write("q.toml", "capture_on_start = true\nduration = 0.5")))),
              show(presets::cross_fade()));
}

TEST_F(PresetFiles, AreNotWrittenIfTheyCouldNotBeReadBack) {
    const auto failure = [](const PresetFile& file) { return std::string(to_toml(file).error().message()); };
    EXPECT_THAT(failure({.preset = {.effect = require(load_effect(shader))}}), HasSubstr("'every' is not built in"));
    EXPECT_THAT(failure({.preset = {.seconds = -1}}), HasSubstr("seconds"));
    EXPECT_THAT(failure({.preset = {.sound = {"caf\xE9"}}}), HasSubstr("utf-8"));
    EXPECT_THAT(failure({.preset = {.color = {255, 0, 0}}}), HasSubstr("from 0 to 1"));
    EXPECT_THAT(failure({.preset = {.effect = effects::iris(), .settings = {{"origin", 2}}}}), HasSubstr("0 to 1"));
    EXPECT_THAT(failure({.sources = {.to = "a\\b.png"}}), HasSubstr("backslash"));
    EXPECT_THAT(failure({.sources = {.textures = {{"mask", "a.png"}}}}), HasSubstr("no texture 'mask'"));
}

TEST(Saving, WritesWhatAPersonWould) {
    Preset preset = presets::iris();
    preset.settings = {{"softness", 1}, {"origin", {0.1, 0.7}}, {"softness", 0.3}};
    preset.color = {0.1F, 0, 0};
    EXPECT_EQ(require(to_toml({preset, {.to = "game/art/a.png"}}, "game/presets/p.toml")),
              "version = 1\neffect = \"iris\"\nduration = 0.8\neasing = \"linear\"\nfrom = \"frozen\"\n"
              "to = \"../art/a.png\"\ncolor = [0.1, 0.0, 0.0]\n\n[parameters]\norigin = [0.1, 0.7]\nsoftness = 0.3\n");
    const std::string colored = "effect = 'tv_off'\nparameters.phosphor = '#9fd8ff'";
    EXPECT_THAT(require(to_toml(require(parse_preset(colored)))), HasSubstr("phosphor = \"#9fd8ff\"\n"));
}

TEST(Samples, LoadAndEveryTruncationOfThemIsHandled) {
    int count = 0;
    for (const fs::path& file : fs::directory_iterator(SAMPLE_FOLDER)) {
        if (file.extension() == ".toml") {
            ++count;
            EXPECT_TRUE(validate(require(load_sequence(file)))) << file;
            const std::string text = (std::ostringstream() << std::ifstream(file).rdbuf()).str();
            for (std::size_t size = 0; size < text.size(); ++size) {
                const Result<SequenceFile> cut = parse_sequence(text.substr(0, size), "cut.toml");
                EXPECT_TRUE(cut ? validate(cut->sequence).ok()
                                : std::string_view(cut.error().message()).starts_with("cut.toml:"));
            }
        }
    }
    EXPECT_GE(count, 4);
}

int any_below(int count) {
    return *rc::gen::resize(100, rc::gen::inRange(0, count));
}

bool any_flag() {
    return any_below(2) == 1;
}

/// From 0 to 1, with all of its digits.
double any_share() {
    return any_below(998) / 997.0;
}

double any_magnitude() {
    return any_flag() ? any_below(3) : any_share() * std::pow(10.0, any_below(60) - 30);
}

Color any_color() {
    const bool in_bytes = any_flag();
    const auto channel = [&] {
        return static_cast<float>(in_bytes ? any_below(256) / 255.0 : std::fmod(any_magnitude(), 10));
    };
    return {channel(), channel(), channel(), std::min(channel(), 1.0F)};
}

Easing any_easing() {
    switch (any_below(3)) {
    case 0: return static_cast<Ease>(any_below(ease_count));
    case 1: return CubicBezier{any_share(), -any_share(), any_share(), 3 * any_share()};
    default: return Keyframes({{0, 0}, {0.1 + any_share() / 2, 2 * any_share()}, {1, 1}});
    }
}

fs::path any_picture(const fs::path& folder) {
    return folder / std::array{"a.png", "out/live", "out/#fff", "it's \"h\xC3\xA9re\"/b.jpg"}.at(any_below(4));
}

void any_settings(const CompiledEffect& effect, const fs::path& folder, std::vector<Setting>& settings,
                  TextureFiles& textures) {
    for (const Parameter& parameter : effect.parameters) {
        Value value;
        value.count = any_flag() ? 1 : parameter.components;
        for (double& number : value.numbers) {
            number = parameter.type == ScalarType::real      ? any_magnitude() - any_below(2)
                     : parameter.type == ScalarType::integer ? any_below(INT32_MAX) - 1000000000
                                                             : any_below(2);
            number = std::clamp(number, range_of(parameter).lowest, range_of(parameter).highest);
        }
        if (any_flag()) {
            settings.insert(any_flag() ? settings.begin() : settings.end(), {std::string(parameter.name), value});
        }
    }
    if (!effect.textures.empty() && any_flag()) {
        textures[std::string(effect.textures[0])] = any_picture(folder);
    }
}

PresetFile any_preset(const fs::path& folder, const fs::path& shader) {
    static const Effect own = require(load_effect(shader));
    const auto any_end = [] { return std::array<End, 3>{Live{}, Frozen{}, any_color()}.at(any_below(3)); };
    const auto any_side = [] { return static_cast<std::uint32_t>(any_flag() ? 0 : any_below(5000)); };
    const bool built_in = any_flag();
    PresetFile file{
        .preset = {.effect = built_in ? effects::find(effects::all()[any_below(int(effects::all().size()))].name) : own,
                   .from = any_end(),
                   .to = any_end(),
                   .seconds = any_magnitude(),
                   .capture_size = {any_side(), any_side()},
                   .fit = static_cast<Fit>(any_below(3)),
                   .color = any_flag() ? Color{} : any_color(),
                   .easing = any_easing(),
                   .blocks_input = any_flag(),
                   .runs_while_paused = any_flag(),
                   .sound = {std::array{"", "ping", "\"a\\b\"\n\t\x7f'\xE2\x99\xAA"}.at(any_below(3)),
                             static_cast<float>(any_magnitude()), any_flag() ? 1 : 0.3F}},
        .sources = {.effect = built_in ? "" : shader,
                    .from = any_below(4) == 0 ? any_picture(folder) : "",
                    .to = any_below(4) == 0 ? any_picture(folder) : ""}};
    any_settings(*file.preset.effect, folder, file.preset.settings, file.sources.textures);
    return file;
}

RC_GTEST_FIXTURE_PROP(PresetFiles, LoadAsTheyWereSaved, ()) {
    const PresetFile saved = any_preset(folder, shader);
    const fs::path file = folder / "out/p.toml";
    RC_ASSERT(shown(require(to_toml(saved, file)), file) == show(saved));
    RC_ASSERT(show(require(parse_easing(format_easing(saved.preset.easing)))) == show(saved.preset.easing));
}

RC_GTEST_FIXTURE_PROP(PresetFiles, OfSequencesLoadAsTheyWereSaved, ()) {
    SequenceFile saved{.sequence = {.loops = std::array{1U, 7U, Sequence::forever}.at(any_below(3))}};
    for (int i = any_below(3); i >= 0; --i) {
        PresetFile preset = any_preset(folder, shader);
        const std::string name = "steps/" + std::to_string(i) + ".toml";
        const fs::path named = any_flag() ? write(name, require(to_toml(preset, folder / name))) : "";
        SequenceStep step{.preset = preset.preset,
                          .reverse = any_flag(),
                          .invert = any_flag(),
                          .seconds = any_flag() ? std::optional(any_magnitude()) : std::nullopt,
                          .delay = i == 0 ? 0.1 : any_magnitude()};
        StepSources& sources = saved.sources.emplace_back(StepSources{named, preset.sources});
        if (any_flag()) {
            any_settings(*step.preset.effect, folder, step.settings, sources.textures);
        }
        saved.sequence.steps.push_back(step);
    }
    const fs::path file = folder / "out/s.toml";
    RC_ASSERT(show(require(parse_sequence(require(to_toml(saved, file)), file))) == show(saved));
}

} // namespace
