#include "effect_arguments.hpp"

#include "arguments.hpp"
#include "common/failure.hpp"

#include <stillframe/authoring.hpp>
#include <stillframe/notation.hpp>

#include <algorithm>
#include <format>

namespace cli {

stillframe::Effect find_effect(std::string_view name) {
    if (name.find_first_of("./") != std::string_view::npos) {
        return host::require(stillframe::load_effect(name));
    }
    return require_usage(stillframe::match_effect(name));
}

void set_parameter(stillframe::PresetFile& preset, std::string_view assignment) {
    const std::size_t equals = assignment.find('=');
    if (equals == std::string_view::npos) {
        throw UsageError(std::format("--param takes NAME=VALUE, not '{}'", assignment));
    }
    const stillframe::CompiledEffect& effect = *preset.preset.effect;
    const std::string name(require_usage(stillframe::match_parameter(effect, assignment.substr(0, equals))));
    const std::string_view text = assignment.substr(equals + 1);

    const auto parameter = std::ranges::find(effect.parameters, name, &stillframe::Parameter::name);
    if (parameter != effect.parameters.end()) {
        std::erase_if(preset.preset.settings, [&](const auto& earlier) { return earlier.name == name; });
        preset.preset.settings.push_back({name, require_usage(stillframe::parse_value(*parameter, text))});
    } else if (text.empty()) {
        throw UsageError(std::format("the parameter '{}' is a texture, so it takes the name of a picture file", name));
    } else {
        preset.sources.textures[name] = text;
    }
}

} // namespace cli
