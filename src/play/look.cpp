#include "play/look.hpp"

#include "base/text.hpp"

#include <cmath>

namespace stillframe::play {
namespace {

Status validate_end(const End& end, const char* argument) {
    if (const auto* color = std::get_if<Color>(&end)) {
        return validate_color(*color, argument);
    }
    if (const auto* still = std::get_if<Still>(&end); still != nullptr && !*still) {
        return base::make_error(ErrorCode::invalid_argument, argument, " is an empty Still");
    }
    return {};
}

} // namespace

Status validate_color(const Color& color, const char* argument) {
    if (!std::isfinite(color.r + color.g + color.b + color.a)) {
        return base::make_error(ErrorCode::invalid_argument, argument, " is a colour that is not finite");
    }
    return {};
}

Status Look::assign(const Preset& preset) {
    for (const Status& valid : {validate_end(preset.from, "preset.from"), validate_end(preset.to, "preset.to"),
                                validate_color(preset.color, "preset.color")}) {
        if (!valid) {
            return valid;
        }
    }
    from = preset.from;
    to = preset.to;
    capture_size = preset.capture_size;
    fit = preset.fit;
    color = preset.color;
    return arguments.assign(preset.effect, preset.settings);
}

} // namespace stillframe::play
