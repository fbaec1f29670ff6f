// Instruments: clocks, and counters of allocations, GPU commands and memory.
#pragma once

#include <chrono>
#include <cstdint>

namespace bench {

double wall_ms();
/// This thread's CPU time. Where the system counts that in coarse ticks, wall time stands in, which is never less.
double thread_cpu_ms();
bool cpu_clocks_are_fine();
/// Of all threads, and of the child processes that have been waited for.
double process_cpu_ms();

/// This thread's calls of operator new so far.
std::uint64_t allocations();
double resident_mib();
/// Since `forget_peak_resident`.
double peak_resident_mib();
void forget_peak_resident();

/// Holds a loop to 60 Hz. As under vertical sync, a late frame is not made up for.
class Pacer {
public:
    void wait();

private:
    std::chrono::steady_clock::time_point due_;
};

/// Adds up what the calls made through it cost their thread.
struct Meter {
    double cpu_ms = 0;
    std::uint64_t allocated = 0;

    template <class Function>
    void operator()(Function function) {
        const std::uint64_t allocated_before = allocations();
        const double start = thread_cpu_ms();
        function();
        cpu_ms += thread_cpu_ms() - start;
        allocated += allocations() - allocated_before;
    }
};

struct ApiCalls {
    std::uint64_t commands = 0;
    std::uint64_t submits = 0;
    /// A command that was looked up but cannot be counted, or null.
    const char* uncounted = nullptr;
};

/// For one thread.
ApiCalls& api_calls();

/// `counting<function, counter>(function)` gives a function that counts its calls there.
template <auto function, std::uint64_t ApiCalls::* counter, class Result, class... Args>
auto counting(Result (* /*signature*/)(Args...)) {
    return +[](Args... args) {
        ++(api_calls().*counter);
        return function(args...);
    };
}

} // namespace bench
