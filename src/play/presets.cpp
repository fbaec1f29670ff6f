#include <stillframe/preset.hpp>

#include <algorithm>

namespace stillframe {

Effect effects::find(std::string_view name) {
    const auto built_in = all();
    const auto found = std::ranges::find(built_in, name, &CompiledEffect::name);
    return found != built_in.end() ? Effect(Effect(), &*found) : nullptr;
}

namespace presets {

Preset shatter(double seconds) {
    return {.effect = effects::shatter(), .from = Frozen{}, .to = Live{}, .seconds = seconds};
}

Preset cross_fade(double seconds) {
    return {.from = Frozen{}, .to = Live{}, .seconds = seconds};
}

Preset iris(double seconds) {
    return {.effect = effects::iris(), .from = Frozen{}, .to = Live{}, .seconds = seconds};
}

Preset fade_out(double seconds, Color color) {
    return {.from = Live{}, .to = color, .seconds = seconds, .color = color};
}

Preset fade_in(double seconds, Color color) {
    return {.from = color, .to = Live{}, .seconds = seconds, .color = color};
}

} // namespace presets
} // namespace stillframe
