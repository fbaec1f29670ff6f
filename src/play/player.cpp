#include "play/timeline.hpp"

#include <utility>

namespace stillframe {

std::optional<Outcome> Run::outcome() const {
    return ending_ && ending_->ended ? std::optional(ending_->outcome) : std::nullopt;
}

Error Run::error() const {
    return outcome() ? ending_->error : Error();
}

Player::Player(const PlayerOptions& options) : timeline_(std::make_shared<play::Timeline>(options)) {}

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
    if (!timeline_) {
        return Error::fixed(ErrorCode::closed, "the Player was moved from");
    }
    return timeline_->play(preset, std::move(options));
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
    return timeline_ && timeline_->playing();
}

} // namespace stillframe
