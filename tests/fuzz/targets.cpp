#include "fuzz/targets.hpp"

#include "authoring/comments.hpp"
#include "authoring/defaults.hpp"
#include "authoring/dialect.hpp"
#include "authoring/limits.hpp"
#include "authoring/preprocessor.hpp"

#include <stillframe/authoring.hpp>
#include <stillframe/notation.hpp>
#include <stillframe/player.hpp>
#include <stillframe/preset_file.hpp>
#include <stillframe/recorder.hpp>

#include <algorithm>
#include <array>
#include <cmath>
#include <fstream>
#include <sstream>
#include <stdexcept>

namespace fuzz {
namespace {

namespace fs = std::filesystem;
namespace sf = stillframe;

void hold(bool promise, std::string_view what, std::string_view detail = {}) {
    if (!promise) {
        throw std::logic_error(std::string(what).append(": ").append(detail));
    }
}

/// A refusal must say something, and start with `file` if there is one.
bool accepted(const sf::Status& status, std::string_view file = {}) {
    const std::string_view message = status.error().message();
    hold(status.ok() || (message.size() > file.size() && message.starts_with(file)), "a poor message", message);
    return status.ok();
}

template <class T>
T again(sf::Result<T> result, std::string_view written) {
    hold(result.ok(), result.error().message(), written);
    return *std::move(result);
}

std::vector<std::string> texts_in(const char* folder, std::string_view extension, std::vector<std::string> texts) {
    for (const fs::directory_entry& entry : fs::directory_iterator(fs::path(PROJECT_FOLDER) / folder)) {
        if (entry.path().extension() == extension) {
            texts.push_back((std::ostringstream() << std::ifstream(entry.path()).rdbuf()).str());
        }
    }
    return texts;
}

// Effects

constexpr const char* every_construct = R"(/* All kinds of parameter.
   Author: nobody */
#define TWICE(x) ((x) * 2.)
#if defined(GL_ES) && (1 << 2) % 3 == 1 || !0x10
precision highp float;
#elif __VERSION__ >= 300
#undef TWICE
#else
#endif
struct Light { bool on; vec2 at; };
// Above it
uniform Light light; // = Light(true, vec2(.5, -1e-2))
uniform mat2 turn /* = mat2(1) */, back; // = mat2(0, 1, -1, 0); beside it
uniform int steps[2]; // = int[2](1, -31)
uniform vec3 tint; // = vec3(1.0, 0.5f, 0); 0 to 2
uniform lowp sampler2D mask; // Its words
vec4 transition(vec2 uv) {
    float sample = light.on ? texture2D(mask, turn * back * uv).r : float(steps[1]);
    for (int i = 0; i < 2; ++i) { uv += light.at; }
    return mix(getFromColor(uv), getToColor(uv), sample * progress) * vec4(tint, ratio);
})";

std::vector<std::string> effect_seeds() {
    return texts_in("effects", ".glsl", texts_in("presets", ".glsl", {every_construct}));
}

bool run_effect(std::string_view text) {
    const sf::Result<sf::Effect> effect = sf::compile_effect("fuzzed", text);
    if (!accepted(effect, "fuzzed:")) {
        return false;
    }
    sf::Preset preset{.effect = *effect};
    for (const sf::Parameter& parameter : (*effect)->parameters) {
        hold(parameter.components - 1 < 4 && parameter.offset + 4 * parameter.components <= sf::max_parameter_bytes,
             "outside the block", parameter.name);
        const std::string written = sf::format_default(parameter);
        const sf::Value value = again(sf::parse_value(parameter, written), written);
        const auto as_float = [](double number) { return static_cast<float>(number); };
        hold(std::ranges::equal(std::span(value.numbers).first(parameter.components),
                                std::span(parameter.default_value).first(parameter.components), {}, as_float, as_float),
             "another default comes back", written);
        preset.settings.push_back({std::string(parameter.name), value});
    }
    const sf::Status plays = sf::validate(preset);
    hold(plays.ok(), "it cannot be played", plays.error().message());
    return true;
}

/// All of `compile_effect` that comes before glslang, which takes nearly all of its time, and the defaults.
bool run_dialect(std::string_view text) {
    namespace authoring = sf::authoring;
    const std::vector<authoring::Token> written = authoring::tokenize(text);
    hold(!authoring::describe_effect(written).contains('\n'), "a description of several lines");
    const auto tokens = authoring::preprocess(written, "fuzzed");
    if (!accepted(tokens, "fuzzed:") || !accepted(authoring::check_limits(*tokens, "fuzzed"), "fuzzed:")) {
        return false;
    }
    const auto uniforms = authoring::find_uniforms(*tokens, "fuzzed");
    if (!accepted(uniforms, "fuzzed:")) {
        return false;
    }
    authoring::restore_names(authoring::translate(*tokens, *uniforms).body);
    for (const authoring::Uniform& uniform : uniforms->values) {
        // Only glslang knows the parts of a uniform, so each default meets several shapes.
        for (std::uint32_t shape = 0; uniform.default_text && shape < 24; ++shape) {
            std::vector<sf::Parameter> parts(1 + shape / 12,
                                             {.type = sf::ScalarType(shape % 3), .components = 1 + shape % 4});
            if (authoring::read_default(*uniform.default_text, uniform.type_name, uniforms->structs, parts)) {
                hold(std::ranges::all_of(parts.back().default_value, [](double x) { return std::isfinite(x); }),
                     "a default that is no number", *uniform.default_text);
            }
        }
    }
    return true;
}

// Presets and sequences

constexpr const char* every_key = R"toml(version = 1
effect = "texture_mask"
duration = 1e-1
easing = [[0, 0], [0.3, 0.8], [1, 1]]
from = "art/logo.png"
to = [1, 0.5, 0, 0.5]
colour = "#f80"
capture_size = [640, 0]
fit = "contain"
blocks_input = false
runs_while_paused = false
sound = { name = "a\"b\tc", volume = 0.8, pitch = 1 }
parameters.mask = 'art\mask.png'
)toml";

