#include <stillframe/notation.hpp>

#include "authoring/values.hpp"
#include "authoring/words.hpp"
#include "base/text.hpp"

#include <cmath>
#include <numeric>
#include <utility>
#include <vector>

namespace stillframe {
namespace {

using authoring::fold;
using authoring::quote;
using authoring::shortest;
using authoring::trim;
using Names = std::span<const std::string_view>;

template <class... Parts>
Error bad_text(const Parts&... parts) {
    return base::make_error(ErrorCode::invalid_argument, parts...);
}

/// Levenshtein's.
std::size_t edit_distance(std::string_view from, std::string_view to) {
    std::vector<std::size_t> row(to.size() + 1);
    std::ranges::iota(row, 0);
    for (const char letter : from) {
        std::size_t diagonal = row[0]++;
        for (std::size_t i = 0; i < to.size(); ++i) {
            const std::size_t replaced = diagonal + (letter == to[i] ? 0 : 1);
            diagonal = std::exchange(row[i + 1], std::min({replaced, row[i] + 1, row[i + 1] + 1}));
        }
    }
    return row.back();
}

/// `meant` is the folded form of `typed` to compare.
Error unknown_name(std::string_view kind, std::string_view typed, std::string_view meant, Names names) {
    constexpr std::size_t longest_compared = 64;
    constexpr std::size_t most_listed = 20;
    const std::string missing = "there is no " + std::string(kind) + " " + quote(typed);
    if (names.empty()) {
        return bad_text(missing, ", nor any other");
    }
    const std::string_view nearest = std::ranges::min(names, {}, [&](std::string_view name) {
        const std::string folded = fold(name);
        const std::size_t distance = edit_distance(meant.substr(0, longest_compared), folded);
        // A name cut short or drawn out is a better clue than a few letters in common.
        const bool abbreviates = meant.size() > 2 && meant.size() + distance == folded.size();
        const bool overlaps = abbreviates || (folded.size() > 3 && meant.starts_with(folded));
        return std::pair(overlaps ? std::min<std::size_t>(distance, 2) : distance, distance);
    });
    const bool listed = names.size() > 1 && names.size() <= most_listed;
    return bad_text(missing, "; did you mean '", nearest, "'?",
                    listed ? " There are: " + base::join(names, ", ", std::identity()) : "");
}

/// Stops just past the length of the longest list that is valid.
std::vector<std::string_view> split(std::string_view text, char separator) {
    std::vector<std::string_view> parts;
    for (std::size_t start = 0; start <= text.size() && parts.size() <= max_keyframes;) {
        const std::size_t end = std::min(text.find(separator, start), text.size());
        parts.push_back(trim(text.substr(start, end - start)));
        start = end + 1;
    }
    return parts;
}

/// Numbers, `true` and `false`, between commas. Empty if there is anything else.
std::vector<double> parse_list(std::string_view text) {
    std::vector<double> numbers;
    for (const std::string_view part : split(text, ',')) {
        const auto number = fold(part) == "true" ? 1 : fold(part) == "false" ? 0 : parse_number(part);
        if (!number) {
            return {};
        }
        numbers.push_back(*number);
    }
    return numbers;
}

struct Call {
    std::string function; ///< Folded.
    std::string_view arguments;
};

std::optional<Call> parse_call(std::string_view text) {
    const std::size_t open = text.find('(');
    if (open == std::string_view::npos || !text.ends_with(')')) {
        return std::nullopt;
    }
    return Call{fold(text.substr(0, open)), text.substr(open + 1, text.size() - open - 2)};
}

/// Three or four channels, or none if it is no colour.
std::vector<double> parse_channels(std::string_view text) {
    if (const std::string word = fold(text); word == "black" || word == "white") {
        return std::vector<double>(3, word == "white" ? 1 : 0);
    }
    const std::string_view digits = text.starts_with('#') ? text.substr(1) : "";
    const std::size_t width = digits.size() > 4 ? 2 : 1;
    if (digits.find_first_not_of("0123456789abcdefABCDEF") != std::string_view::npos ||
        (digits.size() != 3 * width && digits.size() != 4 * width)) {
        return {};
    }
    std::vector<double> channels;
    for (std::size_t at = 0; at < digits.size(); at += width) {
        channels.push_back(std::stoi(std::string(digits.substr(at, width)), nullptr, 16) / (width == 2 ? 255.0 : 15.0));
    }
    return channels;
}

std::vector<double> parse_numbers(const Parameter& parameter, std::string_view text) {
    if (std::vector<double> color = parse_channels(text); !color.empty() && parameter.type == ScalarType::real) {
        color.resize(std::max<std::size_t>(color.size(), parameter.components), 1);
        return color;
    }
    if (const auto call = parse_call(text)) {
        const std::string type = type_name(parameter);
        // "vec2" serves for "ivec2" as well.
        if (call->function.empty() || call->function == type ||
            (parameter.components > 1 && call->function == type.substr(1))) {
            return parse_list(call->arguments);
        }
    }
    return parse_list(text);
}

bool holds(ScalarType type, double number) {
    switch (type) {
    case ScalarType::real: return std::isfinite(static_cast<float>(number));
    case ScalarType::integer: return number == std::trunc(number) && number >= INT32_MIN && number <= INT32_MAX;
    case ScalarType::boolean: return number == 0 || number == 1;
    }
    return false;
}

/// From the last clause of a description: `0 to 1` or `1 or more`.
std::optional<Range> stated_range(std::string_view description) {
    const std::string_view clause = trim(description.substr(description.rfind(", ") + 1), " .");
    const std::size_t gap = std::min(clause.find(' '), clause.size());
    const std::string_view rest = clause.substr(gap);
    const std::optional<double> lowest = parse_number(clause.substr(0, gap));
    const std::optional<double> highest = rest == " or more"         ? Range().highest
                                          : rest.starts_with(" to ") ? parse_number(rest.substr(4))
                                                                     : std::nullopt;
    return lowest && highest ? std::optional(Range{*lowest, *highest}) : std::nullopt;
}

bool covers(Range range, std::span<const double> numbers) {
    return std::ranges::all_of(numbers,
                               [&](double number) { return number >= range.lowest && number <= range.highest; });
}

Result<Easing> parse_keyframes(std::string_view list) {
    std::vector<Keyframe> keys;
    for (const std::string_view key : split(list, ',')) {
        const std::size_t gap = std::min(key.find_first_of(authoring::blanks), key.size());
        const auto time = parse_number(key.substr(0, gap));
        const auto value = parse_number(key.substr(gap));
        if (!time || !value) {
            return bad_text("easing: a keyframe is a time and a value, as in keyframes(0 0, 0.3 0.8, 1 1), not ",
                            quote(key));
        }
        keys.push_back({*time, *value});
    }
    return Keyframes(std::move(keys));
}

/// Brings the folded names of other libraries, such as `easeinoutcubic` and `quadraticout`, to ours.
std::string penner_name(std::string word) {
    // clang-format off
    constexpr std::array<std::pair<std::string_view, std::string_view>, 8> spellings{{
        {"ease", ""}, {".", ""}, {"sinusoidal", "sine"}, {"quadratic", "quad"}, {"quartic", "quart"},
        {"quintic", "quint"}, {"exponential", "expo"}, {"circular", "circ"}}};
    // clang-format on
    for (const auto& [theirs, ours] : spellings) {
        if (const std::size_t at = word.find(theirs); at != std::string::npos) {
            word.replace(at, theirs.size(), ours);
        }
    }
    for (const std::string_view direction : {"inout", "in", "out"}) {
        if (word.ends_with(direction) && !word.starts_with("in") && !word.starts_with("out")) {
            return std::string(direction) + word.substr(0, word.size() - direction.size());
        }
    }
    return word;
}

Result<Easing> parse_easing_name(std::string_view text) {
    // From CSS Easing Functions Level 1.
    constexpr std::array<std::pair<std::string_view, CubicBezier>, 4> keywords{{{"ease", {0.25, 0.1, 0.25, 1}},
                                                                                {"easein", {0.42, 0, 1, 1}},
                                                                                {"easeout", {0, 0, 0.58, 1}},
                                                                                {"easeinout", {0.42, 0, 0.58, 1}}}};
    for (const auto& [keyword, curve] : keywords) {
        if (fold(text) == keyword) {
            return curve;
        }
    }
    const std::string meant = penner_name(fold(text));
    std::vector<std::string_view> names;
    for (std::uint8_t i = 0; i < ease_count; ++i) {
        if (fold(names.emplace_back(name(Ease{i}))) == meant) {
            return Ease{i};
        }
    }
    return unknown_name("easing", text, meant, names);
}

Result<Easing> parse_curve(std::string_view text) {
    const auto call = parse_call(text);
    if (!call) {
        return parse_easing_name(text);
    }
    const Result<std::size_t> function =
        match_name("easing function", call->function, std::array<std::string_view, 2>{"cubic-bezier", "keyframes"});
    if (!function) {
        return function.error();
    }
    if (*function == 1) {
        return parse_keyframes(call->arguments);
    }
    const std::vector<double> numbers = parse_list(call->arguments);
    if (numbers.size() != 4) {
        return bad_text("easing: cubic-bezier takes four numbers, not ", quote(call->arguments));
    }
    return CubicBezier{numbers[0], numbers[1], numbers[2], numbers[3]};
}

} // namespace

std::optional<Value> authoring::to_value(const Parameter& parameter, std::span<const double> numbers) {
    if ((numbers.size() != 1 && numbers.size() != parameter.components) ||
        !std::ranges::all_of(numbers, [&](double number) { return holds(parameter.type, number); })) {
        return std::nullopt;
    }
    Value value = numbers.size() == 1 ? Value(numbers[0]) : Value(0, 0);
    std::ranges::copy(numbers, value.numbers.begin());
    value.count = static_cast<std::uint32_t>(numbers.size());
    return value;
}

Status authoring::check_range(const Parameter& parameter, const Value& value) {
    const Range range = range_of(parameter);
    const std::span numbers = std::span(value.numbers).first(value.count);
    // A default is written with a float's digits, which may round it past the end of its range.
    const auto within_as_float = [&](double number) {
        const auto stored = static_cast<float>(number);
        return stored >= static_cast<float>(range.lowest) && stored <= static_cast<float>(range.highest);
    };
    if (parameter.type == ScalarType::real ? std::ranges::all_of(numbers, within_as_float) : covers(range, numbers)) {
        return {};
    }
    return bad_text("the parameter ", quote(parameter.name), " takes ", shortest(range.lowest),
                    std::isinf(range.highest) ? " or more" : " to " + shortest(range.highest), ", not ",
                    base::join(numbers, ",", shortest<double>),
                    is_color(parameter) ? "; write a colour of 0 to 255 in the form #ff8800" : "");
}

Status authoring::check_color(const Color& color) {
    // Far beyond the brightest that HDR10 shows.
    constexpr double brightest = 10;
    if (covers({0, brightest}, std::array<double, 3>{color.r, color.g, color.b}) && color.a >= 0 && color.a <= 1) {
        return {};
    }
    return bad_text("a colour's channels run from 0 to 1, not to 255; all but alpha may be up to ", shortest(brightest),
                    ", for one brighter than white");
}

std::string authoring::describe_type(const Parameter& parameter) {
    const std::string example = format_default(parameter);
    return "the parameter " + quote(parameter.name) + " has the type " + type_name(parameter) +
           ", so it takes a value such as " + example;
}

const Parameter* authoring::find_parameter(const CompiledEffect& effect, std::string_view name) {
    const auto found = std::ranges::find(effect.parameters, name, &Parameter::name);
    return found != effect.parameters.end() ? &*found : nullptr;
}

Result<std::size_t> match_name(std::string_view kind, std::string_view typed, Names names) {
    if (const auto exact = std::ranges::find(names, typed); exact != names.end()) {
        return static_cast<std::size_t>(exact - names.begin());
    }
    const std::string meant = fold(typed);
    if (std::ranges::count(names, meant, fold) == 1) {
        return static_cast<std::size_t>(std::ranges::find(names, meant, fold) - names.begin());
    }
    return unknown_name(kind, typed, meant, names);
}

Result<Effect> match_effect(std::string_view typed) {
    std::vector<std::string_view> names;
    std::ranges::transform(effects::all(), std::back_inserter(names), &CompiledEffect::name);
    const Result<std::size_t> index = match_name("effect", typed, names);
    return index ? Result<Effect>(effects::find(names[*index])) : index.error();
}

Result<std::string_view> match_parameter(const CompiledEffect& effect, std::string_view typed) {
    std::vector<std::string_view> names;
    std::ranges::transform(effect.parameters, std::back_inserter(names), &Parameter::name);
    std::ranges::copy(effect.textures, std::back_inserter(names));
    const Result<std::size_t> index = match_name(std::string(effect.name) + " parameter", typed, names);
    return index ? Result<std::string_view>(names[*index]) : index.error();
}

Result<Easing> parse_easing(std::string_view text) {
    Result<Easing> easing = parse_curve(trim(text));
    const Status valid = validate(*easing);
    return valid ? easing : valid.error();
}

std::string format_easing(const Easing& easing) {
    if (const auto* curve = std::get_if<CubicBezier>(&easing)) {
        const std::array numbers{curve->x1, curve->y1, curve->x2, curve->y2};
        return "cubic-bezier(" + base::join(numbers, ", ", shortest<double>) + ")";
    }
    if (const auto* curve = std::get_if<Keyframes>(&easing)) {
        const auto spell = [](const Keyframe& key) { return shortest(key.time) + " " + shortest(key.value); };
        return "keyframes(" + base::join(curve->keys(), ", ", spell) + ")";
    }
    return name(std::get<Ease>(easing));
}

Result<Color> parse_color(std::string_view text) {
    std::vector<double> channels = parse_channels(trim(text));
    if (channels.empty()) {
        return bad_text("a colour is #rgb, #rgba, #rrggbb, #rrggbbaa, black or white, not ", quote(text));
    }
    channels.resize(4, 1);
    const auto channel = [&](std::size_t i) { return static_cast<float>(channels[i]); };
    return Color{channel(0), channel(1), channel(2), channel(3)};
}

bool is_color(const Parameter& parameter) {
    // Folding drops spaces, which would join words into new ones.
    std::string words = std::string(parameter.name).append(" ").append(parameter.description);
    std::ranges::replace(words, ' ', '.');
    return parameter.type == ScalarType::real && parameter.components >= 3 &&
           std::ranges::any_of(std::array{"color", "colour", "tint", "rgb", "background"},
                               [folded = fold(words)](const char* word) { return folded.contains(word); });
}

Range range_of(const Parameter& parameter) {
    Range range = stated_range(parameter.description).value_or(is_color(parameter) ? Range{0, 1} : Range{});
    if (parameter.type != ScalarType::real) {
        range = {std::ceil(range.lowest), std::floor(range.highest)};
    }
    return covers(range, std::span(parameter.default_value).first(parameter.components)) ? range : Range{};
}

Result<Value> parse_value(const Parameter& parameter, std::string_view text) {
    if (auto value = authoring::to_value(parameter, parse_numbers(parameter, trim(text)))) {
        const Status within = authoring::check_range(parameter, *value);
        return within ? Result<Value>(*std::move(value)) : within.error();
    }
    return bad_text(authoring::describe_type(parameter), ", not ", quote(trim(text)));
}

std::string format_default(const Parameter& parameter) {
    return base::join(std::span(parameter.default_value).first(parameter.components), ",", [&](double number) {
        switch (parameter.type) {
        case ScalarType::boolean: return std::string(number != 0 ? "true" : "false");
        case ScalarType::integer: return shortest(static_cast<std::int32_t>(number));
        default: return shortest(static_cast<float>(number));
        }
    });
}

std::string type_name(const Parameter& parameter) {
    constexpr std::array scalars{"float", "int", "bool"};
    constexpr std::array vectors{"vec", "ivec", "bvec"};
    const auto type = static_cast<std::size_t>(parameter.type);
    return parameter.components == 1 ? scalars.at(type) : vectors.at(type) + shortest(parameter.components);
}

std::optional<double> parse_number(std::string_view text) {
    text = trim(text);
    if (text.starts_with('+') && !text.starts_with("+-")) {
        text.remove_prefix(1);
    }
    double number = 0;
    const char* const end = std::to_address(text.end());
    const auto [stop, problem] = std::from_chars(std::to_address(text.begin()), end, number);
    return problem == std::errc() && stop == end && std::isfinite(number) ? std::optional(number) : std::nullopt;
}

} // namespace stillframe
