// Replays the fuzzer's seeds and findings, and holds the parsers to a budget on input that is past their limits.
#include "fuzz/targets.hpp"

#include <stillframe/authoring.hpp>
#include <stillframe/notation.hpp>
#include <stillframe/preset_file.hpp>
#include <stillframe/recorder.hpp>

#include <gtest/gtest.h>

#include <sys/resource.h>

#include <algorithm>
#include <functional>
#include <iostream>

namespace {

namespace sf = stillframe;

TEST(Seeds, AreAcceptedAndKeepEveryPromise) {
    for (const fuzz::Target& target : fuzz::targets()) {
        const std::vector<std::string> seeds = target.seeds();
        EXPECT_GE(seeds.size(), 3) << target.name;
        for (const std::string& seed : seeds) {
            EXPECT_TRUE(target.run(seed)) << target.name << ":\n" << seed;
        }
    }
}

TEST(Findings, KeepEveryPromise) {
    const auto effect = std::ranges::find(fuzz::targets(), "effect", &fuzz::Target::name);
    for (const std::string uniform : {"uniform int a; // = -2147483648", "uniform float a; // = 3.40282346e38",
                                      "uniform float a; // = 0.123456789; 0 to 0.123456789"}) {
        EXPECT_TRUE(effect->run(uniform + "\nvec4 transition(vec2 uv) { return vec4(1); }")) << uniform;
    }
}

/// `count` copies of `text`, with each `@` replaced by the copy's number and each `~` by the next.
std::string copies(std::size_t count, std::string_view text) {
    std::string all;
    for (std::size_t i = 0; i < count; ++i) {
        for (const char c : text) {
            all += c == '@' ? std::to_string(i) : c == '~' ? std::to_string(i + 1) : std::string(1, c);
        }
    }
    return all;
}

/// Parses in a process of its own, which is killed after a second of CPU time and gets 256 MiB of memory.
void expect_quick_refusal(const std::function<sf::Status(std::string_view)>& parse, const std::string& text,
                          const char* words) {
    const auto within_budget = [&] {
        const rlimit seconds{1, 1};
        const rlimit bytes{256 << 20, 256 << 20};
        const bool limited = setrlimit(RLIMIT_CPU, &seconds) == 0 && setrlimit(RLIMIT_DATA, &bytes) == 0;
        const sf::Status status = parse(text);
        std::cerr << status.error().message();
        _exit(limited && !status ? 0 : 1);
    };
    EXPECT_EXIT(within_budget(), testing::ExitedWithCode(0), words) << text.substr(0, 100);
}

TEST(PastALimit, AnEffectIsRefusedWithinASecondAndAMemoryCap) {
    const std::string end = "\nvec4 transition(vec2 uv) { return vec4(1); }";
    const std::vector<std::pair<std::string, const char*>> cases{
        {std::string(32 << 20, ';'), "the limit is"},
        {"float a = " + copies(100000, "(") + "1." + copies(100000, ")") + ";", "at most"},
        {"float a = " + copies(100000, "- ") + "1.;", "at most"},
        {"void f() " + copies(100000, "{") + copies(100000, "}"), "at most"},
        {"void f() {" + copies(20000, "if (true) {") + copies(20000, "}") + "}", "at most"},
        {"void f() {" + copies(15000, "if (true); else ") + ";}", "at most"},
        {"void f() {" + copies(30000, "for(;;)") + ";}", "at most"},
        {"void f() {" + copies(12000, "do ") + ";" + copies(12000, "while (false);") + "}", "at most"},
        {"float a" + copies(50000, "[1]") + ";", "at most"},
        {copies(12000, "void f@() {}"), "at most"},
        {"void f0() {}" + copies(900, "void f~() { f@(); f@(); }") +
             "vec4 transition(vec2 u) { f900(); return vec4(1); }",
         "at most"},
        {"struct S0 { int a; };" + copies(5000, "struct S~ { S@ a, b; };"), "262144 elements"},
        {"struct S0 { int a; };" + copies(8000, "struct S~ { S@ a; };") + "uniform S8000 s;", "at most"},
        {copies(15000, "struct { ") + "int a;" + copies(15000, "} a;"), "at most"},
        {"const float a[] = {" + copies(20000, "@., ") + "0.};", "4096 different"},
        {"void f(int x) {" + copies(20000, "x += @;") + "}", "4096 different"},
        {"const float a[] = {" + copies(4000, "@., ") + copies(60000, ".5,") + "0.};", "16384 numbers"},
        {"vec4 a[1 << 30];", "262144 elements"},
        {"uniform vec4 a[1 << 28];", "262144 elements"},
        {"struct S { vec4 a[1 << 14]; }; struct T { S a[1 << 14]; }; T a, b;", "262144 elements"},
        {"vec4 transition(vec2 u) { vec4 a[1 << 28], b[1 << 28]; a = b; return a[1]; }", "262144 elements"},
        {"uniform mat4 a[65536];", "262144 elements"},
        {"uniform mat4 a[16384];", "1024 bytes"},
        {copies(11000, "uniform float p@;"), "1024 bytes"},
        {copies(9000, "uniform sampler2D t@;"), "at most"},
        {"#define M0 x\n" + copies(8000, "#define M~ M@ M@\n") + "M8000", "at most"},
        {"#define F(x) x\n" + copies(80000, "F(") + copies(80000, ")"), "at most"},
        {"#if " + copies(200000, "(") + "\n#endif", "condition"},
        {"uniform vec2 p; // = " + copies(50000, "vec2("), "default"},
    };
    for (const auto& [source, words] : cases) {
        expect_quick_refusal([](std::string_view text) -> sf::Status { return sf::compile_effect("big", text); },
                             source + (!source.contains("transition") ? end : ""), words);
    }
}

TEST(PastALimit, APresetIsRefusedWithinASecondAndAMemoryCap) {
    const std::vector<std::pair<std::string, const char*>> cases{
        {std::string(32 << 20, '#'), "the limit is"},
        {"a = " + copies(1000000, "["), "nesting"},
        {"a = " + copies(300000, "{a="), "nesting"},
        {copies(500000, "a.") + "a = 1", "nesting"},
        {copies(70000, "k@ = 1\n"), "keys and tables"},
        {copies(70000, "[t@]\n"), "keys and tables"},
        {copies(30000, "[[steps]]\n"), "at most"},
        {"steps = [" + copies(340000, "{},") + "]", "at most|keys and tables"},
        {"easing = [" + copies(60000, "[0,0],") + "]", "1024"},
        {"easing = 'keyframes(" + copies(250000, "0 0,") + "1 1)'", "1024"},
        {"sound = '" + std::string(1000000, 'a') + "'", "255"},
    };
    for (const auto& [file, words] : cases) {
        expect_quick_refusal([](std::string_view text) -> sf::Status { return sf::parse_sequence(text); }, file, words);
    }
}

TEST(PastALimit, AnEasingOrAPatternIsRefusedWithinASecondAndAMemoryCap) {
    expect_quick_refusal([](std::string_view text) -> sf::Status { return sf::parse_easing(text); },
                         "keyframes(" + copies(8000000, "0 0,") + "1 1)", "1024");
    expect_quick_refusal([](std::string_view text) -> sf::Status { return sf::sequence_path(text, 0); },
                         "%04000000000d.png", "up to 20");
}

} // namespace
