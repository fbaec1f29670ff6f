#include "media/os.hpp"

#include "media/linux.hpp"

#include <sched.h>
#include <sys/mman.h>
#include <sys/resource.h>

namespace stillframe::media::os {

// On Linux a priority belongs to a thread, and a batch thread that wakes does not take the core of the one that woke
// it. This is best effort: a sandbox may refuse either call.
void lower_priority(pid_t thread) {
    const sched_param parameters{};
    sched_setscheduler(thread, SCHED_BATCH, &parameters);
    setpriority(PRIO_PROCESS, thread, getpriority(PRIO_PROCESS, thread) + 10);
}

void lower_thread_priority() {
    lower_priority(gettid());
}

std::tm local_time(std::chrono::system_clock::time_point time) {
    const std::time_t seconds = std::chrono::system_clock::to_time_t(time);
    std::tm parts{};
    localtime_r(&seconds, &parts);
    return parts;
}

Pages::Pages(std::size_t bytes) {
    void* start = mmap(nullptr, bytes, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (start != MAP_FAILED) {
        bytes_ = {static_cast<std::byte*>(start), bytes};
    }
}

Pages::~Pages() {
    if (!bytes_.empty()) {
        munmap(bytes_.data(), bytes_.size());
    }
}

} // namespace stillframe::media::os
