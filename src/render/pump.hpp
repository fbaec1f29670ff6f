#pragma once

#include "render/backlog.hpp"
#include "render/resources.hpp"
#include "render/scheduler.hpp"

#include <atomic>
#include <chrono>
#include <deque>
#include <mutex>
#include <thread>
#include <vector>

namespace stillframe::render {

/// Moves work along: opens and retires batches, submits downloads, and fires callbacks. Any thread.
class Pump {
public:
    Pump(Resources& resources, Scheduler& scheduler, std::uint32_t works_in_flight)
        : resources_(resources), scheduler_(scheduler), device_(resources.backend->capabilities()),
          works_in_flight_(works_in_flight) {}

    /// Allocates for frames in flight, and for `operations` draws and reads in each.
    Status reserve(std::uint32_t operations);

    Result<Batch*> open(void* commands);
    /// `batch` may be null.
    Status submitted(Batch* batch, void* queue, std::uint64_t frame);
    void thrown_away(Batch& batch);

    Status poll();
    /// Waits until all is idle, but not for what other threads submit meanwhile.
    Status drain(std::chrono::milliseconds timeout);
    /// Ends all work and reads, and frees the batches.
    void close();

    /// Blocks, polling, until `condition` holds or `timeout` has passed.
    template <class Condition>
    bool wait_until(Condition condition, std::chrono::milliseconds timeout, bool owns_queues = false) {
        const auto start = Clock::now();
        for (;;) {
            advance_while_waiting(owns_queues);
            if (condition()) {
                return true;
            }
            if (std::chrono::duration_cast<std::chrono::milliseconds>(Clock::now() - start) >= timeout) {
                return false;
            }
            // Sleeping, not waiting on a fence, keeps the frame thread free to retire that fence.
            std::this_thread::sleep_for(std::chrono::microseconds(100));
        }
    }

    bool idle() const { return in_flight_count_ == 0 && notices_expected_ == 0 && scheduler_.idle(); }

    /// A notice is a callback from another thread that fires with those of reads. Expect it before it is posted.
    Backlog::Ticket expect_notice();
    void post_notice(Backlog::Ticket ticket, Callback<void()> notice);

    /// Whether only another thread can send slices.
    bool submits_elsewhere() const;

    /// Notes a lost device.
    void observe(const Status& status);
    /// Fails once the device is lost, or after `close`.
    Status health() const;

private:
    using Clock = std::chrono::steady_clock;

    struct Transfer {
        std::unique_ptr<Download> download;
        std::vector<Slice> slices;
    };

    Status reserve_batch(std::uint32_t operations);
    void reserve_due(std::size_t reads);
    Result<Batch*> make_batch(std::uint32_t operations);
    Status add_transfer(Result<std::unique_ptr<Download>> download);
    void recycle(Batch& batch);
    void add_to_backlog(Batch& batch);
    void publish(Batch& batch);
    void finish(Batch& batch, const Status& failure);
    void retire();
    Status send_slices(const Batch* follows, void* queue, bool ignore_budget);
    void advance_while_waiting(bool owns_queues);
    bool may_submit() const;
    void deliver();
    bool deliver_due(Backlog::Ticket horizon);
    void deliver_notices();

    Resources& resources_;
    Scheduler& scheduler_;
    const Capabilities device_;
    const std::uint32_t works_in_flight_;
    /// Submitted batches, undelivered reads and expected notices.
    Backlog backlog_;

    /// Guards which batches exist and which are free. Recording threads take only this one.
    std::mutex batches_mutex_;
    std::vector<std::unique_ptr<Batch>> batches_;
    std::vector<Batch*> free_batches_; ///< The roomiest comes last.

    /// Held while submitting, and so while waiting for the host's queue lock.
    std::mutex mutex_;
    std::vector<Batch*> running_batches_;
    std::vector<Transfer> running_transfers_;
    std::vector<Transfer> free_transfers_;
    std::vector<Slice> slices_;
    std::atomic<std::thread::id> submitter_;
    Clock::time_point last_refill_;
    bool submitted_since_poll_ = false;
    std::atomic<std::size_t> in_flight_count_ = 0;
    std::atomic<bool> lost_ = false;
    std::atomic<bool> closed_ = false;

    /// Held while callbacks fire. Recursive, since a callback may destroy the Gpu, which must fire the rest.
    std::recursive_mutex delivery_mutex_;
    std::vector<SharedRead> due_;
    std::size_t next_due_ = 0;
    bool delivering_ = false;

    /// Guards what other threads hand to the one that delivers.
    std::mutex inbox_mutex_;
    std::vector<SharedRead> larger_due_;
    std::atomic<std::size_t> due_capacity_ = 0;
    std::deque<std::pair<Backlog::Ticket, Callback<void()>>> notices_;
    std::atomic<std::size_t> notices_expected_ = 0;
};

} // namespace stillframe::render
