#pragma once

#include "base/recycler.hpp"
#include "base/worker.hpp"
#include "render/batch.hpp"
#include "render/budget.hpp"

#include <stillframe/gpu.hpp>

#include <mutex>
#include <span>
#include <vector>

namespace stillframe::render {

/// A part of a read's snapshot on its way to CPU memory.
struct Slice {
    SharedRead read;
    Range range;
};

/// Takes each read from accepted to delivered: shares the frame budget, tracks its bytes and gives it its one outcome.
/// It submits nothing and never waits for the GPU. Any thread.
class Scheduler {
public:
    Scheduler(std::uint64_t frame_budget, base::Worker& worker) : worker_(worker), budget_(frame_budget) {}

    /// Allocates for this many reads being alive at once.
    void reserve(std::size_t reads);
    SharedRead make_read() { return reads_.make(); }

    /// Whether a direct read fits the budget of `frame`. Its batch, or else `release_direct`, gives the bytes back.
    bool reserve_direct(std::uint64_t bytes, std::uint64_t frame);
    void release_direct(std::uint64_t bytes);
    void count_accepted(std::size_t reads);
    void count_refused(std::size_t reads);

    /// Returns whether it is another frame than the last.
    bool enter_frame(std::uint64_t frame);
    void refill_budget();

    void submitted(Batch& batch);
    void thrown_away(Batch& batch);
    /// The GPU has finished with the batch, or, after `failure`, will never be heard from about it.
    void finished(Batch& batch, const Status& failure);

    /// Adds this moment's slices. The reads of `follows` count as finished, because the slices go behind it in its
    /// queue.
    void cut_slices(std::vector<Slice>& slices, const Batch* follows, bool ignore_budget);
    void finished(std::span<const Slice> slices, const Status& failure);

    bool cancel(ReadState& read);
    /// Drops the oldest read that allows it, if all those that do hold at least `bytes`.
    bool drop_oldest(std::uint64_t bytes);
    void fail_all(const Error& cause);

    /// Moves the ended reads whose turn it is to `due`.
    void take_due(std::vector<SharedRead>& due);
    bool idle() const { return listed_count_ == 0; }
    Counters counters() const;

private:
    struct Share {
        const SharedRead* read;
        std::uint64_t remaining;
        std::size_t age;
        std::uint64_t granted = 0;
    };

    void list(const SharedRead& read);
    void spend(std::uint64_t bytes);
    void share_budget(std::uint64_t available);
    void end_use(const SharedRead& read, std::uint64_t arrived, const Status& failure);
    void hand_over(const SharedRead& read);
    void finish_on_worker(const SharedRead& read, bool is_mapped);
    void complete(const SharedRead& read);
    void end(ReadState& read, Outcome outcome, const Error& error = {});
    void fail(ReadState& read, const Error& cause);

    base::Worker& worker_;
    base::Recycler<ReadState> reads_;
    base::Recycler<BorrowedPixels> borrows_;

    mutable std::mutex mutex_;
    Budget budget_;
    /// Submitted or thrown away, and not yet delivered, in that order.
    std::vector<SharedRead> listed_;
    std::atomic<std::size_t> listed_count_ = 0;
    /// Polled reads that are done but may be dropped, oldest first.
    std::vector<std::weak_ptr<ReadState>> unseen_;
    std::vector<Share> shares_;
    std::vector<std::uint64_t> held_streams_;
    bool slices_waiting_ = false;
    Counters counters_;
};

} // namespace stillframe::render
