#include "interrupt.hpp"

#include <atomic>
#include <csignal>
#include <stdexcept>

namespace cli {
namespace {

std::atomic<int> caught_signal = 0;

void note_signal(int signal) {
    caught_signal = signal;
    std::signal(signal, SIG_DFL);
}

} // namespace

void catch_interrupts() {
    for (const int signal : {SIGINT, SIGTERM}) {
        // A shell has its background jobs ignore SIGINT.
        if (std::signal(signal, note_signal) == SIG_IGN) {
            std::signal(signal, SIG_IGN);
        }
    }
}

void throw_if_interrupted() {
    if (caught_signal != 0) {
        throw std::runtime_error("interrupted");
    }
}

void raise_caught_interrupt() {
    if (caught_signal != 0) {
        std::raise(caught_signal);
    }
}

} // namespace cli