constexpr const char* every_key_of_a_step = R"toml(loops = "forever"
[[steps]]
preset = "iris_out.toml"
duration = 0.4
parameters = { origin = [0.2, 0.5] }
delay = 0.3
[[steps]]
preset = { effect = "shatter", easing = "cubic-bezier(0.2, 0, 0, 1)", from = "frozen", to = "color", sound = """x""" }
direction = "reverse"
invert = true
)toml";

std::vector<std::string> preset_seeds() {
    return texts_in("presets", ".toml", {every_key, every_key_of_a_step});
}

/// A preset may name any file, and the fuzzer has no business outside the folder of samples.
bool may_leave_the_folder(std::string_view text) {
    for (std::size_t at = text.find_first_of("/\\"); at != std::string_view::npos;
         at = text.find_first_of("/\\", at + 1)) {
        const bool follows_a_name = at > 0 && std::isalnum(static_cast<unsigned char>(text[at - 1])) != 0;
        const bool spells_any_character = text[at] == '\\' && text.find_first_of("uUx \t\r\n", at) == at + 1;
        if (!follows_a_name || spells_any_character) {
            return true;
        }
    }
    return text.contains("..");
}

bool same(const sf::Preset& a, const sf::Preset& b) {
    const auto same_setting = [&](const sf::Setting& setting) {
        return std::ranges::any_of(b.settings, [&](const sf::Setting& other) {
            return setting.name == other.name && setting.value.numbers == other.value.numbers;
        });
    };
    return a.effect->hash == b.effect->hash && a.from.index() == b.from.index() && a.to.index() == b.to.index() &&
           a.seconds == b.seconds && sf::format_easing(a.easing) == sf::format_easing(b.easing) &&
           a.capture_size == b.capture_size && a.fit == b.fit && a.blocks_input == b.blocks_input &&
           a.runs_while_paused == b.runs_while_paused && a.sound.name == b.sound.name &&
           a.sound.volume == b.sound.volume && a.sound.pitch == b.sound.pitch &&
           a.settings.size() == b.settings.size() && std::ranges::all_of(a.settings, same_setting);
}

bool same(const sf::PresetFile& a, const sf::PresetFile& b) {
    return a.sources == b.sources && same(a.preset, b.preset);
}

bool same(const sf::SequenceFile& a, const sf::SequenceFile& b) {
    return a.sources == b.sources && a.sequence.loops == b.sequence.loops &&
           std::ranges::equal(a.sequence.steps, b.sequence.steps, [](const auto& x, const auto& y) {
               return same(x.preset, y.preset) && x.reverse == y.reverse && x.invert == y.invert &&
                      x.seconds == y.seconds && x.delay == y.delay && x.settings.size() == y.settings.size();
           });
}

template <class File>
bool survives_saving(const sf::Result<File>& loaded, const fs::path& file,
                     sf::Result<File> (*parse)(std::string_view, const fs::path&)) {
    if (!accepted(loaded, file.parent_path().native())) {
        return false;
    }
    const std::string written = again(sf::to_toml(*loaded, file), "when saving");
    const File reloaded = again(parse(written, file), written);
    hold(same(*loaded, reloaded), "it loads as something else", written);
    hold(again(sf::to_toml(reloaded, file), written) == written, "saving it again changes it", written);
    return true;
}

bool run_preset(std::string_view text) {
    if (may_leave_the_folder(text)) {
        return false;
    }
    const fs::path file = PROJECT_FOLDER "/presets/fuzzed.toml";
    if (survives_saving(sf::parse_preset(text, file), file, sf::parse_preset)) {
        return true;
    }
    const sf::Result<sf::SequenceFile> sequence = sf::parse_sequence(text, file);
    if (!survives_saving(sequence, file, sf::parse_sequence)) {
        return false;
    }
    sf::Player player({.max_step = 1, .cover_timeout = 0.1});
    again(player.play_sequence(sequence->sequence), "when playing");
    for (int tick = 0; tick < 16; ++tick) {
        const float progress = player.tick(0.3).progress();
        hold(progress >= 0 && progress <= 1, "progress leaves its range");
    }
    return true;
}

