#include "play/run_link.hpp"

#include <algorithm>
#include <utility>

namespace stillframe::play {

RunLink::RunLink(Look look, std::uint32_t view, std::shared_ptr<const ClearCount> clears, Shown underlay)
    : look_(std::move(look)), view_(view), clears_(std::move(clears)), clears_at_start_(*clears_),
      capture_{look_.captures() ? CaptureState::pending : CaptureState::unneeded, {}, std::move(underlay)} {}

Capture RunLink::capture() const {
    const std::lock_guard lock(mutex_);
    return capture_;
}

void RunLink::settle_capture(CaptureState state, Still still) {
    const std::lock_guard lock(mutex_);
    if (capture_.state == CaptureState::pending) {
        capture_ = {state, std::move(still), state == CaptureState::cancelled ? capture_.underlay : Shown{}};
    }
}

void RunLink::answer(std::uint64_t request) {
    const std::lock_guard lock(mutex_);
    answered_ = std::max(answered_.load(), request);
}

void RunLink::fail(const Error& cause) {
    const std::lock_guard lock(mutex_);
    if (health_) {
        health_ = cause;
    }
}

void RunLink::note_refusal(std::uint64_t request, const Error& cause) {
    const std::lock_guard lock(mutex_);
    if (request >= refused_) {
        refused_ = request;
        refusal_ = cause;
    }
}

Status RunLink::refusal(std::uint64_t request) const {
    const std::lock_guard lock(mutex_);
    return request == refused_ ? refusal_ : Status();
}

Status RunLink::health() const {
    const std::lock_guard lock(mutex_);
    return health_;
}

} // namespace stillframe::play
