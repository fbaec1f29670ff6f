#pragma once

#include <atomic>
#include <cstdint>
#include <mutex>
#include <thread>
#include <vector>

namespace stillframe::render {

/// Counts jobs that end in any order, to tell when those that had begun by some moment are over. Any thread.
class Backlog {
public:
    /// Later jobs have higher ones.
    using Ticket = std::uint64_t;

    /// Follows the jobs that were under way when it was made.
    class Mark {
    public:
        explicit Mark(Backlog& backlog);
        Mark(const Mark&) = delete;
        Mark& operator=(const Mark&) = delete;
        ~Mark();

        bool reached() const { return remaining_ == 0; }
        /// Whether another thread has begun a job since.
        bool overtaken() const { return overtaken_; }

    private:
        friend class Backlog;

        Backlog& backlog_;
        const std::thread::id thread_ = std::this_thread::get_id();
        Ticket latest_ = 0;
        std::atomic<std::size_t> remaining_ = 0;
        std::atomic<bool> overtaken_ = false;
    };

    /// Leaves room for a few marks, so that waiting does not allocate.
    Backlog() { marks_.reserve(4); }

    /// Each of the jobs is ended with this one ticket.
    Ticket begin(std::size_t jobs);
    void end(Ticket ticket);
    Ticket latest() const { return latest_; }

private:
    std::mutex mutex_;
    std::atomic<Ticket> latest_ = 0;
    std::size_t under_way_ = 0;
    std::vector<Mark*> marks_;
};

} // namespace stillframe::render
