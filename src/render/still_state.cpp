#include "render/still_state.hpp"

#include "base/text.hpp"
#include "render/access.hpp"

namespace stillframe {

bool Still::ready() const {
    return state_ && state_->stage == render::StillState::Stage::submitted && state_->lease.owner() != nullptr;
}

Size Still::size() const {
    return state_ ? state_->image.size : Size{};
}

Format Still::format() const {
    return state_ ? state_->image.format : Format::unknown;
}

ColorSpace Still::color_space() const {
    return state_ ? state_->image.color_space : ColorSpace::automatic;
}

Result<render::SharedStill> render::usable_still(const Still& still, const SurfacePool& pool, const Batch* batch,
                                                 const char* argument) {
    using base::make_error;
    const SharedStill& state = Access::state(still);
    if (!state) {
        return make_error(ErrorCode::invalid_argument, argument, " is an empty Still");
    }
    if (state->lease.owner() != &pool) {
        return make_error(ErrorCode::invalid_argument, argument, " is a Still of another Gpu, or of a destroyed one");
    }
    const StillState::Stage stage = state->stage;
    if (stage == StillState::Stage::thrown_away) {
        return make_error(ErrorCode::closed, argument, " is a Still whose Work was thrown away");
    }
    if (stage == StillState::Stage::recorded && batch != nullptr && state->maker != batch) {
        return make_error(ErrorCode::not_submitted, argument, " is a Still whose Work has not been submitted yet");
    }
    return state;
}

} // namespace stillframe
