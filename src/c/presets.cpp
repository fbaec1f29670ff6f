#include "c/handles.hpp"

#include <string>
#include <string_view>

using namespace stillframe;
using namespace stillframe::c;

namespace {

End end_of(const stillframe_end& end, const End& usual, const char* argument) {
    if (end.still != nullptr && end.kind != STILLFRAME_END_DEFAULT && end.kind != STILLFRAME_END_STILL) {
        refuse(ErrorCode::invalid_argument, argument, " has a still, but is of another kind");
    }
    switch (end.still != nullptr ? stillframe_end_kind{STILLFRAME_END_STILL} : end.kind) {
    case STILLFRAME_END_DEFAULT: return usual;
    case STILLFRAME_END_LIVE: return Live{};
    case STILLFRAME_END_FROZEN: return Frozen{};
    case STILLFRAME_END_COLOR: return from_c(end.color);
    case STILLFRAME_END_STILL: return need(end.still, "the end's still").still;
    default: refuse(ErrorCode::invalid_argument, argument, ".kind is ", end.kind, ", which is none of its constants");
    }
}

Ease ease_named(std::string_view wanted) {
    for (std::uint8_t index = 0; index < ease_count; ++index) {
        if (wanted == name(static_cast<Ease>(index))) {
            return static_cast<Ease>(index);
        }
    }
    refuse(ErrorCode::invalid_argument, "there is no ease '", wanted, "'; they have names such as 'in_out_cubic'");
}

Easing easing_of(const stillframe_preset_options& options) {
    const std::array given{options.ease != nullptr, options.cubic_bezier != nullptr, options.keyframe_count != 0};
    if (std::ranges::count(given, true) > 1) {
        refuse(ErrorCode::invalid_argument, "options has more than one of ease, cubic_bezier and keyframes");
    }
    if (const double* points = options.cubic_bezier) {
        return CubicBezier{points[0], points[1], points[2], points[3]};
    }
    if (options.keyframe_count != 0) {
        std::vector<Keyframe> keys;
        for (const stillframe_keyframe& key : need_list(options.keyframes, options.keyframe_count, "keyframes")) {
            keys.push_back({key.time, key.value});
        }
        return Keyframes(std::move(keys));
    }
    return options.ease != nullptr ? ease_named(options.ease) : Ease::linear;
}

template <class Value>
Result<Value> if_valid(Value value) {
    const Status valid = validate(value);
    return valid ? Result<Value>(std::move(value)) : valid.error();
}

} // namespace

Effect c::effect_of(const char* name, const stillframe_effect* effect) {
    if (name == nullptr) {
        return effect != nullptr ? effect->effect : effects::fade();
    }
    if (effect != nullptr) {
        refuse(ErrorCode::invalid_argument, "effect_name and effect are both given");
    }
    Effect found = effects::find(name);
    if (!found) {
        refuse(ErrorCode::invalid_argument, "there is no built-in effect '", name, "'");
    }
    return found;
}

std::optional<double> c::seconds_of(double seconds) {
    if (seconds == 0) {
        return std::nullopt;
    }
    return seconds == static_cast<double>(STILLFRAME_INSTANT) ? 0 : seconds;
}

std::span<Setting> c::assign_settings(std::vector<Setting>& settings, const stillframe_setting* given,
                                      std::size_t count) {
    const auto list = need_list(given, count, "settings");
    settings.resize(std::max(settings.size(), count));
    for (std::size_t i = 0; i < count; ++i) {
        const stillframe_setting& setting = list[i];
        settings[i].name = need_text(setting.name, "a setting's name");
        Value& value = settings[i].value;
        value = setting.texture != nullptr ? Value(setting.texture->still) : Value(setting.numbers[0]);
        if (setting.count > 1) {
            std::ranges::copy(setting.numbers, value.numbers.begin());
            value.count = setting.count;
        }
    }
    return {settings.data(), count};
}

