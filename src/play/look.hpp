#pragma once

#include "play/arguments.hpp"

#include <stillframe/preset.hpp>

namespace stillframe::play {

/// All of a preset that drawing needs, validated, in a form that is copied without allocating.
struct Look {
    Status assign(const Preset& preset);

    bool captures() const { return std::holds_alternative<Frozen>(from) || std::holds_alternative<Frozen>(to); }
    bool starts_covered() const { return !std::holds_alternative<Live>(from); }
    bool ends_covered() const { return !std::holds_alternative<Live>(to); }

    Arguments arguments;
    End from;
    End to;
    Size capture_size;
    Fit fit = Fit::cover;
    Color color;
};

/// `argument` names it in the message.
Status validate_color(const Color& color, const char* argument);

} // namespace stillframe::play
