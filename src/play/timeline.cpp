#include "play/timeline.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

namespace stillframe::play {
namespace {

/// More runs than a lagging render thread or one frame's calls keep alive at once.
constexpr std::size_t reserved_runs = 16;
/// Thirty steps of a thirtieth must reach 1 despite rounding.
constexpr double progress_slack = 1e-6;

double positive_or(double value, double fallback) {
    return value > 0 ? value : fallback;
}

} // namespace

Timeline::Timeline(const PlayerOptions& options)
    : options_{positive_or(options.max_step, PlayerOptions{}.max_step),
               positive_or(options.cover_timeout, PlayerOptions{}.cover_timeout)} {
    links_.reserve(reserved_runs);
    endings_.reserve(reserved_runs);
    due_.reserve(reserved_runs);
}

Result<Run> Timeline::play(const Preset& preset, PlayOptions options) {
    if (closed_) {
        return Error::fixed(ErrorCode::closed, "the Player is being destroyed");
    }
    if (!std::isfinite(preset.seconds) || preset.seconds < 0) {
        return Error::fixed(ErrorCode::invalid_argument, "preset.seconds is negative or not finite");
    }
    Look look;
    if (const Status valid = look.assign(preset); !valid) {
        return valid.error();
    }
    if (options.on_covered && !look.starts_covered() && !look.ends_covered()) {
        return Error::fixed(ErrorCode::invalid_argument,
                            "on_covered could never fire, since both ends of the preset are the live scene");
    }

    end(Outcome::replaced);
    parked_.reset();
    const bool opens = look.captures() || look.starts_covered();
    auto link = links_.make(std::move(look), options.view, clears_);
    Playing& run = run_.emplace(Playing{std::move(link), endings_.make(), std::move(options), preset.seconds});
    if (opens) {
        hold(run, Phase::opening);
    }
    Run handle;
    handle.ending_ = run.ending;
    return handle;
}

void Timeline::stop() {
    end(Outcome::cancelled);
}

void Timeline::force_clear() {
    stop();
    parked_.reset();
    ++*clears_;
}

void Timeline::close() {
    closed_ = true;
    stop();
    fire_due();
}

Step Timeline::tick(double real_seconds) {
    const bool usable = real_seconds > 0; // Not for NaN either.
    advance(usable ? std::min(real_seconds, options_.max_step) : 0);
    fire_due();
    return make_step();
}

void Timeline::advance(double seconds) {
    if (!run_) {
        return;
    }
    Playing& run = *run_;
    if (const Status health = run.link->health(); !health) {
        end(health.error().code() == ErrorCode::device_lost ? Outcome::device_lost : Outcome::failed, health.error());
        return;
    }
    if (run.phase != Phase::moving) {
        if (!hold_is_over(run, seconds)) {
            return;
        }
        const bool closing = std::exchange(run.phase, Phase::moving) == Phase::closing;
        run.request = 0;
        run.link->settle_capture({CaptureState::missed, {}});
        if ((closing || run.link->look().starts_covered()) && !announce_cover(run)) {
            return;
        }
        if (closing) {
            finish(run);
            return;
        }
    }
    if (!run.link->compiling()) {
        move(run, seconds);
    }
}

void Timeline::hold(Playing& run, Phase phase) {
    run.phase = phase;
    run.request = ++requests_;
    run.waited.reset();
}

bool Timeline::hold_is_over(Playing& run, double seconds) const {
    if (!run.waited) {
        return false;
    }
    *run.waited += seconds;
    return run.link->answered(run.request) || *run.waited >= options_.cover_timeout;
}

/// Returns whether `run` is still the one playing, since the callback may do anything.
bool Timeline::announce_cover(Playing& run) {
    const auto ending = run.ending;
    auto on_covered = std::move(run.options.on_covered);
    on_covered();
    return !ending->ended;
}

void Timeline::move(Playing& run, double seconds) {
    run.progress += run.seconds > 0 ? seconds / run.seconds : 1;
    if (run.progress < 1 - progress_slack) {
        return;
    }
    run.progress = 1;
    if (const Look& look = run.link->look(); look.ends_covered() && !look.starts_covered()) {
        hold(run, Phase::closing);
    } else {
        finish(run);
    }
}

void Timeline::finish(Playing& run) {
    if (run.link->look().ends_covered()) {
        // A link of its own lets go of every texture that the last picture does not show.
        Look look;
        look.to = run.link->look().to;
        look.fit = run.link->look().fit;
        look.color = run.link->look().color;
        if (std::holds_alternative<Frozen>(look.to)) {
            const Still still = run.link->capture().still;
            look.to = still ? End(still) : End(look.color);
        }
        look.from = look.to;
        parked_ = links_.make(std::move(look), run.link->view(), clears_);
    }
    end(Outcome::done);
}

void Timeline::end(Outcome outcome, const Error& error) {
    if (!run_) {
        return;
    }
    Playing run = std::move(*run_);
    run_.reset();
    run.link->settle_capture({CaptureState::cancelled, {}});
    run.ending->outcome = outcome;
    run.ending->error = error;
    run.ending->ended = true;
    if (run.options.on_finished) {
        due_.push_back({std::move(run.options.on_finished), outcome});
    }
}

void Timeline::fire_due() {
    // Outcomes that these callbacks cause wait for the next tick, so that replacing in a callback cannot loop for ever.
    for (std::size_t count = due_.size(); count > 0 && !due_.empty(); --count) {
        Due due = std::move(due_.front());
        due_.erase(due_.begin());
        due.on_finished(due.outcome);
    }
}

Step Timeline::make_step() {
    Step step;
    if (run_) {
        const Look& look = run_->link->look();
        step.run_ = run_->link;
        step.request_ = run_->request;
        step.progress_ = static_cast<float>(run_->progress);
        step.hides_scene_ = !(run_->phase == Phase::opening && look.captures()) &&
                            (look.starts_covered() || step.progress_ >= 1) &&
                            (look.ends_covered() || step.progress_ <= 0);
        run_->waited = run_->waited.value_or(0);
    } else if (parked_) {
        step.run_ = parked_;
        step.progress_ = 1;
        step.hides_scene_ = true;
    }
    return step;
}

} // namespace stillframe::play
