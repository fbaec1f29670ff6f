#include "play/timeline.hpp"

#include "base/text.hpp"

#include <algorithm>
#include <chrono>
#include <cmath>
#include <utility>

namespace stillframe::play {
namespace {

/// More runs than a lagging render thread or one frame's calls keep alive at once.
constexpr std::size_t reserved_runs = 16;

void default_unless_positive(double& value, double fallback) {
    value = value > 0 ? value : fallback;
}

Status validate_options(const Route& route, const PlayOptions& options) {
    const auto covers = [](const Leg& leg) { return !is_live(leg.look.from) || !is_live(leg.look.to); };
    if ((options.on_covered || options.hold) && std::ranges::none_of(route.legs(), covers)) {
        return Error::fixed(ErrorCode::invalid_argument,
                            "on_covered or hold could never happen, since both ends of the preset are the live scene");
    }
    if (options.thresholds.size() > max_thresholds) {
        return base::make_error(ErrorCode::too_large, "there are more than ", max_thresholds, " thresholds");
    }
    if (!std::ranges::all_of(options.thresholds, [](float value) { return value >= 0 && value <= 1; })) {
        return Error::fixed(ErrorCode::invalid_argument, "thresholds must be between 0 and 1");
    }
    return validate_speed(options.speed);
}

} // namespace

Status validate_speed(double speed) {
    const bool usable = speed > 0 && std::isfinite(speed);
    return usable ? Status() : Error::fixed(ErrorCode::invalid_argument, "speed must be positive and finite");
}

Timeline::Timeline(PlayerOptions options)
    : stage_{std::move(options)},
      random_(stage_.options.seed != 0
                  ? stage_.options.seed
                  : static_cast<std::uint32_t>(std::chrono::steady_clock::now().time_since_epoch().count())) {
    default_unless_positive(stage_.options.max_step, PlayerOptions{}.max_step);
    default_unless_positive(stage_.options.cover_timeout, PlayerOptions{}.cover_timeout);
    stage_.links.reserve(reserved_runs);
    playbacks_.reserve(reserved_runs);
    endings_.reserve(reserved_runs);
    due_.reserve(reserved_runs);
}

Result<Run> Timeline::play(Route route, PlayOptions options) {
    if (closed_) {
        return Error::fixed(ErrorCode::closed, "the Player is being destroyed");
    }
    if (const Status valid = validate_options(route, options); !valid) {
        return valid.error();
    }
    end(Outcome::replaced);
    Shown before = on_screen_;
    // A run that ended before its capture never changed the picture.
    if (const Capture capture = before.link ? before.link->capture() : Capture{};
        capture.state == CaptureState::cancelled) {
        before = capture.underlay;
    }
    if (before.link && before.link->view() != options.view) {
        before = {};
    }
    Run handle;
    handle.ending_ = endings_.make();
    run_ = playbacks_.make(stage_, std::move(route), std::move(options), handle.ending_, ++runs_);
    run_->begin(before, !on_screen_is_final_);
    return handle;
}

std::size_t Timeline::pick(std::size_t count) {
    const bool skips = count > 1 && last_pick_ < count;
    const std::size_t index = random_() / 256 % (skips ? count - 1 : count);
    return last_pick_ = skips && index >= last_pick_ ? index + 1 : index;
}

void Timeline::stop() {
    if (run_) {
        end(Outcome::cancelled);
        // A run that never showed anything has nothing to take away.
        on_screen_ = on_screen_is_final_ ? on_screen_ : Shown{};
    }
}

void Timeline::force_clear() {
    stop();
    on_screen_ = {};
    ++*stage_.clears;
}

void Timeline::close() {
    closed_ = true;
    stop();
    on_screen_ = {};
    fire_due();
}

Step Timeline::tick(double real_seconds) {
    if (!std::exchange(ticking_, true)) {
        const bool usable = real_seconds > 0; // Not for NaN either.
        // The run that was replaced has its say before the new one starts.
        fire_due();
        advance(usable ? std::min(real_seconds, stage_.options.max_step) : 0);
        fire_due();
        ticking_ = false;
    }
    Step step;
    if (run_) {
        on_screen_ = run_->hand_out();
        on_screen_is_final_ = false;
        step.request_ = run_->request();
    }
    step.run_ = on_screen_.link;
    step.progress_ = on_screen_.progress;
    step.hides_scene_ = step.run_ && (!run_ || run_->hides_scene());
    return step;
}

void Timeline::advance(double seconds) {
    const std::shared_ptr<Playback> run = run_; // A callback may end it.
    if (!run) {
        return;
    }
    if (const Status health = run->health(); !health) {
        end(health.error().code() == ErrorCode::device_lost ? Outcome::device_lost : Outcome::failed, health.error());
        on_screen_ = {};
    } else if (run->advance(seconds)) {
        on_screen_ = run->last_picture();
        on_screen_is_final_ = true;
        end(Outcome::done);
    }
}

void Timeline::end(Outcome outcome, const Error& error) {
    if (run_) {
        run_->end(outcome, error);
        due_.push_back(std::move(run_));
    }
}

void Timeline::fire_due() {
    // Outcomes that these callbacks cause wait their turn, so that replacing in a callback cannot loop for ever.
    for (std::size_t count = due_.size(); count > 0 && !due_.empty(); --count) {
        const std::shared_ptr<Playback> run = std::move(due_.front());
        due_.erase(due_.begin());
        run->announce_end();
    }
}

} // namespace stillframe::play
