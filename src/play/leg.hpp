#pragma once

#include "play/look.hpp"

#include <stillframe/player.hpp>

#include <array>
#include <optional>
#include <span>
#include <vector>

namespace stillframe::play {

/// How one use of a preset differs from it.
struct Variation {
    bool reverse = false;
    bool invert = false;
    std::optional<double> seconds{};
    std::span<const Setting> settings{};
};

/// A Sound that is copied without allocating.
struct SoundCopy {
    SoundCue cue(SoundCue::Action action, std::uint64_t run) const {
        return {action, run, {name.data(), length}, volume, pitch};
    }

    std::array<char, max_sound_name_bytes> name{};
    std::size_t length = 0;
    float volume = 1;
    float pitch = 1;
};

/// One pass of an effect, validated. A run is one leg or several.
struct Leg {
    Status assign(const Preset& preset, const Variation& variation);

    Look look;
    Easing easing;
    double seconds = 0;
    double delay = 0;
    bool blocks_input = true;
    bool runs_while_paused = true;
    SoundCopy sound;
};

Result<std::vector<Leg>> legs_of(const Sequence& sequence);

/// The legs of a run. One or two need no allocation.
class Route {
public:
    std::span<const Leg> legs() const { return many.empty() ? std::span(few.data(), few_count) : std::span(many); }

    std::array<Leg, 2> few;
    std::size_t few_count = 1;
    std::vector<Leg> many;
    std::uint32_t loops = 1;
};

} // namespace stillframe::play
