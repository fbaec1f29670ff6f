#include "glue/legs.hpp"

#include "base/text.hpp"

#include <algorithm>

namespace stillframe::unreal {
namespace {

bool same_name(std::string_view first, std::string_view second) {
    const auto lower = [](char letter) { return letter >= 'A' && letter <= 'Z' ? letter - 'A' + 'a' : letter; };
    return std::ranges::equal(first, second, {}, lower, lower);
}

Error no_such(const Leg& leg, const char* kind, std::string_view name) {
    return base::make_error(ErrorCode::invalid_argument, "the effect '", leg.step.preset.effect->name, "' has no ",
                            kind, " '", name, "'");
}

} // namespace

Preset preset_for(Effect effect, bool captures, Color color) {
    return {.effect = std::move(effect),
            .from = captures ? End(Frozen{}) : End(Live{}),
            .to = captures ? End(Live{}) : End(color),
            .color = color};
}

Effect find_effect(std::string_view name) {
    for (const CompiledEffect& effect : effects::all()) {
        if (same_name(effect.name, name)) {
            return effects::find(effect.name);
        }
    }
    return nullptr;
}

Status set_scalar(Leg& leg, std::string_view name, double value) {
    return set_vector(leg, name, {value, value, value, value});
}

Status set_vector(Leg& leg, std::string_view name, const std::array<double, 4>& value) {
    for (const Parameter& parameter : leg.step.preset.effect->parameters) {
        if (same_name(parameter.name, name)) {
            Value numbers;
            numbers.numbers = value;
            numbers.count = parameter.components;
            leg.step.preset.settings.push_back({std::string(parameter.name), numbers});
            return {};
        }
    }
    return no_such(leg, "parameter", name);
}

Status set_texture(Leg& leg, std::string_view name, std::shared_ptr<Texture> texture) {
    const auto names = leg.step.preset.effect->textures;
    for (std::size_t i = 0; i < names.size(); ++i) {
        if (same_name(names[i], name)) {
            leg.textures[i] = std::move(texture);
            return {};
        }
    }
    return no_such(leg, "texture", name);
}

Easing easing_of(const std::function<double(double)>& curve) {
    constexpr int intervals = 128;
    std::vector<Keyframe> keys{{0, 0}};
    for (int i = 1; i < intervals; ++i) {
        const double time = static_cast<double>(i) / intervals;
        keys.push_back({time, curve(time)});
    }
    keys.push_back({1, 1});
    return Keyframes(std::move(keys));
}

std::uint32_t loops_of(bool looping, std::int32_t loop_count) {
    return !looping ? 1 : loop_count > 0 ? static_cast<std::uint32_t>(loop_count) + 1 : Sequence::forever;
}

} // namespace stillframe::unreal
