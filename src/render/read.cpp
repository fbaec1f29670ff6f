#include "render/context.hpp"

#include <utility>

namespace stillframe {

using ReadStage = render::ReadState::Stage;

std::optional<Outcome> Read::outcome() const {
    if (!state_) {
        return std::nullopt;
    }
    ReadStage stage = ReadStage::unseen;
    if (state_->stage.compare_exchange_strong(stage, ReadStage::ended) || stage == ReadStage::ended) {
        return state_->result.outcome;
    }
    return stage == ReadStage::dropped_unseen ? std::optional(Outcome::dropped) : std::nullopt;
}

float Read::progress() const {
    return state_ ? static_cast<float>(static_cast<double>(state_->arrived) / static_cast<double>(state_->bytes)) : 0;
}

std::optional<ReadResult> Read::take() {
    const auto ending = outcome();
    if (!ending || !state_->polled || state_->taken.exchange(true)) {
        return std::nullopt;
    }
    ReadResult& result = state_->result;
    return ReadResult{*ending, result.error, *ending == Outcome::done ? std::move(result.pixels) : Pixels(),
                      result.tag};
}

bool Read::cancel() {
    const auto context = state_ ? state_->context.lock() : nullptr;
    return context && context->scheduler().cancel(*state_);
}

Status Read::wait(std::chrono::milliseconds timeout) {
    if (!state_) {
        return Error::fixed(ErrorCode::invalid_argument, "the Read is empty");
    }
    if (state_->stage == ReadStage::recorded) {
        return Error::fixed(ErrorCode::not_submitted, "the read's Work has not been submitted, so it could never end");
    }
    const auto context = state_->context.lock();
    if (context && !context->pump().wait_until([&] { return outcome().has_value(); }, timeout)) {
        return Error::fixed(ErrorCode::timeout, "the read did not end in time");
    }
    return {};
}

} // namespace stillframe
