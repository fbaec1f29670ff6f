#include "play/arguments.hpp"

#include "base/text.hpp"

#include <algorithm>
#include <bit>
#include <cmath>
#include <cstring>
#include <functional>
#include <iterator>
#include <vector>

namespace stillframe::play {
namespace {

constexpr std::size_t component_bytes = 4;

std::uint32_t component_bits(ScalarType type, double number) {
    switch (type) {
    case ScalarType::real: return std::bit_cast<std::uint32_t>(static_cast<float>(number));
    case ScalarType::integer: return static_cast<std::uint32_t>(static_cast<std::int32_t>(number));
    default: return number != 0 ? 1 : 0;
    }
}

void write_parameter(Arguments& arguments, const Parameter& parameter, const std::array<double, 4>& numbers) {
    for (std::size_t i = 0; i < parameter.components; ++i) {
        const std::uint32_t bits = component_bits(parameter.type, numbers[i]);
        std::memcpy(&arguments.block[parameter.offset + i * component_bytes], &bits, component_bytes);
    }
}

Status validate_value(const Parameter& parameter, const Value& value) {
    if (value.count != 1 && value.count != parameter.components) {
        return base::make_error(ErrorCode::invalid_argument, "settings: '", parameter.name, "' takes ",
                                parameter.components, " number(s), not ", value.count);
    }
    const bool whole = parameter.type == ScalarType::integer;
    for (std::size_t i = 0; i < parameter.components; ++i) {
        const double number = value.numbers[i];
        const bool fits = whole ? number == std::trunc(number) && number >= INT32_MIN && number <= INT32_MAX
                                : std::isfinite(static_cast<float>(number));
        if (!fits) {
            return base::make_error(ErrorCode::invalid_argument, "settings: '", parameter.name, "' takes finite",
                                    whole ? " whole" : "", " numbers that fit 32 bits");
        }
    }
    return {};
}

Error unknown_parameter(const CompiledEffect& effect, std::string_view name) {
    std::vector<std::string_view> known;
    std::ranges::transform(effect.parameters, std::back_inserter(known), &Parameter::name);
    known.insert(known.end(), effect.textures.begin(), effect.textures.end());
    return base::make_error(ErrorCode::invalid_argument, "settings: effect '", effect.name, "' has no parameter '",
                            name, "'; it has ", known.empty() ? "none" : base::join(known, ", ", std::identity()));
}

Status apply_setting(Arguments& arguments, const Setting& setting) {
    const CompiledEffect& effect = *arguments.effect;
    if (const auto texture = std::ranges::find(effect.textures, setting.name); texture != effect.textures.end()) {
        if (!setting.value.texture) {
            return base::make_error(ErrorCode::invalid_argument, "settings: '", setting.name, "' takes a Still");
        }
        arguments.textures[texture - effect.textures.begin()] = setting.value.texture;
        return {};
    }
    const auto parameter = std::ranges::find(effect.parameters, setting.name, &Parameter::name);
    if (parameter == effect.parameters.end()) {
        return unknown_parameter(effect, setting.name);
    }
    Status valid = validate_value(*parameter, setting.value);
    if (valid) {
        write_parameter(arguments, *parameter, setting.value.numbers);
    }
    return valid;
}

} // namespace

Status Arguments::assign(const Effect& chosen, std::span<const Setting> settings) {
    if (!chosen) {
        return Error::fixed(ErrorCode::invalid_argument, "effect is null");
    }
    effect = chosen;
    for (const Parameter& parameter : effect->parameters) {
        write_parameter(*this, parameter, parameter.default_value);
        used_bytes = std::max(used_bytes, parameter.offset + parameter.components * component_bytes);
    }
    return apply(settings);
}

Status Arguments::apply(std::span<const Setting> settings) {
    for (const Setting& setting : settings) {
        if (Status applied = apply_setting(*this, setting); !applied) {
            return applied;
        }
    }
    return {};
}

} // namespace stillframe::play
