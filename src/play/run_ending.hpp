#pragma once

#include <stillframe/run.hpp>

#include <atomic>

namespace stillframe::play {

/// What a Run handle sees.
struct RunEnding {
    void add(Run::Awaiter& awaiter);
    void remove(const Run::Awaiter& awaiter);
    void resume_all();

    /// These two are written once, before `ended`.
    Outcome outcome = Outcome::done;
    Error error;
    std::atomic<bool> ended = false;
    /// A list through the waiting coroutines' own frames, oldest first.
    Run::Awaiter* first = nullptr;
};

} // namespace stillframe::play
