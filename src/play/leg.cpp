#include "play/leg.hpp"

#include "base/text.hpp"

#include <algorithm>
#include <cmath>

namespace stillframe {
namespace play {
namespace {

Status validate_time(double seconds, const char* argument) {
    if (!std::isfinite(seconds) || seconds < 0) {
        return base::make_error(ErrorCode::invalid_argument, argument, " is negative or not finite");
    }
    return {};
}

Status validate_sound(const Sound& sound) {
    if (sound.name.size() > max_sound_name_bytes) {
        return base::make_error(ErrorCode::too_large, "preset.sound.name is longer than ", max_sound_name_bytes,
                                " bytes");
    }
    if (!std::isfinite(sound.volume + sound.pitch) || sound.volume < 0 || sound.pitch <= 0) {
        return Error::fixed(ErrorCode::invalid_argument,
                            "preset.sound needs a volume of 0 or more and a positive pitch");
    }
    return {};
}

} // namespace

Status Leg::assign(const Preset& preset, const Variation& variation) {
    seconds = variation.seconds.value_or(preset.seconds);
    Status status = validate_time(seconds, variation.seconds ? "seconds" : "preset.seconds");
    status = status ? validate(preset.easing) : status;
    status = status ? validate_sound(preset.sound) : status;
    status = status ? look.assign(preset) : status;
    status = status ? look.arguments.apply(variation.settings) : status;
    if (!status) {
        return status;
    }
    if (variation.invert) {
        std::swap(look.from, look.to);
    }
    look.reverse = variation.reverse;
    easing = preset.easing;
    blocks_input = preset.blocks_input;
    runs_while_paused = preset.runs_while_paused;
    sound = {.length = preset.sound.name.size(), .volume = preset.sound.volume, .pitch = preset.sound.pitch};
    std::ranges::copy(preset.sound.name, sound.name.begin());
    return {};
}

Result<std::vector<Leg>> legs_of(const Sequence& sequence) {
    if (sequence.steps.empty() || sequence.loops == 0) {
        return Error::fixed(ErrorCode::empty, "the sequence has no steps, or its loops are 0");
    }
    if (sequence.steps.size() > max_sequence_steps) {
        return base::make_error(ErrorCode::too_large, "the sequence has ", sequence.steps.size(), " steps, more than ",
                                max_sequence_steps);
    }
    std::vector<Leg> legs(sequence.steps.size());
    double seconds = 0;
    for (std::size_t i = 0; i < legs.size(); ++i) {
        const SequenceStep& step = sequence.steps[i];
        Status status = legs[i].assign(step.preset, {step.reverse, step.invert, step.seconds, step.settings});
        status = status ? validate_time(step.delay, "delay") : status;
        if (!status) {
            return base::make_error(status.error().code(), "steps[", i, "]: ", status.error().message());
        }
        legs[i].delay = step.delay;
        seconds += legs[i].seconds + step.delay;
    }
    if (sequence.loops == Sequence::forever && seconds == 0) {
        return Error::fixed(ErrorCode::invalid_argument, "the sequence loops for ever, but its steps take no time");
    }
    return legs;
}

} // namespace play

Status validate(const Preset& preset) {
    return play::Leg().assign(preset, {});
}

Status validate(const Sequence& sequence) {
    return play::legs_of(sequence);
}

} // namespace stillframe
