#include "play/run_ending.hpp"

#include <utility>

namespace stillframe {
namespace play {

void RunEnding::add(Run::Awaiter& awaiter) {
    Run::Awaiter** link = &first;
    while (*link != nullptr) {
        link = &(*link)->next_;
    }
    *link = &awaiter;
}

void RunEnding::remove(const Run::Awaiter& awaiter) {
    for (Run::Awaiter** link = &first; *link != nullptr; link = &(*link)->next_) {
        if (*link == &awaiter) {
            *link = awaiter.next_;
            return;
        }
    }
}

void RunEnding::resume_all() {
    // One at a time, since a coroutine may destroy another that is waiting.
    while (first != nullptr) {
        std::exchange(std::exchange(first, first->next_)->coroutine_, {}).resume();
    }
}

} // namespace play

std::optional<Outcome> Run::outcome() const {
    if (!ending_) {
        return Outcome::failed;
    }
    return ending_->ended ? std::optional(ending_->outcome) : std::nullopt;
}

Error Run::error() const {
    if (!ending_) {
        return Error::fixed(ErrorCode::invalid_argument, "the Run is empty");
    }
    return ending_->ended ? ending_->error : Error();
}

Run::Awaiter Run::operator co_await() const {
    return Awaiter(*this);
}

Run::Awaiter::~Awaiter() {
    if (coroutine_) {
        run_.ending_->remove(*this);
    }
}

void Run::Awaiter::await_suspend(std::coroutine_handle<> coroutine) {
    coroutine_ = coroutine;
    run_.ending_->add(*this);
}

} // namespace stillframe
