#pragma once

#include <stillframe/result.hpp>

#include <coroutine>
#include <memory>
#include <optional>

namespace stillframe {

namespace play {
class Timeline;
struct RunEnding;
} // namespace play

/// A handle on one run. Dropping it does not stop the run. The empty handle of a refused call counts as failed.
class Run {
public:
    class Awaiter;

    /// Empty until the run has ended. Any thread.
    std::optional<Outcome> outcome() const;
    /// The cause, after Outcome::failed or Outcome::device_lost. Any thread.
    Error error() const;

    /// `Outcome outcome = co_await run;` resumes right after `on_finished`. Await, and destroy a coroutine that is
    /// waiting, on the Player's thread.
    Awaiter operator co_await() const;

private:
    friend class play::Timeline;
    std::shared_ptr<play::RunEnding> ending_;
};

class Run::Awaiter {
public:
    explicit Awaiter(Run run) : run_(std::move(run)) {}
    Awaiter(const Awaiter&) = delete;
    Awaiter& operator=(const Awaiter&) = delete;
    ~Awaiter();

    bool await_ready() const { return run_.outcome().has_value(); }
    void await_suspend(std::coroutine_handle<> coroutine);
    Outcome await_resume() const { return run_.outcome().value_or(Outcome::failed); }

private:
    friend struct play::RunEnding;

    Run run_;
    std::coroutine_handle<> coroutine_;
    Awaiter* next_ = nullptr;
};

} // namespace stillframe