std::vector<Preset> c::presets_of(stillframe_preset* const* presets, std::size_t count) {
    std::vector<Preset> copies;
    for (const stillframe_preset* preset : need_list(presets, count, "presets")) {
        copies.push_back(need(preset, "one of the presets").preset);
    }
    return copies;
}

const char* stillframe_effect_builtin_name(size_t index) {
    // The names are views of string literals, so they end in a null.
    // NOLINTNEXTLINE(bugprone-suspicious-stringview-data-usage)
    return index < effects::all().size() ? effects::all()[index].name.data() : nullptr;
}

void stillframe_effect_destroy(stillframe_effect* effect) {
    delete effect;
}

stillframe_preset* stillframe_preset_create(const stillframe_preset_options* options, stillframe_error* error) {
    return create<stillframe_preset>(error, [&] {
        const auto given = read_options(options, "options");
        Preset preset{.effect = effect_of(given.effect_name, given.effect),
                      .from = end_of(given.from, Live{}, "from"),
                      .to = end_of(given.to, from_c(given.to.color), "to"),
                      .capture_size = from_c(given.capture_size),
                      .fit = to_enum(given.fit, Fit::stretch, "fit"),
                      .color = from_c(given.color),
                      .easing = easing_of(given),
                      .blocks_input = !given.allows_input,
                      .runs_while_paused = !given.stops_while_paused,
                      .sound = {given.sound != nullptr ? given.sound : "", given.volume != 0 ? given.volume : 1,
                                given.pitch != 0 ? given.pitch : 1}};
        preset.seconds = seconds_of(given.seconds).value_or(preset.seconds);
        assign_settings(preset.settings, given.settings, given.setting_count);
        return if_valid(std::move(preset));
    });
}

stillframe_preset* stillframe_preset_builtin(const char* name, stillframe_error* error) {
    return create<stillframe_preset>(error, [&] {
        const std::array<std::pair<std::string_view, Preset>, 5> all{{{"cross_fade", presets::cross_fade()},
                                                                      {"fade_in", presets::fade_in()},
                                                                      {"fade_out", presets::fade_out()},
                                                                      {"iris", presets::iris()},
                                                                      {"shatter", presets::shatter()}}};
        for (const auto& [its_name, preset] : all) {
            if (its_name == need_text(name, "name")) {
                return Result<Preset>(preset);
            }
        }
        const std::string known = base::join(all, ", ", [](const auto& named) { return named.first; });
        refuse(ErrorCode::invalid_argument, "there is no built-in preset '", name, "'; there are ", known.c_str());
    });
}

void stillframe_preset_destroy(stillframe_preset* preset) {
    delete preset;
}

stillframe_sequence* stillframe_sequence_create(const stillframe_sequence_step* steps, size_t count, int32_t loops,
                                                stillframe_error* error) {
    return create<stillframe_sequence>(error, [&] {
        if (loops < STILLFRAME_FOREVER) {
            refuse(ErrorCode::invalid_argument, "loops is ", loops);
        }
        Sequence sequence{.loops = loops == STILLFRAME_FOREVER ? Sequence::forever : std::max<std::uint32_t>(loops, 1)};
        // The caller's structs may be of another size than ours.
        const std::size_t stride = count != 0 ? size_tag(steps, "steps") : 0;
        for (std::size_t i = 0; i < count; ++i) {
            const void* item = reinterpret_cast<const std::byte*>(steps) + i * stride;
            if (size_tag(item, "a step") != stride) {
                refuse(ErrorCode::invalid_argument, "steps[", i, "].struct_size differs from that of the first");
            }
            const auto step = read_struct(static_cast<const stillframe_sequence_step*>(item), "a step");
            sequence.steps.push_back({.preset = need(step.preset, "a step's preset").preset,
                                      .reverse = step.reverse,
                                      .invert = step.invert,
                                      .seconds = seconds_of(step.seconds),
                                      .delay = step.delay});
            assign_settings(sequence.steps.back().settings, step.settings, step.setting_count);
        }
        return if_valid(std::move(sequence));
    });
}

void stillframe_sequence_destroy(stillframe_sequence* sequence) {
    delete sequence;
}
