#include "probes.hpp"

#include <malloc.h>
#include <sys/resource.h>

#include <algorithm>
#include <cstdlib>
#include <ctime>
#include <fstream>
#include <new>
#include <stdexcept>
#include <string_view>
#include <thread>

namespace {

thread_local std::uint64_t allocation_count = 0;

void* counted(void* memory) {
    if (memory == nullptr) {
        throw std::bad_alloc();
    }
    ++allocation_count;
    return memory;
}

} // namespace

// The standard defines the array and nothrow forms in terms of these.
void* operator new(std::size_t size) {
    return counted(std::malloc(std::max<std::size_t>(size, 1)));
}

void* operator new(std::size_t size, std::align_val_t alignment) {
    const auto unit = static_cast<std::size_t>(alignment);
    return counted(std::aligned_alloc(unit, (size / unit + 1) * unit));
}

[[gnu::noinline]] void operator delete(void* memory) noexcept {
    std::free(memory);
}

void operator delete(void* memory, std::size_t /*size*/) noexcept {
    operator delete(memory);
}

void operator delete(void* memory, std::align_val_t /*alignment*/) noexcept {
    operator delete(memory);
}

void operator delete(void* memory, std::size_t /*size*/, std::align_val_t /*alignment*/) noexcept {
    operator delete(memory);
}

namespace bench {
namespace {

double read_ms(clockid_t clock) {
    timespec now{};
    clock_gettime(clock, &now);
    return static_cast<double>(now.tv_sec) * 1e3 + static_cast<double>(now.tv_nsec) * 1e-6;
}

/// A size in /proc/self/status.
double status_mib(std::string_view name) {
    std::ifstream status("/proc/self/status");
    for (std::string word; status >> word;) {
        if (double kib = 0; word == name && status >> kib) {
            return kib / 1024;
        }
    }
    throw std::runtime_error("/proc/self/status has no " + std::string(name));
}

} // namespace

double wall_ms() {
    return read_ms(CLOCK_MONOTONIC);
}

bool cpu_clocks_are_fine() {
    static const bool fine = [] {
        const double start = read_ms(CLOCK_THREAD_CPUTIME_ID);
        double now = start;
        while (now == start) {
            now = read_ms(CLOCK_THREAD_CPUTIME_ID);
        }
        return now - start < 0.5;
    }();
    return fine;
}

double thread_cpu_ms() {
    return read_ms(cpu_clocks_are_fine() ? CLOCK_THREAD_CPUTIME_ID : CLOCK_MONOTONIC);
}

double process_cpu_ms() {
    rusage children{};
    getrusage(RUSAGE_CHILDREN, &children);
    return read_ms(CLOCK_PROCESS_CPUTIME_ID) +
           static_cast<double>(children.ru_utime.tv_sec + children.ru_stime.tv_sec) * 1e3 +
           static_cast<double>(children.ru_utime.tv_usec + children.ru_stime.tv_usec) * 1e-3;
}

std::uint64_t allocations() {
    return allocation_count;
}

double resident_mib() {
    return status_mib("VmRSS:");
}

double peak_resident_mib() {
    return status_mib("VmHWM:");
}

void forget_peak_resident() {
    malloc_trim(0);
    if (!(std::ofstream("/proc/self/clear_refs") << 5 << std::flush)) {
        throw std::runtime_error("cannot write /proc/self/clear_refs");
    }
}

void Pacer::wait() {
    due_ = std::max(due_ + std::chrono::microseconds(16667), std::chrono::steady_clock::now());
    std::this_thread::sleep_until(due_);
}

ApiCalls& api_calls() {
    static ApiCalls calls;
    return calls;
}

} // namespace bench