// Easings, colours, values and names

std::vector<std::string> notation_seeds() {
    return {"in_out_cubic",
            "ease-in-out",
            "easeOutBounce",
            "Quadratic.InOut",
            "cubic-bezier(0.2, -1, 0, 1e1)",
            "keyframes(0 0, 0.3 0.8, .5 -2, 1 1)",
            "#ff8800",
            "#f808",
            "white",
            "+0.5",
            "true, false",
            "vec2(0.3, 0.6)",
            "ivec3(1, 2, 3)",
            "Page Turn"};
}

bool run_easing(std::string_view text) {
    const sf::Result<sf::Easing> easing = sf::parse_easing(text);
    if (!accepted(easing)) {
        return false;
    }
    const std::string written = sf::format_easing(*easing);
    const sf::Easing reread = again(sf::parse_easing(written), written);
    hold(sf::format_easing(reread) == written, "another easing comes back", written);
    hold(sf::ease(*easing, 0) == 0 && sf::ease(*easing, 1) == 1, "an end is missed", written);
    for (const double time : {1e-300, 1e-9, 0.1, 0.3, 0.5, 0.9, 1 - 1e-9}) {
        const double value = sf::ease(*easing, time);
        hold(std::isfinite(value) && value == sf::ease(reread, time), "a value that is no number, or another", written);
    }
    return true;
}

bool run_value(std::string_view text, sf::Parameter parameter) {
    const sf::Result<sf::Value> value = sf::parse_value(parameter, text);
    if (!accepted(value)) {
        return false;
    }
    parameter.default_value = value->numbers;
    const std::string written = sf::format_default(parameter);
    parameter.default_value = again(sf::parse_value(parameter, written), written).numbers;
    hold(sf::format_default(parameter) == written, "another value comes back", written);
    return true;
}

bool run_notation(std::string_view text) {
    bool any = run_easing(text);
    for (std::uint32_t shape = 0; shape < 12; ++shape) {
        any |= run_value(text, {.name = "p", .type = sf::ScalarType(shape % 3), .components = 1 + shape % 4});
    }
    const sf::Range range = sf::range_of({.name = "p", .description = text});
    hold(range.lowest <= 0 && range.highest >= 0, "a range without its default");
    if (const sf::Result<sf::Color> color = sf::parse_color(text); accepted(color)) {
        const auto [lowest, highest] = std::minmax({color->r, color->g, color->b, color->a});
        hold(lowest >= 0 && highest <= 1, "a colour out of range");
        any = true;
    }
    return accepted(sf::match_effect(text)) || any;
}

// Output patterns

std::vector<std::string> pattern_seeds() {
    return {"%d.png", "f_%03d.jpg", "100%/a%%b_%020d.EXR"};
}

/// What recorder.hpp says of a pattern, worked out another way.
std::optional<std::string> numbered(std::string_view pattern, std::uint64_t index) {
    const std::size_t name = pattern.rfind('/') + 1;
    std::string path(pattern.substr(0, name));
    int numbers = 0;
    for (std::size_t at = name; at < pattern.size(); ++at) {
        const bool marked = pattern[at] == '%';
        at += marked ? 1 : 0;
        if (!marked || pattern.substr(at).starts_with('%')) {
            path += pattern[at];
            continue;
        }
        const std::size_t end = pattern.find_first_not_of("0123456789", at);
        const std::string digits(pattern.substr(at, end - at));
        const double width = std::strtod(digits.c_str(), nullptr);
        if (end == std::string_view::npos || pattern[end] != 'd' || width > 20 || (end > at && digits[0] != '0')) {
            return std::nullopt;
        }
        std::ostringstream number;
        number.fill('0');
        number.width(static_cast<int>(width));
        number << index;
        path += number.str();
        at = end;
        ++numbers;
    }
    return numbers == 1 ? std::optional(path) : std::nullopt;
}

bool run_pattern(std::string_view text) {
    bool is_pattern = false;
    for (const std::uint64_t index : {std::uint64_t{0}, std::uint64_t{1234}, UINT64_MAX}) {
        const sf::Result<std::string> path = sf::sequence_path(text, index);
        is_pattern = path.ok();
        hold((is_pattern ? std::optional(*path) : std::nullopt) == numbered(text, index), "another name", *path);
    }
    hold(!sf::file_type(text).ok() || !sf::is_video_path(text), "both a picture and a video");
    return is_pattern;
}

} // namespace

std::span<const Target> targets() {
    static constexpr auto all = std::to_array<Target>({{"effect", run_effect, effect_seeds},
                                                       {"dialect", run_dialect, effect_seeds},
                                                       {"preset", run_preset, preset_seeds},
                                                       {"notation", run_notation, notation_seeds},
                                                       {"pattern", run_pattern, pattern_seeds}});
    return all;
}

} // namespace fuzz
