#pragma once

#include "play/arguments.hpp"

#include <stillframe/preset.hpp>

namespace stillframe::play {

inline bool is_live(const End& end) {
    return std::holds_alternative<Live>(end);
}

/// All of a preset that drawing needs, validated, in a form that is copied without allocating.
struct Look {
    Status assign(const Preset& preset);

    bool captures() const { return std::holds_alternative<Frozen>(from) || std::holds_alternative<Frozen>(to); }

    Arguments arguments;
    End from;
    End to;
    /// The still, at either end, that came from the picture on screen and not from the preset.
    Still inherited;
    Size capture_size;
    Fit fit = Fit::cover;
    Color color;
    bool reverse = false; ///< Its run starts at progress 1.
};

/// `argument` names it in the message.
Status validate_color(const Color& color, const char* argument);

} // namespace stillframe::play
