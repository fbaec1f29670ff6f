#include "effect_arguments.hpp"

#include "arguments.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cerrno>
#include <cmath>
#include <limits>
#include <system_error>

namespace cli {
namespace {

using stillframe::Parameter;
using stillframe::ScalarType;

template <class Named>
std::vector<std::string_view> names_of(std::span<const Named> items) {
    std::vector<std::string_view> names(items.size());
    std::ranges::transform(items, names.begin(), &Named::name);
    return names;
}

std::string type_name(const Parameter& parameter) {
    constexpr std::array scalars{"float", "int", "bool"};
    constexpr std::array vectors{"vec", "ivec", "bvec"};
    const auto type = static_cast<std::size_t>(parameter.type);
    return parameter.components == 1 ? scalars.at(type) : fmt::format("{}{}", vectors.at(type), parameter.components);
}

/// In a form that --param takes.
std::string default_text(const Parameter& parameter) {
    std::vector<std::string> parts;
    for (const double number : std::span(parameter.default_value).first(parameter.components)) {
        parts.push_back(parameter.type == ScalarType::boolean ? fmt::to_string(number != 0)
                                                              : fmt::format("{:.7g}", number));
    }
    return fmt::to_string(fmt::join(parts, ","));
}

/// The digits of #rgb, #rgba, #rrggbb or #rrggbbaa. Empty if they are none of these.
std::vector<double> parse_color(std::string_view digits) {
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

/// Numbers, `true` and `false`, between commas. Empty if there is anything else.
std::vector<double> parse_list(std::string_view text) {
    std::vector<double> numbers;
    for (const std::string_view part : split_list(text)) {
        const auto number = part == "true" ? 1 : part == "false" ? 0 : to_number(part);
        if (!number) {
            return {};
        }
        numbers.push_back(*number);
    }
    return numbers;
}

std::vector<double> parse_numbers(const Parameter& parameter, std::string_view text) {
    if (text.starts_with('#')) {
        std::vector<double> color = parse_color(text.substr(1));
        if (color.size() == 3 && parameter.components == 4) {
            color.push_back(1);
        }
        return color;
    }
    if (const std::size_t open = text.find('('); open != std::string_view::npos && text.ends_with(')')) {
        const std::string_view constructor = trim(text.substr(0, open));
        const std::string type = type_name(parameter);
        // "vec2" serves for "ivec2" as well.
        if (constructor.empty() || constructor == type || (parameter.components > 1 && constructor == &type[1])) {
            return parse_list(text.substr(open + 1, text.size() - open - 2));
        }
    }
    return parse_list(text);
}

bool holds(ScalarType type, double number) {
    switch (type) {
    case ScalarType::real: return std::abs(number) <= std::numeric_limits<float>::max();
    case ScalarType::integer:
        return number == std::trunc(number) && std::abs(number) <= std::numeric_limits<std::int32_t>::max();
    case ScalarType::boolean: return number == 0 || number == 1;
    }
    return false;
}

const Parameter& find_parameter(const stillframe::CompiledEffect& effect, std::string_view name) {
    const auto found = std::ranges::find(effect.parameters, name, &Parameter::name);
    if (found != effect.parameters.end()) {
        return *found;
    }
    const auto names = names_of(effect.parameters);
    if (names.empty()) {
        throw UsageError(fmt::format("{} has no parameter '{}', nor any other", effect.name, name));
    }
    throw UsageError(fmt::format("{} has no parameter '{}'; did you mean '{}'? It has: {}", effect.name, name,
                                 nearest_name(name, names), fmt::join(names, ", ")));
}

} // namespace

stillframe::Effect find_effect(std::string_view name) {
    if (stillframe::Effect effect = stillframe::effects::find(name)) {
        return effect;
    }
    throw UsageError(fmt::format("there is no effect '{}'; did you mean '{}'? `stillframe effects` lists them", name,
                                 nearest_name(name, names_of(stillframe::effects::all()))));
}

stillframe::Setting parse_setting(const stillframe::CompiledEffect& effect, std::string_view assignment) {
    const std::size_t equals = assignment.find('=');
    if (equals == std::string_view::npos) {
        throw UsageError(fmt::format("--param takes NAME=VALUE, not '{}'", assignment));
    }
    const Parameter& parameter = find_parameter(effect, trim(assignment.substr(0, equals)));
    const std::string_view text = trim(assignment.substr(equals + 1));
    const std::vector<double> numbers = parse_numbers(parameter, text);
    if ((numbers.size() != 1 && numbers.size() != parameter.components) ||
        !std::ranges::all_of(numbers, [&](double number) { return holds(parameter.type, number); })) {
        throw UsageError(fmt::format("the parameter '{}' has the type {}, so it takes a value such as {}, not '{}'",
                                     parameter.name, type_name(parameter), default_text(parameter), text));
    }
    stillframe::Value value(numbers[0]);
    std::ranges::copy(numbers, value.numbers.begin());
    value.count = static_cast<std::uint32_t>(numbers.size());
    return {std::string(parameter.name), value};
}

void list_effects(bool names_only) {
    for (const stillframe::CompiledEffect& effect : stillframe::effects::all()) {
        fmt::print("{}\n", effect.name);
        for (const Parameter& parameter : names_only ? std::span<const Parameter>() : effect.parameters) {
            fmt::print("    {:<5} {}={}\n", type_name(parameter), parameter.name, default_text(parameter));
        }
    }
    if (std::fflush(stdout) != 0) {
        throw std::system_error(errno, std::generic_category(), "cannot write to standard output");
    }
}

} // namespace cli
