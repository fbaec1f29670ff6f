#pragma once

#include <stillframe/callback.hpp>

#include <condition_variable>
#include <cstddef>
#include <mutex>
#include <thread>
#include <vector>

namespace stillframe::base {

/// One thread that runs jobs in order, to keep slow things off the frame thread.
class Worker {
public:
    using Job = Callback<void()>;

    Worker();
    Worker(const Worker&) = delete;
    Worker& operator=(const Worker&) = delete;
    ~Worker() { finish(); }

    /// Any thread. Does not allocate while the backlog is within what was reserved.
    void post(Job job);
    void reserve(std::size_t backlog);

    /// Blocks until the posted jobs have run, and ends the thread. Later jobs run inside `post`.
    void finish();

private:
    void run();

    std::mutex mutex_;
    std::condition_variable posted_;
    std::vector<Job> jobs_;
    std::size_t next_ = 0;
    bool finishing_ = false;
    std::thread thread_;
};

} // namespace stillframe::base
