#include "render/scheduler.hpp"

#include "base/hot_code.hpp"
#include "render/access.hpp"

#include <algorithm>
#include <cstring>
#include <limits>
#include <utility>

namespace stillframe::render {
namespace {

using Stage = ReadState::Stage;

/// Gives back the memory of an ended read that the GPU has finished with.
void release_if_unused(ReadState& read) {
    if (read.uses == 0 && read.has_ended()) {
        read.snapshot = {};
        read.memory = {};
    }
}

/// Dropping a read that is under way would free nothing yet, and under a steady load no read would ever arrive.
bool waits_for_first_slice(const ReadState& read) {
    return read.droppable && read.stage == Stage::submitted && read.uses == 0 && read.sent == 0;
}

} // namespace

void Scheduler::reserve(std::size_t reads) {
    const std::lock_guard lock(mutex_);
    reads_.reserve(reads);
    borrows_.reserve(reads);
    listed_.reserve(reads);
    unseen_.reserve(reads);
    shares_.reserve(reads);
    held_streams_.reserve(reads);
    worker_.reserve(reads);
}

bool Scheduler::reserve_direct(std::uint64_t bytes, std::uint64_t frame) {
    const std::lock_guard lock(mutex_);
    return budget_.reserve(bytes, frame, slices_waiting_);
}

void Scheduler::release_direct(std::uint64_t bytes) {
    const std::lock_guard lock(mutex_);
    budget_.release(bytes);
}

void Scheduler::count_accepted(std::size_t reads) {
    const std::lock_guard lock(mutex_);
    counters_.reads_accepted += reads;
    counters_.reads_pending += reads;
}

void Scheduler::count_refused(std::size_t reads) {
    const std::lock_guard lock(mutex_);
    counters_.reads_refused += reads;
}

bool Scheduler::enter_frame(std::uint64_t frame) {
    const std::lock_guard lock(mutex_);
    return budget_.enter_frame(frame);
}

void Scheduler::refill_budget() {
    const std::lock_guard lock(mutex_);
    budget_.refill();
}

STILLFRAME_EACH_FRAME void Scheduler::list(const SharedRead& read) {
    listed_.push_back(read);
    listed_count_ = listed_.size();
}

void Scheduler::spend(std::uint64_t bytes) {
    budget_.spend(bytes);
    counters_.bytes_sent += bytes;
    counters_.peak_frame_bytes = std::max(counters_.peak_frame_bytes, budget_.spent());
}

STILLFRAME_EACH_FRAME void Scheduler::submitted(Batch& batch) {
    const std::lock_guard lock(mutex_);
    budget_.release(batch.direct_bytes);
    spend(batch.direct_bytes);
    for (const SharedRead& read : batch.reads) {
        if (!read->has_ended()) {
            read->stage = Stage::submitted;
        }
        list(read);
    }
}

void Scheduler::thrown_away(Batch& batch) {
    const std::lock_guard lock(mutex_);
    budget_.release(batch.direct_bytes);
    for (const SharedRead& read : batch.reads) {
        end(*read, Outcome::cancelled);
        end_use(read, 0, {});
        list(read);
    }
}

STILLFRAME_EACH_FRAME void Scheduler::finished(Batch& batch, const Status& failure) {
    const std::lock_guard lock(mutex_);
    for (const SharedRead& read : batch.reads) {
        read->batch = nullptr;
        end_use(read, read->snapshot ? 0 : read->bytes, failure);
    }
}

STILLFRAME_EACH_FRAME void Scheduler::finished(std::span<const Slice> slices, const Status& failure) {
    const std::lock_guard lock(mutex_);
    for (const Slice& slice : slices) {
        end_use(slice.read, slice.range.bytes, failure);
    }
}

STILLFRAME_EACH_FRAME void Scheduler::cut_slices(std::vector<Slice>& slices, const Batch* follows, bool ignore_budget) {
    const std::lock_guard lock(mutex_);
    shares_.clear();
    for (std::size_t age = 0; age < listed_.size(); ++age) {
        ReadState& read = *listed_[age];
        if (read.has_ended() || read.sent == read.bytes || (read.batch != nullptr && read.batch != follows)) {
            continue;
        }
        if (const auto allocated = read.memory.allocated(); !allocated) {
            fail(read, allocated.error());
        } else if (*allocated) {
            shares_.push_back({&listed_[age], read.bytes - read.sent, age});
        }
    }
    share_budget(ignore_budget ? std::numeric_limits<std::uint64_t>::max() : budget_.available());

    slices_waiting_ = false;
    for (const Share& share : shares_) {
        ReadState& read = **share.read;
        slices_waiting_ |= share.granted < share.remaining;
        if (share.granted > 0) {
            slices.push_back({*share.read, {read.sent, share.granted}});
            read.sent += share.granted;
            ++read.uses;
            if (ignore_budget) {
                counters_.bytes_sent += share.granted;
            } else {
                spend(share.granted);
            }
        }
    }
}

/// The oldest read gets half, so that it cannot starve. The rest goes to those with the least to go.
STILLFRAME_EACH_FRAME void Scheduler::share_budget(std::uint64_t available) {
    const auto grant = [&](Share& share, std::uint64_t most) {
        const std::uint64_t wanted = share.remaining - share.granted;
        const std::uint64_t bytes = wanted <= most ? wanted : most / buffer_alignment * buffer_alignment;
        share.granted += bytes;
        available -= bytes;
    };
    if (!shares_.empty()) {
        grant(shares_.front(), available / 2);
    }
    std::ranges::sort(shares_, {}, [](const Share& share) { return std::pair(share.remaining, share.age); });
    for (Share& share : shares_) {
        grant(share, available);
    }
}

STILLFRAME_EACH_FRAME void Scheduler::end_use(const SharedRead& read, std::uint64_t arrived, const Status& failure) {
    --read->uses;
    if (!failure) {
        fail(*read, failure.error());
    } else if (!read->has_ended()) {
        read->arrived += arrived;
        if (read->uses == 0 && read->arrived == read->bytes) {
            hand_over(read);
        }
    }
    release_if_unused(*read);
}

STILLFRAME_EACH_FRAME void Scheduler::hand_over(const SharedRead& read) {
    read->snapshot = {};
    if (read->memory.buffer().maps_slowly() && read->bytes > tiny_read_bytes) {
        finish_on_worker(read, false);
    } else if (const Status mapped = read->memory.map(read->bytes); !mapped) {
        fail(*read, mapped.error());
    } else if (!read->destination.empty()) {
        finish_on_worker(read, true);
    } else {
        complete(read);
    }
}

/// For the steps that pass over the pixels.
void Scheduler::finish_on_worker(const SharedRead& read, bool is_mapped) {
    read->stage = Stage::finishing;
    worker_.post([this, read, is_mapped] {
        const Status mapped = is_mapped ? Status() : read->memory.map(read->bytes);
        if (mapped && !read->destination.empty()) {
            std::memcpy(read->destination.data(), read->memory.data(), read->bytes);
        }
        const std::lock_guard lock(mutex_);
        if (mapped) {
            complete(read);
        } else {
            fail(*read, mapped.error());
        }
    });
}

STILLFRAME_EACH_FRAME void Scheduler::complete(const SharedRead& read) {
    auto store = borrows_.make();
    store->layout = read->layout;
    store->stamp = read->stamp;
    store->destination = read->destination.data();
    if (read->destination.empty()) {
        store->block = std::move(read->memory);
    }
    read->memory = {};
    read->result.pixels = Access::pixels(std::move(store));

    counters_.latency_frames = budget_.frame() - std::min(budget_.frame(), read->stamp.frame);
    counters_.latency_seconds =
        std::chrono::duration<double>(std::chrono::steady_clock::now() - read->requested).count();
    counters_.peak_latency_frames = std::max(counters_.peak_latency_frames, counters_.latency_frames);
    counters_.peak_latency_seconds = std::max(counters_.peak_latency_seconds, counters_.latency_seconds);
    end(*read, Outcome::done);
    if (read->stage == Stage::unseen) {
        std::erase_if(unseen_, [](const std::weak_ptr<ReadState>& weak) {
            const SharedRead other = weak.lock();
            return !other || other->stage != Stage::unseen;
        });
        unseen_.push_back(read);
    }
}

STILLFRAME_EACH_FRAME void Scheduler::end(ReadState& read, Outcome outcome, const Error& error) {
    if (read.has_ended()) {
        return;
    }
    read.result.outcome = outcome;
    read.result.error = error;
    const bool may_yet_drop = outcome == Outcome::done && read.droppable && read.polled && read.destination.empty();
    read.stage = may_yet_drop ? Stage::unseen : Stage::ended;
    release_if_unused(read);

    --counters_.reads_pending;
    switch (outcome) {
    case Outcome::done: ++counters_.reads_done; break;
    case Outcome::cancelled: ++counters_.reads_cancelled; break;
    case Outcome::dropped: ++counters_.reads_dropped; break;
    default: ++counters_.reads_failed; break;
    }
}

void Scheduler::fail(ReadState& read, const Error& cause) {
    end(read, cause.code() == ErrorCode::device_lost ? Outcome::device_lost : Outcome::failed, cause);
}

bool Scheduler::cancel(ReadState& read) {
    const std::lock_guard lock(mutex_);
    const bool in_time = read.stage < Stage::finishing;
    if (in_time) {
        end(read, Outcome::cancelled);
    }
    return in_time;
}

bool Scheduler::drop_oldest(std::uint64_t bytes) {
    const std::lock_guard lock(mutex_);
    std::uint64_t droppable = 0;
    for (const auto& weak : unseen_) {
        const SharedRead read = weak.lock();
        droppable += read && read->stage == Stage::unseen ? BufferPool::block_bytes(read->bytes) : 0;
    }
    for (const SharedRead& read : listed_) {
        droppable += waits_for_first_slice(*read) ? 2 * BufferPool::block_bytes(read->bytes) : 0;
    }
    if (droppable < bytes) {
        return false;
    }
    for (const auto& weak : unseen_) {
        const SharedRead read = weak.lock();
        if (Stage stage = Stage::unseen; read && read->stage.compare_exchange_strong(stage, Stage::dropped_unseen)) {
            read->result.pixels = {};
            --counters_.reads_done;
            ++counters_.reads_dropped;
            return true;
        }
    }
    const auto oldest =
        std::ranges::find_if(listed_, [](const SharedRead& read) { return waits_for_first_slice(*read); });
    if (oldest != listed_.end()) {
        end(**oldest, Outcome::dropped);
    }
    return oldest != listed_.end();
}

void Scheduler::fail_all(const Error& cause) {
    const std::lock_guard lock(mutex_);
    for (const SharedRead& read : listed_) {
        if (read->stage != Stage::finishing) {
            fail(*read, cause);
        }
    }
}

STILLFRAME_EACH_FRAME_FLAT void Scheduler::take_due(std::vector<SharedRead>& due) {
    const std::lock_guard lock(mutex_);
    held_streams_.clear();
    std::erase_if(listed_, [&](const SharedRead& read) {
        if (read->stream != 0 && std::ranges::find(held_streams_, read->stream) != held_streams_.end()) {
            return false;
        }
        if (read->has_ended()) {
            due.push_back(read);
        } else if (read->stream != 0) {
            held_streams_.push_back(read->stream);
        }
        return read->has_ended();
    });
    listed_count_ = listed_.size();
}

Counters Scheduler::counters() const {
    const std::lock_guard lock(mutex_);
    return counters_;
}

} // namespace stillframe::render
