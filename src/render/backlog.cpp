#include "render/backlog.hpp"

#include "base/hot_code.hpp"

namespace stillframe::render {

Backlog::Mark::Mark(Backlog& backlog) : backlog_(backlog) {
    const std::lock_guard lock(backlog.mutex_);
    latest_ = backlog.latest_;
    remaining_ = backlog.under_way_;
    backlog.marks_.push_back(this);
}

Backlog::Mark::~Mark() {
    const std::lock_guard lock(backlog_.mutex_);
    std::erase(backlog_.marks_, this);
}

STILLFRAME_EACH_FRAME Backlog::Ticket Backlog::begin(std::size_t jobs) {
    const std::lock_guard lock(mutex_);
    under_way_ += jobs;
    for (Mark* mark : marks_) {
        if (mark->thread_ != std::this_thread::get_id()) {
            mark->overtaken_ = true;
        }
    }
    return ++latest_;
}

STILLFRAME_EACH_FRAME void Backlog::end(Ticket ticket) {
    const std::lock_guard lock(mutex_);
    --under_way_;
    for (Mark* mark : marks_) {
        mark->remaining_ -= ticket <= mark->latest_ ? 1 : 0;
    }
}

} // namespace stillframe::render
