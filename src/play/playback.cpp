#include "play/playback.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

namespace stillframe::play {
namespace {

/// Thirty steps of a thirtieth must add up to 1 despite rounding.
constexpr double time_slack = 1e-6;

Still still_in(const End& end) {
    const auto* still = std::get_if<Still>(&end);
    return still != nullptr ? *still : Still();
}

/// The end that `shown` consists of, or nothing if it is a blend.
std::optional<End> plain_end(const Shown& shown) {
    if (!shown.link) {
        return Live{};
    }
    if (shown.progress > 0 && shown.progress < 1) {
        return std::nullopt;
    }
    const Look& look = shown.link->look();
    const End& end = shown.progress <= 0 ? look.from : look.to;
    if (!std::holds_alternative<Frozen>(end)) {
        return end;
    }
    const Still still = shown.link->capture().still;
    return still ? End(still) : End(look.color);
}

} // namespace

Playback::Playback(Stage& stage, Route route, PlayOptions options, std::shared_ptr<RunEnding> ending,
                   std::uint64_t number)
    : stage_(stage), route_(std::move(route)), options_(std::move(options)), ending_(std::move(ending)),
      number_(number), hold_wanted_(options_.hold) {
    std::ranges::sort(options_.thresholds);
}

void Playback::begin_leg(const Shown& before, bool interrupted) {
    Look look = leg().look;
    Shown underlay;
    End& start = look.reverse ? look.to : look.from;
    const std::optional<End> plain = plain_end(before);
    // After a finished picture, a colour or texture of the leg's own is a cut that was asked for.
    const bool follows = interrupted || is_live(start) || std::holds_alternative<Frozen>(start);
    if (follows && !plain) {
        start = Frozen{};
        underlay = before;
    } else if (follows && !is_live(*plain)) {
        start = *plain;
        look.inherited = still_in(start);
        look.fit = before.link->look().fit;
    }
    interrupted_ = interrupted;
    const bool captures = look.captures();
    link_ = stage_.links.make(std::move(look), options_.view, stage_.clears, std::move(underlay));
    time_ = 1 - destination();
    phase_ = Phase::moving;
    leg_announced_ = false;
    reported_.reset();
    crossed_.reset();
    if (captures || covers_here()) {
        wait();
    }
}

/// Whether the run is at the cover that it has yet to announce. A borrowed start does not count: the preset's own does.
bool Playback::covers_here() const {
    return !covered_ && !turned_ && !is_live(time_ <= 0 ? leg().look.from : leg().look.to);
}

float Playback::progress() const {
    return static_cast<float>(std::clamp(ease(leg().easing, time_), 0.0, 1.0));
}

bool Playback::advance(double seconds) {
    if (!leg_announced_) {
        announce_leg();
    }
    if (!ended() && phase_ == Phase::waiting) {
        end_wait(seconds);
    }
    if (phase_ == Phase::holding && !hold_wanted_) {
        phase_ = Phase::moving;
    }
    const double played = stage_.paused && !leg().runs_while_paused ? 0 : seconds * options_.speed;
    if (!ended() && phase_ == Phase::moving && !link_->compiling()) {
        move(played);
    } else if (phase_ == Phase::resting) {
        rest_left_ -= played;
    }
    return !ended() && phase_ == Phase::resting && (turned_ || rest_left_ <= time_slack) && !next_leg();
}

void Playback::announce_leg() {
    leg_announced_ = true;
    if (!std::exchange(started_, true)) {
        options_.on_started();
    }
    if (!ended()) {
        options_.on_step(index_);
    }
    if (!ended() && leg().sound.length > 0) {
        sounding_ = &leg().sound;
        stage_.options.on_sound(sounding_->cue(SoundCue::Action::start, number_));
    }
    report_progress();
}

void Playback::wait() {
    phase_ = Phase::waiting;
    request_ = ++stage_.requests;
    waited_.reset();
}

void Playback::end_wait(double seconds) {
    if (!waited_) {
        return;
    }
    if (!link_->answered(request_)) {
        *waited_ += seconds;
        if (*waited_ < stage_.options.cover_timeout) {
            return;
        }
        // Frames are being shown without the cover, so the game must not swap its scene.
        if (const Status refusal = link_->refusal(request_); !refusal) {
            link_->fail(refusal.error());
            return;
        }
    }
    request_ = 0;
    phase_ = Phase::moving;
    link_->settle_capture(CaptureState::missed);
    if (!covers_here()) {
        return;
    }
    covered_ = true;
    options_.on_covered();
    if (!ended() && hold_wanted_) {
        phase_ = Phase::holding;
        options_.on_hold();
    }
}

void Playback::move(double seconds) {
    const double goal = destination();
    const double left = std::abs(goal - time_);
    const double step = leg().seconds > 0 ? seconds / leg().seconds : 1;
    time_ = step >= left - time_slack ? goal : time_ + std::copysign(step, goal - time_);
    report_progress();
    // A callback may have turned the leg round.
    if (ended() || time_ != destination()) {
        return;
    }
    if (covers_here()) {
        wait();
        return;
    }
    phase_ = Phase::resting;
    rest_left_ = leg().delay;
    options_.on_step_done(index_);
}

void Playback::report_progress() {
    const float now = progress();
    const std::optional<float> before = std::exchange(reported_, now);
    if (before == now || ended()) {
        return;
    }
    options_.on_progress(now);
    const auto [low, high] = std::minmax({before.value_or(now), now});
    const std::size_t count = options_.thresholds.size();
    for (std::size_t turn = 0; turn < count && !ended(); ++turn) {
        const std::size_t i = now == high ? turn : count - 1 - turn;
        if (const float threshold = options_.thresholds[i]; !crossed_[i] && threshold >= low && threshold <= high) {
            crossed_[i] = true;
            options_.on_threshold(threshold);
        }
    }
}

/// At most one leg begins in a tick, so that legs of no length cannot spin.
bool Playback::next_leg() {
    const bool wraps = index_ + 1 == route_.legs().size();
    if (turned_ || (wraps && route_.loops != Sequence::forever && ++loop_ == route_.loops)) {
        return false;
    }
    const Shown before = last_picture();
    index_ = wraps ? 0 : index_ + 1;
    begin_leg(before, false);
    announce_leg();
    return true;
}

void Playback::reverse() {
    turned_ = !turned_;
    hold_wanted_ = false;
    if (phase_ == Phase::resting) {
        phase_ = Phase::moving;
    }
}

Shown Playback::hand_out() {
    waited_ = waited_.value_or(0);
    return phase_ == Phase::resting ? last_picture() : Shown{link_, progress()};
}

bool Playback::hides_scene() const {
    const Look& look = link_->look();
    return link_->capture().state != CaptureState::pending && (!is_live(look.from) || progress() >= 1) &&
           (!is_live(look.to) || progress() <= 0);
}

Shown Playback::last_picture() const {
    // Turned back to the middle of a run that it interrupted, it must not leave that on screen for good.
    const Look& ends = interrupted_ ? leg().look : link_->look();
    if (is_live(time_ <= 0 ? ends.from : ends.to)) {
        return {};
    }
    // A link of its own lets go of every texture that this picture does not show.
    Look look;
    look.from = look.to = plain_end({link_, progress()}).value_or(Live{});
    look.inherited = still_in(look.from);
    look.fit = link_->look().fit;
    look.color = link_->look().color;
    return {stage_.links.make(std::move(look), options_.view, stage_.clears, Shown{}), 1};
}

void Playback::end(Outcome outcome, const Error& error) {
    link_->settle_capture(CaptureState::cancelled);
    ending_->outcome = outcome;
    ending_->error = error;
    ending_->ended = true;
}

void Playback::announce_end() {
    if (sounding_ != nullptr && ending_->outcome != Outcome::done) {
        stage_.options.on_sound(sounding_->cue(SoundCue::Action::stop, number_));
    }
    options_.on_finished(ending_->outcome);
    ending_->resume_all();
}

} // namespace stillframe::play
