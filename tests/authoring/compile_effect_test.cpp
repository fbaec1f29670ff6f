#include "common/failure.hpp"
#include "embedded_effects.hpp"

#include <stillframe/authoring.hpp>

#include <gmock/gmock.h>
#include <rapidcheck/gtest.h>
#include <spirv-tools/libspirv.hpp>

#include <fstream>
#include <future>
#include <sstream>

namespace {

using namespace stillframe;
using testing::AllOf;
using testing::ContainsRegex;
using testing::ElementsAre;
using testing::ElementsAreArray;
using testing::HasSubstr;
using testing::IsEmpty;
using testing::Not;
using testing::StartsWith;
using Numbers = std::vector<double>;

constexpr const char* plain = "\nvec4 transition(vec2 uv) { return getFromColor(uv); }\n";

/// Throws unless the source compiles to SPIR-V that Khronos's validator accepts for Vulkan 1.1.
Effect compile(const std::string& source) {
    Effect effect = host::require(compile_effect("test", source));
    std::string complaint;
    spvtools::SpirvTools tools(SPV_ENV_VULKAN_1_1);
    tools.SetMessageConsumer([&](auto, auto, auto, const char* message) { complaint += message; });
    if (!tools.Validate(effect->spirv.data(), effect->spirv.size())) {
        throw std::runtime_error(complaint);
    }
    return effect;
}

std::string disassemble(const Effect& effect) {
    std::string text;
    spvtools::SpirvTools(SPV_ENV_VULKAN_1_1).Disassemble(effect->spirv.data(), effect->spirv.size(), &text);
    return text;
}

std::string refusal(const std::string& source) {
    const Result<Effect> result = compile_effect("test", source, "my/%s.glsl");
    EXPECT_EQ(result.error().code(), ErrorCode::shader) << source;
    EXPECT_EQ(*result, nullptr);
    return result.error().message();
}

/// Of all the parameters, one after another.
Numbers defaults(const Effect& effect) {
    Numbers numbers;
    for (const Parameter& parameter : effect->parameters) {
        std::copy_n(parameter.default_value.begin(), parameter.components, std::back_inserter(numbers));
    }
    return numbers;
}

std::vector<std::string> names(const Effect& effect) {
    std::vector<std::string> found;
    for (const Parameter& parameter : effect->parameters) {
        found.emplace_back(parameter.name);
    }
    return found;
}

std::string repeat(std::size_t count, const std::function<std::string(const std::string& number)>& part) {
    std::string text;
    for (std::size_t i = 0; i < count; ++i) {
        text += part(std::to_string(i));
    }
    return text;
}

TEST(Defaults, AreReadFromEveryFormOfComment) {
    const std::vector<std::pair<std::string, Numbers>> cases{
        {"uniform float a; // = 1.5", {1.5}},
        {"uniform float a ;//=-.5e1", {-5}},
        {"uniform highp float a; /* = +4 */", {4}},
        {"uniform float a; // = 0.25 ; // 0.9 is too much", {0.25}},
        {"uniform float a; // = 0.25 - the width, 0 to 1", {0.25}},
        {"uniform vec3 a /* = vec3(0.5, 1., -2) */;", {0.5, 1, -2}},
        {"uniform vec2 a; // = vec2(0.5)", {0.5, 0.5}},
        {"uniform ivec2 a; // = ivec2(10,-3)", {10, -3}},
        {"uniform bool a; // = 1", {1}},
        {"uniform bvec2 a; // = bvec2(false, true)", {0, 1}},
        {"uniform vec2 a, b; // = vec2(1, 2)", {1, 2, 1, 2}},
        {"uniform int a /* = 1 */,\n b; // = 2", {1, 2}},
        {"uniform int a; uniform int b; // = 2", {0, 2}},
        {"uniform vec2 a;", {0, 0}},
        {"uniform float a; // 1 is wide", {0}},
        {"uniform float a; // ==== sizes ====", {0}},
        {"uniform float a;\n// = 3", {3}},
        {"uniform float a; // wide\n// = 3", {0}},
        {"uniform float a; // = 1, 2 at most", {1}},
        {"uniform mat2 a; // = mat2(3.0)", {3, 0, 0, 3}},
        {"uniform mat2 a; // = mat2(vec2(1, 2), 3, 4)", {1, 2, 3, 4}},
        {"uniform float a[3]; // = 2", {2, 2, 2}},
        {"uniform int a[1 + 1]; // = 4, 5", {4, 5}},
        {"const int n = 2; uniform vec2 a[n]; // = vec2[](vec2(1), vec2(2, 3))", {1, 1, 2, 3}},
        {"struct S { bool b; vec2 v; }; uniform S a; // = S(true, vec2(2))", {1, 2, 2}},
        {"#define T vec2\nuniform T a; // = vec2(1, 2)", {1, 2}},
        {"#if 1\nuniform int a; // = 1\n#else\nuniform float a; // = 2\n#endif", {1}},
        {"#define DECLARE(name) uniform float name;\nDECLARE(a) // = 7", {7}},
        {"uniform\n#ifdef GL_ES\nlowp\n#endif\nfloat a; // = 8", {8}},
        {"uniform float a; // = 2; PI / 2 is too much", {2}},
        {"uniform\xC2\xA0"
         "float a; // \xC2\xA0=\xC2\xA0"
         "2",
         {2}},
        {"uniform float a; // = 2 (in pixels)", {2}},
        {"uniform float a; // = 2 -> wide", {2}},
        {"uniform float a; // = 2 - cross-fade time", {2}},
        {"uniform float a; // = 2 x offset of the edge", {2}},
        {"#ifdef GL_ES\nuniform mediump float a; // = 6\n#endif", {6}},
    };
    for (const auto& [source, expected] : cases) {
        EXPECT_EQ(defaults(compile(source + plain)), expected) << source;
    }
}

TEST(Defaults, ThatDoNotFitTheTypeAreRefused) {
    for (const std::string declaration :
         {"float a; // = wide", "float a; // =", "float a; // = 1.0 / 3.0", "float a; // = 1e60", "float a; // = nan",
          "float a; // = 1.2.3", "float a; // = 0,5", "mat2 a; // = vec2(1)", "int a[3]; // = 1, 2", "int a; // = 1.5",
          "int a; // = 2147483648", "vec2 a; // = vec3(1)", "vec3 a; // = vec3(1, 2)", "vec2 a; // = vec2(1, 2",
          "vec4 a; // = vec4(1, 2, 3, 4, 5)", "vec3 a; // = 1 2 3", "vec2 a; // = vec2(1, 2).yx"}) {
        EXPECT_THAT(refusal("\nuniform " + declaration + plain), StartsWith("my/%s.glsl:2: the default of 'a'"));
    }
}

TEST(Defaults, WithArithmeticAreRefused) {
    for (const std::string sum :
         {"2.0 * PI",         "2.0*(1.0)",        "1.0 / size", "1.0 + x",     "1.0 - PI", "1.0 - width; a note",
          "1.0 - sin(x)",     "1 - x / 2",        "2 * -1",     "1 - -1",      "2 PI",     "2 x 3",
          "2 \xC3\x97 3",     "2\xCF\x80",        "1 << 4",     "2^8",         "50%",      "radians(90.0)",
          "float(sqrt(2.0))", "float(1.0 / 3.0)", "-PI",        "true ? 1 : 2"}) {
        EXPECT_THAT(refusal("uniform float a; // = " + sum + plain),
                    AllOf(HasSubstr(":1: the default of 'a'"), HasSubstr("arithmetic"), HasSubstr(sum)));
    }
}

TEST(Parameters, LeaveOutWhatIsCommentedOrPreprocessedAway) {
    const Effect effect = compile(std::string("// uniform float a;\n/* uniform float b;\n*/\n#if 0\nuniform float c;\n"
                                              "#endif\n#if 0\nuniform samplerCube e; uniform sampler2D f; it's no "
                                              "#endif\n#endif\nuniform float d; // = 2") +
                                  plain);
    EXPECT_THAT(names(effect), ElementsAre("d"));
    EXPECT_EQ(effect->parameters[0].offset, 0U);
    EXPECT_THAT(effect->textures, IsEmpty());
}

TEST(Parameters, AreNamedForTheirPartOfAMatrixArrayOrStruct) {
    const Effect effect = compile(
        std::string("struct S { float filter; mat2 m[1]; }; uniform mat2 a; uniform int b[2]; uniform S c;") + plain);
    EXPECT_THAT(names(effect), ElementsAre("a[0]", "a[1]", "b[0]", "b[1]", "c.filter", "c.m[0][0]", "c.m[0][1]"));
    for (std::size_t i = 0; i < effect->parameters.size(); ++i) {
        EXPECT_EQ(effect->parameters[i].offset, 16 * i);
    }
}

TEST(Descriptions, ComeFromTheComments) {
    const Effect effect = compile(std::string("/* Author: A\r\n * One\r\n * two.\r\n *\r\n * More. */\n"
                                              "uniform int a;\nuniform int b; // = 1; beside\n"
                                              "uniform int c; /* = 1 */ // apart\nuniform int d;\n"
                                              "// from\n// above\nuniform int e; // = 1\n"
                                              "uniform int f; // = 1 ; // -1 is off\nuniform sampler2D g; // a mask") +
                                  plain);
    EXPECT_EQ(effect->description, "One two.");
    std::vector<std::string_view> descriptions;
    std::ranges::transform(effect->parameters, std::back_inserter(descriptions), &Parameter::description);
    EXPECT_THAT(descriptions, ElementsAre("", "beside", "apart", "", "from above", "-1 is off"));
    EXPECT_THAT(effect->texture_descriptions, ElementsAre("a mask"));
}

TEST(Parameters, ThatCannotBeSetAreRefused) {
    for (const auto& [source, cause] : std::vector<std::pair<std::string, std::string>>{
             {"uniform double a;", "'a' must be made of floats, ints and bools"},
             {"struct S { sampler2D t; }; uniform S a;", "'a' must be made of floats, ints and bools"},
             {"uniform float a[100000];", "'a[64]' lies beyond"},
             {"uniform samplerCube a;", "not 'samplerCube'"},
             {"uniform sampler2D a[2];", "'a' cannot be an array"},
             {"uniform float a = 1.0;", "belongs in a comment"},
             {"uniform float a", "expected ';'"},
             {"uniform float;", "expected the name"},
             {"uniform float a; uniform int a;", "'a' : redefinition"},
             {"uniform vec2 ratio;", "'ratio' : redefinition"},
             {"const float a = 1.0; uniform int a;", "'a' : redefinition"},
             {"uniform sampler2D from;", "declared already"},
             {"uniform sampler2D a, a;", "'a' is declared already"},
         }) {
        EXPECT_THAT(refusal(source + plain), AllOf(StartsWith("my/%s.glsl:"), HasSubstr(cause)));
    }
}

TEST(Parameters, MayFillTheirBlockButNotOverflowIt) {
    const std::string full =
        repeat(max_parameter_bytes / 16, [](const std::string& n) { return "uniform vec4 p" + n + ";\n"; });
    EXPECT_EQ(compile(full + plain)->parameters.back().offset, max_parameter_bytes - 16);
    EXPECT_THAT(refusal(full + "uniform bool extra;" + plain), HasSubstr("'extra' lies beyond the 1024 bytes"));
}

/// Draws a parameter, placed by the std140 rules at `end` or after it.
Parameter any_parameter(std::uint32_t end) {
    Parameter parameter{.type = *rc::gen::element(ScalarType::real, ScalarType::integer, ScalarType::boolean),
                        .components = *rc::gen::element(1U, 2U, 3U, 4U)};
    const std::uint32_t alignment = 4 * (parameter.components == 3 ? 4 : parameter.components);
    parameter.offset = (end + alignment - 1) / alignment * alignment;
    for (double& value : std::span(parameter.default_value).first(parameter.components)) {
        value = parameter.type == ScalarType::boolean ? *rc::gen::element(0, 1) : *rc::gen::inRange(-999, 999);
        value /= parameter.type == ScalarType::real ? 8 : 1;
    }
    return parameter;
}

/// Draws one of the ways to write it.
std::string any_declaration(const Parameter& parameter, const std::string& name) {
    const auto family = static_cast<std::size_t>(parameter.type);
    const std::string type = parameter.components == 1
                                 ? std::array{"float", "int", "bool"}[family]
                                 : std::array{"vec", "ivec", "bvec"}[family] + std::to_string(parameter.components);
    const std::string gap = *rc::gen::element<std::string>("", " ", "\t ");
    std::string value = type + "(";
    for (std::uint32_t i = 0; i < parameter.components; ++i) {
        value += (i == 0 ? gap : "," + gap) + std::to_string(parameter.default_value[i]);
    }
    const std::string comment = gap + "=" + gap + value + ")";
    return "uniform " + type + " " + name + gap +
           *rc::gen::element("/*" + comment + "*/;", ";" + gap + "//" + comment + "; a note\r\n",
                             ";//" + comment + "\n");
}

auto fields(const Parameter& parameter) {
    return std::tuple(static_cast<int>(parameter.type), parameter.components, parameter.offset,
                      parameter.default_value);
}

RC_GTEST_PROP(Parameters, KeepTheirTypeDefaultAndStd140OffsetWhetherUsedOrNot, ()) {
    std::vector<Parameter> expected(*rc::gen::inRange(0, 12));
    std::string declarations;
    std::string uses;
    std::uint32_t end = 0;
    for (Parameter& parameter : expected) {
        parameter = any_parameter(end);
        end = parameter.offset + 4 * parameter.components;
        const std::string name = "p" + std::to_string(parameter.offset);
        declarations += any_declaration(parameter, name);
        uses += *rc::gen::arbitrary<bool>() ? " + float(" + name + ")" : "";
    }
    const Effect effect = compile(declarations + "vec4 transition(vec2 uv) { return vec4(0.0" + uses + "); }");
    const std::string code = disassemble(effect);

    RC_ASSERT(effect->parameters.size() == expected.size());
    for (std::size_t i = 0; i < expected.size(); ++i) {
        const std::string offset = std::to_string(expected[i].offset);
        RC_ASSERT(std::string(effect->parameters[i].name) == "p" + offset);
        RC_ASSERT(fields(effect->parameters[i]) == fields(expected[i]));
        RC_ASSERT(code.find("%_Parameters " + std::to_string(i) + " Offset " + offset + "\n") != std::string::npos);
    }
}

TEST(Bindings, AreTheOnesThatTheRendererFills) {
    const Effect effect = compile("uniform sampler2D unused, noise; uniform float gain; uniform lowp sampler2D mask;"
                                  "vec4 transition(vec2 uv) { return gain * texture2D(mask, uv); }");
    EXPECT_THAT(effect->textures, ElementsAre("unused", "noise", "mask"));
    EXPECT_THAT(names(effect), ElementsAre("gain"));
    EXPECT_THAT(disassemble(effect),
                AllOf(HasSubstr("%_draw Binding 0"), HasSubstr("%_ Binding 1"), HasSubstr("%_from Binding 2"),
                      HasSubstr("%_to Binding 3"), HasSubstr("%_texture0 Binding 4"), HasSubstr("%_texture2 Binding 6"),
                      Not(ContainsRegex("DescriptorSet [1-9]"))));
}

TEST(Bindings, RunOutAtTheStatedNumberOfTextures) {
    const auto texture = [](const std::string& n) { return "uniform sampler2D t" + n + ";\n"; };
    EXPECT_EQ(compile(repeat(max_effect_textures, texture) + plain)->textures.size(), max_effect_textures);
    EXPECT_THAT(refusal(repeat(max_effect_textures + 1, texture) + plain),
                HasSubstr(":5: an effect may have at most 4"));
}

TEST(Dialect, AcceptsWhatWebGlDoes) {
    for (const std::string source : {
             "\xEF\xBB\xBF// caf\xC3\xA9\r\n#define ONE 1.0\r\nfloat f() { return ONE; }\r\n",
             "// a comment that ends in a backslash \\\nfloat g() { return 1.0; } float f() { return g(); }",
             "#define TWO 1.0 /* over\ntwo lines */ + 1.0\n#define ONE \\\n 1.0\nfloat f() { return TWO * ONE; }",
             "#ifdef GL_ES\nprecision mediump float;\n#endif\nprecision highp float;",
             "float f(float progress) { float ratio = progress; vec4 from, to; return ratio; }",
             "float global = progress * ratio;",
             "float f(float sample, float filter) { float buffer = sample, smooth = filter; return buffer; }",
             "float round(float x) { return floor(x + 0.5); } mat2 inverse(mat2 m) { return m; }",
             "vec4 texture(vec2 uv) { return texture2D(from, uv) + texture2D(to, uv, 0.0); }",
             "vec4 blur(sampler2D picture) { return texture2D(picture, gl_FragCoord.xy); } vec4 v = blur(to);",
             "struct Pair { float a, b; }; float f(float a, float b); void g() { for (int i; i < 2; ++i) {} }",
             "struct S { int a[2]; } s, t[2]; S u; vec2 v[2], w;",
             "struct S { int a; }; S f(S a) { struct { S s; } x; S y[3]; return y[0]; }",
             "const vec2 textureSize = vec2(2); float fwidth(float x) { return x; }",
             "vec4 v = texture2DProj(to, vec3(1));",
             "precision mediump sampler2D; vec4 f(lowp sampler2D s) { return texture2D(s, vec2(0)); }",
             "int abs(int x) { return x < 0 ? -x : x; } const float one = abs(-1.0); int two = abs(-2);",
             "int max(int a, in int b); int max(int a, int b, int c) { return a; } int m = max(1, 2, 3);",
             "uniform sampler2D texture1, texture1D; vec4 imageBuffer = texture2D(texture1D, vec2(0)); int dmat2x3;",
             "uint bits = uint(round(1.5));",
             "float mix(float a, float b, bool c) { return mix(a, b, float(c)); } const float half_ = mix(0., 1., .5);",
             "int min(int a, int b) { return a; } float a[int(min(2., 3.))]; float b = a[min(0, 1)];",
             "float packUnorm4x8(vec4 v) { return v.x; } int findMSB(int x) { return x; }",
             "vec4 texture /* ours */ (sampler2D s, vec2 uv) { return texture2D(s, uv); }",
             "float dFdy(float y) { return y; }",
             "#version 100\n#extension GL_OES_standard_derivatives : require\n#pragma optimize(on)\n#",
             "#if __VERSION__ != 100 || !GL_FRAGMENT_PRECISION_HIGH || !GL_OES_standard_derivatives\n#error\n#endif",
             "#if !defined GL_ES || defined(ABSENT)\n#error\n#endif",
             "#define texture texture2D\nvec4 v = texture(from, vec2(0));",
         }) {
        EXPECT_NO_THROW(compile(source + plain)) << source;
    }
    EXPECT_NO_THROW(compile("vec4 transition(const in vec2 uv) { return uv.xyxy; }"));
}

TEST(Preprocessor, ExpandsMacrosAsCDoes) {
    const auto code = [](const std::string& macros, const std::string& use) {
        return compile("float a = 1., b = 2.; float f(float x) { return x; }\n" + macros +
                       "\nvec4 transition(vec2 uv) { return vec4(" + use + "); }")
            ->hash;
    };
    for (const auto& [macros, use, meant] : std::vector<std::array<std::string, 3>>{
             {"#define N -a", "b -N", "b - -a"},
             {"#define P (a)", "P + b", "a + b"},
             {"#define a (a + b)\n#define b (b * a)", "a", "a + (b * a)"},
             {"#define f(x) f(x + x)", "f(f(a))", "f(f(a + a) + f(a + a))"},
             {"#define G(x, y) y - x\n#define H G", "H /* */ (max(a, b),\n// ,\nb)", "b - max(a, b)"},
             {"#define CALL(g, x) g(x)\n#define TWICE(x) x * 2.", "CALL(TWICE, a)", "a * 2."},
             {"#define a() b", "a + a()", "a + b"},
             {"#define X a\n#define X a\n#undef X\n#define X b", "X", "b"},
             {"#if 0\n#if 1/0\n#else\n#define a b\n#endif\n#elif 1\n#define X a\n#else\n#error\n#endif", "X", "a"}}) {
        EXPECT_EQ(code(macros, use), code("", meant)) << macros;
    }
}

TEST(Preprocessor, EvaluatesConditionsAsCDoes) {
    for (const std::string truth :
         {"1 + 2 * 3 == 7", "8 - 2 - 1 == 5", "-7 / 2 == -3 && 7 % 4 == 3", "1 << 4 >> 1 == 010",
          "(0xF & ~1 | 32 ^ 2) == 46", "2 <= 2 && 2 >= 2 && 1 < 2 && 2 > 1 && 1 != 2", "1 || 1 / 0", "!(0 && 1 / 0)",
          "!ABSENT", "0 && 0 || +1"}) {
        EXPECT_THAT(refusal("#define T " + truth + "\n#if !(T)\n#elif T\n#error yes\n#endif"),
                    HasSubstr(":4: #error 'yes'"));
    }
}

TEST(Preprocessor, GivesTheLineAndCauseOfAFault) {
    for (const auto& [source, cause] :
         std::vector<std::pair<std::string, std::string>>{{"#if 1", "no '#endif'"},
                                                          {"#endif", "no '#if'"},
                                                          {"#if 1\n#else\n#elif 1", "no '#if'"},
                                                          {"#if 1 / 0", "divide by zero"},
                                                          {"#if 1.5", "integers"},
                                                          {"#if (1", "integers"},
                                                          {"#ifdef", "name of a macro"},
                                                          {"#define A 1\n#define A 2", "'A' is defined already"},
                                                          {"#define A(x, x)", "distinct names"},
                                                          {"#define A(x) x ## x", "'##'"},
                                                          {"#define A(x) x\nA(1, 2)", "takes 1 arguments, not 2"},
                                                          {"#define A(x) x\nA((1)", "do not end"},
                                                          {"#define A nothing\nfloat a = A;", "'nothing' : undeclared"},
                                                          {"#define A\nA #define B", "first on its line"},
                                                          {"#defin A", "no directive 'defin'"},
                                                          {"#version 330", "remove the '#version' line"},
                                                          {"void main() {}", "not 'main'"}}) {
        const std::string line = std::to_string(2 + std::ranges::count(source, '\n'));
        EXPECT_THAT(refusal("\n" + source + plain), AllOf(StartsWith("my/%s.glsl:" + line + ": "), HasSubstr(cause)));
    }
}

TEST(Dialect, KeepsTheNamesOfUniformsThatLaterGlslReserves) {
    const Effect effect = compile("uniform float sample, round; uniform sampler2D filter;"
                                  "vec4 transition(vec2 uv) { return sample * round * texture2D(filter, uv); }");
    EXPECT_THAT(names(effect), ElementsAre("sample", "round"));
    EXPECT_THAT(effect->textures, ElementsAre("filter"));
}

TEST(Dialect, StartsVariablesAtZero) {
    const auto with = [](const std::string& variables) {
        return compile("vec4 transition(vec2 uv) { " + variables + " return vec4(a + c, b); }")->hash;
    };
    EXPECT_EQ(with("highp vec2 a, b = max(uv, uv), c;"), with("vec2 a = vec2(0), b = max(uv, uv), c = vec2(0);"));
}

TEST(Dialect, ComputesWithFullPrecision) {
    EXPECT_THAT(
        disassemble(compile("precision mediump float; vec4 transition(lowp vec2 uv) { return uv.xyxy * ratio; }")),
        Not(HasSubstr("RelaxedPrecision")));
}

TEST(Includes, GiveEachHelperOnceAndNothingElse) {
    const std::string include = "#include \"lib/screen.glsl\"\n";
    EXPECT_NO_THROW(compile(include + include + "vec2 v = toScreen(vec2(1));" + plain));
    for (const std::string name : {"lib/missing.glsl", "srgb.glsl", SHADER_FOLDER "/plain.glsl"}) {
        EXPECT_THAT(refusal("#include \"" + name + "\"" + plain), AllOf(StartsWith("my/%s.glsl:1:"), HasSubstr(name)));
    }
}

TEST(Errors, NameTheFileAndTheLineInIt) {
    for (const std::string line_end : {"\n", "\r\n", "\r"}) {
        std::string source;
        for (const char* line : {"/* one", "two */", "#include \"lib/hash.glsl\"", "uniform sampler2D", "mask;",
                                 "vec4 transition(vec2 uv) {", "    return sample;", "}"}) {
            source += line + line_end;
        }
        EXPECT_THAT(refusal(source), StartsWith("my/%s.glsl:7: 'sample' : undeclared identifier"));
    }
    EXPECT_THAT(compile_effect("wipe", "nonsense").error().message(), StartsWith("wipe:1:"));
}

TEST(Errors, SayWhatIsMissing) {
    EXPECT_EQ(refusal(""), "my/%s.glsl: the effect must define 'vec4 transition(vec2 uv)'");
    EXPECT_EQ(refusal("vec3 transition(vec2 uv) { return uv.xyx; }"), refusal(""));
    EXPECT_EQ(refusal("vec4 f(); vec4 transition(vec2 uv) { return f(); }"),
              "my/%s.glsl: the function 'f' has no body");
    EXPECT_EQ(refusal(plain + std::string("/*/")), "my/%s.glsl:3: the comment does not end");
}

TEST(Limits, AreStatedAndKept) {
    std::string source = plain;
    source.resize(max_effect_source_bytes, ' ');
    EXPECT_NO_THROW(compile(source));
    EXPECT_THAT(refusal(source + ' '), HasSubstr("the limit is 262144"));

    const auto sum = [](std::size_t terms) {
        return "vec4 transition(vec2 u) { return vec4(u" + repeat(terms, [](auto&) { return "+u"; }) + ", u); }";
    };
    EXPECT_NO_THROW(compile(sum(400)));
    EXPECT_THAT(refusal(sum(100000)), HasSubstr("a statement may have at most"));

    const std::string zeros = repeat(2000, [](auto&) { return "0., "; }) + "0.";
    EXPECT_NO_THROW(compile("const float a[] = float[](" + zeros + "); const float b[] = {" + zeros + "};" + plain));
    for (const std::string& sequence : {"return " + zeros, "return (" + zeros + ")", "return abs((" + zeros + "))"}) {
        EXPECT_THAT(refusal("float f() { " + sequence + "; }" + plain), HasSubstr("a statement may have at most"));
    }
}

TEST(Limits, HoldForNumbers) {
    const auto table = [](std::size_t distinct, std::size_t zeros, const std::string& last) {
        return "const int a[] = {" + repeat(distinct, [](const std::string& n) { return n + ","; }) +
               repeat(zeros, [](auto&) { return "0,"; }) + last + "}; vec4 transition(vec2 u) { return u.xyxy; }";
    };
    EXPECT_NO_THROW(compile(table(4096, 12287, "1")));
    EXPECT_THAT(refusal(table(4096, 12288, "1")), HasSubstr("16384 numbers"));
    EXPECT_THAT(refusal(table(4096, 0, "-1")), HasSubstr("4096 different"));
}

TEST(Limits, HoldForWhatMacrosExpandTo) {
    const auto doubling = [](std::size_t levels, const std::string& leaf) {
        return "#define M0 " + leaf + "\n" + repeat(levels, [](const std::string& n) {
                   return "#define M" + std::to_string(std::stoi(n) + 1) + " M" + n + " M" + n + "\n";
               });
    };
    const auto nested = [](std::size_t levels) {
        return repeat(levels, [](auto&) { return "F("; }) + ";" + std::string(levels, ')');
    };
    EXPECT_NO_THROW(compile(doubling(8, "x += 1.;") + "void f(float x) { M8 }" + plain));
    EXPECT_THAT(refusal(doubling(12, "+ 1.") + "float a = M12;"), HasSubstr(":14: a statement may have at most"));
    for (const std::string& source : {doubling(60, "+ 1.") + "float a = M60;", doubling(60, "") + "M60",
                                      doubling(60, "+ 1") + "#if M60", "#define F(x) x x\n" + nested(60)}) {
        EXPECT_THAT(refusal(source), HasSubstr("macros may expand to at most 262144 bytes"));
    }
    EXPECT_THAT(refusal("#define F(x) x\n" + nested(100)), HasSubstr("at most 64 deep"));
    EXPECT_THAT(refusal("#if " + std::string(100000, '(')), HasSubstr("the condition"));
}

TEST(Limits, HoldForNesting) {
    const auto body = [](std::size_t count, const char* statement) {
        return "void f(bool b) {" + repeat(count, [&](auto&) { return statement; }) + "; }" + plain;
    };
    for (const char* nesting : {"if (b); else ", "if (b) {;} else ", "for (;;) "}) {
        EXPECT_NO_THROW(compile(body(254, nesting))) << nesting;
        EXPECT_THAT(refusal(body(256, nesting)), HasSubstr("at most 256 deep"));
    }
    EXPECT_THAT(refusal(body(256, "{;")), HasSubstr("at most 256 deep"));
    EXPECT_THAT(refusal(body(256, "if (b) do; while (b); else ")), HasSubstr("at most 256 deep"));
    EXPECT_NO_THROW(compile(body(300, "if (b) { for (;;) {} } else; do {} while (b);")));

    const auto structs = [](std::size_t levels) {
        const auto wrap = [](const std::string& n) {
            return "struct S" + std::to_string(std::stoi(n) + 1) + " { S" + n + " a; };";
        };
        return "struct S0 { int a; };" + repeat(levels - 1, wrap) + plain;
    };
    EXPECT_NO_THROW(compile(structs(16)));
    EXPECT_THAT(refusal(structs(17)), HasSubstr("structs may nest at most 16 deep"));
}

TEST(Limits, HoldForTypesAndCallsThatDouble) {
    const auto next = [](const std::string& n) { return std::to_string(std::stoi(n) + 1); };
    const auto nest = [&](const std::string& n) { return "struct S" + next(n) + " { S" + n + " a, b; };"; };
    EXPECT_NO_THROW(compile("struct S0 { int a; };" + repeat(4, nest) + plain));
    EXPECT_THAT(refusal("struct S0 { int a, b, c; };" + repeat(60, nest) + plain), HasSubstr("beyond 262144 elements"));
    EXPECT_THAT(refusal("vec2 a[65537];" + std::string(plain)), HasSubstr("at most 65536 elements"));

    const auto calls = [&](std::size_t levels) {
        return "void f0() {}" +
               repeat(levels,
                      [&](const std::string& n) { return "void f" + next(n) + "() { f" + n + "(); f" + n + "(); }"; }) +
               "vec4 transition(vec2 uv) { f" + std::to_string(levels) + "(); return vec4(1); }";
    };
    EXPECT_NO_THROW(compile(calls(8)));
    EXPECT_THAT(refusal(calls(100)), HasSubstr("at most 1000000 instructions"));
    EXPECT_THAT(refusal(calls(1000)), HasSubstr("at most 1000 functions"));
}

TEST(Limits, HoldBeforeLargeValuesAreWrittenOut) {
    const auto next = [](const std::string& n) { return std::to_string(std::stoi(n) + 1); };
    const auto arrays = [&](const std::string& n) {
        const std::string dimensions = repeat(std::stoul(n) + 2, [](auto&) { return "[]"; });
        return "const int a" + next(n) + dimensions + " = {" + repeat(9, [&](auto&) { return "a" + n + ","; }) + "};";
    };
    const auto structs = [&](const std::string& n) {
        return "const struct S" + next(n) + " { S" + n + " v[2][2]; } c" + next(n) + " = {{{c" + n + ", c" + n +
               "}, {c" + n + ", c" + n + "}}};";
    };
    const std::string name(1000, 'x');
    const auto long_names = [&](const std::string& n) {
        return "struct S" + next(n) + " { S" + n + " a" + name + ", b" + name + "; };";
    };
    for (const std::string& source : std::vector<std::string>{
             "float a[1 << 26]; bool b = a == a;",
             "float x = max(1., 2.), a[67108864]; bool b = a == a;",
             "float a\\\n[1 << 26]; bool b = a == a;",
             "const int m = 1 << 6, n = m * m; void f(int x, mat4[n] a[n]) { a == a; }",
             "const int n = 1 << 26; void f() { { const int n = 1; } for (int a[n];; a == a); }",
             "float a[65536][65536][65536][65536];",
             "struct A { int x[999]; }; struct { A y[999]; }[999] a; bool b = a == a;",
             "uniform float a[1 << 26];",
             "int[9999] f(); void g() {" + repeat(99, [](auto&) { return "f() == f();"; }) + "}",
             "int a[9999]; void g() {" + repeat(99, [](auto&) { return "0xe+a[0];"; }) + "}",
             "const int a0[] = {1};" + repeat(12, arrays),
             "const struct S0 { int v[9999]; } c0 = {};" + repeat(4, structs),
             "struct S0 { int a; };" + repeat(14, long_names),
         }) {
        EXPECT_THAT(refusal(source + plain), HasSubstr("arrays and structs go beyond 262144 elements"));
    }
    for (const auto& [source, cause] : std::vector<std::pair<std::string, std::string>>{
             {"float a[int(exp2(26.))]; bool b = a == a;", ":1: an array may have at most 1024 elements unless"},
             {"const float n = 1025.; struct S { int[int(n)] a; };", ":1: an array may have at most 1024"},
             {"float a[1) + (1 << 26];", "')' does not match"},
             {"int a[9], b = struct S { int v[9]; }(a).v[0];", "cannot be defined within an expression"},
             {"uint a[]; void f() { a[1 << 26] = 1u; a == a; }", "'a' needs a size or an initialiser"},
             {"int a" + repeat(17, [](auto&) { return "[1]"; }) + ";", "nest at most 16 deep"},
             {"void f() { gl_SampleMask[1 << 26] = 1; }", "cannot use 'gl_SampleMask'"},
             {"int a[9]; bool b = _zero_a == _zero_a;", "cannot use '_zero_a'"},
             {"uint a[_fromShape + 1];", "cannot use '_fromShape'"},
             {"int a[513]; bool b = a == int[](" + repeat(512, [](auto&) { return "1,"; }) + "1);",
              "one array of 512 elements"},
             {"spirv_type(id = 22, 32) a[1 << 26];", "cannot use 'spirv_type'"},
         }) {
        EXPECT_THAT(refusal(source + plain), HasSubstr(cause));
    }
}

TEST(Limits, LeaveRoomForTheArraysThatEffectsUse) {
    for (const std::string& source : std::vector<std::string>{
             "vec2 a[65536];",
             "int a[512]; bool b = a == int[](" + repeat(511, [](auto&) { return "1,"; }) + "1);",
             "const int r = 4, n = 2 * r - -1; float a[n][n], b[9][9]; bool c = a == b;",
             "const float n = 1024.; vec2 a[int(n)], b[a.length()], c[3u]; bool d = a == b;",
             "const int n = 2000; void f() { { const int n = 1; } for (int n = 0;;); } void g() { int a[n]; }",
             "int a[2]; int f(int i) { if (i > 0) return a[i]; else a[i] = 1, a[i + 1] = 2; return 0; }",
             "int a[2]; void f(int i) { do a[i]--; \\\n while (false); }",
             "const int a[] = int[](" + repeat(4095, [](auto&) { return "1,"; }) + "1); void f(int i) {" +
                 repeat(50, [](auto&) { return "i = a[i];"; }) + "}",
         }) {
        EXPECT_NO_THROW(compile(source + plain)) << source.substr(0, 100);
    }
}

std::string read_shader(const std::string& name) {
    std::ostringstream text;
    text << std::ifstream(SHADER_FOLDER "/" + name, std::ios::binary).rdbuf();
    return text.str();
}

TEST(Errors, EndEveryTruncatedSource) {
    const std::string source = read_shader("tinted.glsl");
    ASSERT_NO_THROW(compile(source));
    for (std::size_t size = 0; size <= source.rfind('}'); ++size) {
        EXPECT_THAT(refusal(source.substr(0, size)), StartsWith("my/%s.glsl:"));
    }
}

TEST(Effects, OutliveTheirSourceAndHashTheirCodeAlone) {
    const Effect effect = host::require(
        compile_effect(std::string(40, 'n'), "uniform float a_name_too_long_for_a_small_string;" + std::string(plain)));
    EXPECT_EQ(effect->name, std::string(40, 'n'));
    EXPECT_THAT(names(effect), ElementsAre("a_name_too_long_for_a_small_string"));
    EXPECT_EQ(compile(plain)->hash, compile("// A remark.\n" + std::string(plain))->hash);
    EXPECT_NE(compile(plain)->hash, compile("vec4 transition(vec2 uv) { return getToColor(uv); }")->hash);
}

TEST(Effects, CompileOnSeveralThreadsAtOnce) {
    std::vector<std::future<Effect>> effects(4);
    std::ranges::generate(effects, [] { return std::async(std::launch::async, compile, plain); });
    for (std::future<Effect>& effect : effects) {
        EXPECT_EQ(effect.get()->hash, compile(plain)->hash);
    }
}

TEST(Embedding, GivesWhatCompilingGives) {
    const Effect embedded = test::embedded::tinted();
    const Effect compiled = compile(read_shader("tinted.glsl"));
    EXPECT_EQ(embedded->hash, compiled->hash);
    EXPECT_THAT(embedded->spirv, ElementsAreArray(compiled->spirv));
    EXPECT_THAT(embedded->textures, ElementsAre("mask"));
    EXPECT_EQ(embedded->description, "Has one of everything that embedding has to carry.");
    EXPECT_EQ(embedded->parameters[0].description, "\"caf\xC3\xA9\" \\1");
    EXPECT_THAT(embedded->texture_descriptions, ElementsAre("what shows"));
    EXPECT_THAT(defaults(embedded), ElementsAre(1, 0.1, -2.5e-7, 1234567.875, -3, 2147483647));
    ASSERT_EQ(names(embedded), names(compiled));
    for (std::size_t i = 0; i < compiled->parameters.size(); ++i) {
        EXPECT_EQ(fields(embedded->parameters[i]), fields(compiled->parameters[i]));
    }
}

TEST(Embedding, ListsEffectsByNameAndOwnsNothing) {
    const std::span<const CompiledEffect> all = test::embedded::all();
    ASSERT_EQ(all.size(), 2U);
    EXPECT_EQ(all[0].name, "plain");
    EXPECT_THAT(all[0].parameters, IsEmpty());
    EXPECT_EQ(test::embedded::plain().get(), all.data());
    EXPECT_EQ(test::embedded::tinted().get(), &all[1]);
    EXPECT_EQ(test::embedded::plain().use_count(), 0);
}

} // namespace
