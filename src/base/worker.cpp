#include "base/worker.hpp"

#include <utility>

namespace stillframe::base {

Worker::Worker() : thread_([this] { run(); }) {}

void Worker::post(Job job) {
    std::unique_lock lock(mutex_);
    if (finishing_) {
        lock.unlock();
        job();
        return;
    }
    if (jobs_.size() == jobs_.capacity()) {
        jobs_.erase(jobs_.begin(), jobs_.begin() + static_cast<std::ptrdiff_t>(std::exchange(next_, 0)));
    }
    jobs_.push_back(std::move(job));
    lock.unlock();
    posted_.notify_one();
}

void Worker::reserve(std::size_t backlog) {
    const std::lock_guard lock(mutex_);
    jobs_.reserve(backlog);
}

void Worker::finish() {
    {
        const std::lock_guard lock(mutex_);
        finishing_ = true;
    }
    posted_.notify_one();
    if (thread_.joinable()) {
        thread_.join();
    }
}

void Worker::run() {
    for (;;) {
        std::unique_lock lock(mutex_);
        posted_.wait(lock, [this] { return finishing_ || next_ < jobs_.size(); });
        if (next_ == jobs_.size()) {
            return;
        }
        Job job = std::move(jobs_[next_++]);
        lock.unlock();
        job();
    }
}

} // namespace stillframe::base
