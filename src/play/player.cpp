#include "play/timeline.hpp"

#include <utility>

namespace stillframe {
namespace {

using TimelinePointer = std::shared_ptr<play::Timeline>;

Result<Run> start_route(const TimelinePointer& timeline, const Status& valid, play::Route& route,
                        PlayOptions& options) {
    if (!timeline) {
        return Error::fixed(ErrorCode::closed, "the Player was moved from");
    }
    return valid ? timeline->play(std::move(route), std::move(options)) : valid.error();
}

Status assign_varied(play::Leg& leg, const Preset& preset, const PlayOptions& options) {
    return leg.assign(preset, {options.reverse, options.invert, options.seconds, options.settings});
}

play::Playback* current_run(const TimelinePointer& timeline) {
    return timeline ? timeline->current() : nullptr;
}

} // namespace

bool Step::hides_scene() const {
    return hides_scene_ && !run_->cleared();
}

Still Step::frozen() const {
    return run_ ? run_->capture().still : Still();
}

Player::Player(PlayerOptions options) : timeline_(std::make_shared<play::Timeline>(std::move(options))) {}

Player::~Player() {
    if (timeline_) {
        timeline_->close();
    }
}

Player::Player(Player&& other) noexcept = default;

Player& Player::operator=(Player&& other) noexcept {
    Player previous(std::move(other));
    std::swap(timeline_, previous.timeline_);
    return *this;
}

Result<Run> Player::play(const Preset& preset, PlayOptions options) {
    play::Route route;
    return start_route(timeline_, assign_varied(route.few[0], preset, options), route, options);
}

Result<Run> Player::play_sequence(const Sequence& sequence, PlayOptions options) {
    if (options.reverse || options.invert || options.seconds || !options.settings.empty()) {
        return Error::fixed(ErrorCode::invalid_argument,
                            "reverse, invert, seconds and settings belong to a sequence's steps, not to its options");
    }
    auto legs = play::legs_of(sequence);
    play::Route route{.many = std::move(*legs), .loops = sequence.loops};
    return start_route(timeline_, legs, route, options);
}

Result<Run> Player::play_random(std::span<const Preset> presets, PlayOptions options) {
    if (presets.empty()) {
        return Error::fixed(ErrorCode::empty, "presets is empty");
    }
    return play(presets[timeline_ ? timeline_->pick(presets.size()) : 0], std::move(options));
}

Result<Run> Player::fade_to_black(double seconds, PlayOptions options) {
    return play(presets::fade_out(seconds), std::move(options));
}

Result<Run> Player::fade_from_black(double seconds, PlayOptions options) {
    return play(presets::fade_in(seconds), std::move(options));
}

Result<Run> Player::change_scene(const Preset& preset, PlayOptions options) {
    play::Route route;
    auto& [cover, reveal] = route.few;
    const Status valid = assign_varied(cover, preset, options);
    if (const End& covered = cover.look.reverse ? cover.look.from : cover.look.to; !play::is_live(covered)) {
        route.few_count = 2;
        reveal = cover;
        reveal.look.from = cover.look.reverse ? Live{} : covered;
        reveal.look.to = cover.look.reverse ? covered : Live{};
        reveal.sound = {};
    }
    options.hold = true;
    return start_route(timeline_, valid, route, options);
}

void Player::release() {
    if (auto* run = current_run(timeline_)) {
        run->release();
    }
}

void Player::reverse() {
    if (auto* run = current_run(timeline_)) {
        run->reverse();
    }
}

Status Player::set_speed(double speed) {
    Status valid = play::validate_speed(speed);
    if (auto* run = current_run(timeline_); run != nullptr && valid) {
        run->set_speed(speed);
    }
    return valid;
}

void Player::set_paused(bool paused) {
    if (timeline_) {
        timeline_->set_paused(paused);
    }
}

void Player::stop() {
    if (timeline_) {
        timeline_->stop();
    }
}

void Player::force_clear() {
    if (timeline_) {
        timeline_->force_clear();
    }
}

Step Player::tick(double real_seconds) {
    if (!timeline_ || timeline_->idle()) {
        return {};
    }
    const auto timeline = timeline_; // A callback may destroy this Player.
    return timeline->tick(real_seconds);
}

bool Player::playing() const {
    return current_run(timeline_) != nullptr;
}

bool Player::holding() const {
    return playing() && current_run(timeline_)->holding();
}

bool Player::blocks_input() const {
    return playing() && current_run(timeline_)->blocks_input();
}

} // namespace stillframe
