#include "render/pump.hpp"

#include <algorithm>
#include <utility>

namespace stillframe::render {
namespace {

/// Three frames in flight, of up to two command buffers each, and the frame being recorded.
constexpr std::size_t reserved_batches = 8;
constexpr std::uint32_t largest_reserved_group = 64;
/// Polling this long after the last frame, and not for the first time, counts as a frame of its own.
constexpr std::chrono::milliseconds poll_frame_time(16);

void settle_stills(const Batch& batch, StillState::Stage stage) {
    for (const SharedStill& still : batch.held) {
        if (still->stage == StillState::Stage::recorded && still->maker == &batch) {
            still->stage = stage;
        }
    }
}

} // namespace

Status Pump::reserve(std::uint32_t operations) {
    {
        const std::lock_guard lock(batches_mutex_);
        while (batches_.size() < reserved_batches) {
            if (Status added = add_batch(); !added) {
                return added;
            }
        }
        for (Batch* batch : free_batches_) {
            batch->reads.reserve(operations);
            batch->held.reserve(operations);
            batch->answers.reserve(reserved_batches);
            batch->admissions.reserve(std::min(operations, largest_reserved_group));
            if (Status reserved = batch->recording->reserve(operations); !reserved) {
                return reserved;
            }
        }
    }
    // A callback may be waiting for this thread, if it is destroying the Gpu.
    if (const std::unique_lock lock(delivery_mutex_, std::try_to_lock); lock) {
        due_.reserve(operations);
    }
    const std::lock_guard lock(mutex_);
    running_batches_.reserve(reserved_batches);
    running_transfers_.reserve(reserved_batches);
    slices_.reserve(operations);
    while (free_transfers_.size() + running_transfers_.size() < reserved_batches) {
        if (Status added = add_transfer(); !added) {
            return added;
        }
    }
    for (Transfer& transfer : free_transfers_) {
        transfer.slices.reserve(operations);
    }
    return {};
}

Status Pump::add_batch() {
    auto recording = resources_.backend->make_recording();
    if (recording) {
        batches_.push_back(std::make_unique<Batch>());
        batches_.back()->recording = std::move(*recording);
        free_batches_.push_back(batches_.back().get());
    }
    return recording;
}

Status Pump::add_transfer() {
    auto download = resources_.backend->make_download();
    if (download) {
        free_transfers_.push_back({std::move(*download), {}});
    }
    return download;
}

Result<Batch*> Pump::open(void* commands) {
    // What the GPU has finished with is reused in this very frame.
    if (const std::unique_lock lock(mutex_, std::try_to_lock); lock) {
        retire();
    }
    const std::lock_guard lock(batches_mutex_);
    if (const Status added = free_batches_.empty() ? add_batch() : Status(); !added) {
        return added.error();
    }
    Batch* batch = free_batches_.back();
    free_batches_.pop_back();
    batch->open = true;
    batch->recording->begin(commands);
    return batch;
}

void Pump::recycle(Batch& batch) {
    batch.recording->reset();
    batch.reads.clear();
    batch.held.clear();
    batch.answers.clear();
    batch.leftovers.clear();
    batch.direct_bytes = batch.read_memory = 0;
    batch.recorded = batch.open = false;
    const std::lock_guard lock(batches_mutex_);
    free_batches_.push_back(&batch);
}

void Pump::thrown_away(Batch& batch) {
    settle_stills(batch, StillState::Stage::thrown_away);
    scheduler_.thrown_away(batch);
    recycle(batch);
}

/// Lets players, other Works and the scheduler rely on what the batch recorded.
void Pump::publish(Batch& batch) {
    batch.open = false;
    settle_stills(batch, StillState::Stage::submitted);
    for (Answer& answer : batch.answers) {
        if (answer.captured) {
            answer.run->settle_capture(play::CaptureState::taken, std::move(answer.captured));
        }
        answer.run->answer(answer.request);
    }
    batch.answers.clear();
    scheduler_.submitted(batch);
}

Status Pump::submitted(Batch* batch, void* queue, std::uint64_t frame) {
    Status status;
    {
        const std::lock_guard lock(mutex_);
        submitter_ = std::this_thread::get_id();
        submitted_since_poll_ = true;
        last_refill_ = Clock::now();
        scheduler_.enter_frame(frame);
        retire();
        if (batch != nullptr) {
            status = batch->recorded ? batch->recording->submitted(queue) : Status();
            observe(status);
            publish(*batch);
            if ((batch->recorded && status) || lost_) {
                running_batches_.push_back(batch);
            } else {
                scheduler_.finished(*batch, status);
                recycle(*std::exchange(batch, nullptr));
            }
        }
        // Waiting for the frame on the transfer queue would hold up the host's own uploads behind it.
        const bool same_queue = !resources_.backend->capabilities().transfer_queue;
        const Status sent = send_slices(same_queue ? batch : nullptr, queue, false);
        status = status ? sent : status;
    }
    deliver();
    return status ? health() : status;
}

void Pump::retire() {
    const auto has_finished = [this](Submission& submission) {
        const Result<bool> finished = lost_ ? Result<bool>(false) : submission.test();
        observe(finished);
        return *finished;
    };
    std::erase_if(running_batches_, [&](Batch* batch) {
        const bool finished = has_finished(*batch->recording);
        if (finished) {
            scheduler_.finished(*batch, {});
            recycle(*batch);
        }
        return finished;
    });
    for (auto transfer = running_transfers_.begin(); transfer != running_transfers_.end();) {
        if (!has_finished(*transfer->download)) {
            ++transfer;
            continue;
        }
        scheduler_.finished(transfer->slices, {});
        transfer->slices.clear();
        transfer->download->reset();
        free_transfers_.push_back(std::move(*transfer));
        transfer = running_transfers_.erase(transfer);
    }
    resources_.surfaces.sweep();
}

/// Ends each pump, so it also brings the count that `idle` reads up to date.
Status Pump::send_slices(const Batch* follows, void* queue, bool ignore_budget) {
    Status status;
    if (!lost_) {
        scheduler_.cut_slices(slices_, follows, ignore_budget);
    }
    if (!slices_.empty()) {
        status = free_transfers_.empty() ? add_transfer() : Status();
        for (const Slice& slice : slices_) {
            const ReadState& read = *slice.read;
            status = status
                         ? free_transfers_.back().download->add(
                               read.snapshot.buffer(), {read.snapshot.offset() + slice.range.offset, slice.range.bytes},
                               read.memory.buffer(), read.memory.offset() + slice.range.offset)
                         : status;
        }
        status = status ? free_transfers_.back().download->submit(queue) : status;
        observe(status);
        if (status) {
            free_transfers_.back().slices.swap(slices_);
            running_transfers_.push_back(std::move(free_transfers_.back()));
            free_transfers_.pop_back();
        } else {
            scheduler_.finished(slices_, status);
            slices_.clear();
            if (!free_transfers_.empty()) {
                free_transfers_.back().download->reset();
            }
        }
    }
    in_flight_count_ = running_batches_.size() + running_transfers_.size();
    return status;
}

bool Pump::may_submit() const {
    return resources_.backend->capabilities().queues_locked || submitter_ == std::this_thread::get_id();
}

Status Pump::poll() {
    if (idle()) {
        return health();
    }
    Status status;
    // Whoever holds the lock is doing this very work.
    if (const std::unique_lock lock(mutex_, std::try_to_lock); lock) {
        retire();
        if (!std::exchange(submitted_since_poll_, false) && Clock::now() - last_refill_ >= poll_frame_time) {
            last_refill_ = Clock::now();
            scheduler_.refill_budget();
        }
        status = may_submit() ? send_slices(nullptr, nullptr, false) : Status();
    }
    deliver();
    return status ? health() : status;
}

void Pump::advance_while_waiting(bool owns_queues) {
    {
        std::unique_lock lock(mutex_);
        // While the thread that submits frames is waiting, there are no frames for a budget to protect.
        if (!owns_queues && submitter_ != std::this_thread::get_id()) {
            lock.unlock();
            poll();
            return;
        }
        retire();
        send_slices(nullptr, nullptr, true); // A failure reaches the reads that it concerns.
    }
    deliver();
}

Status Pump::drain(std::chrono::milliseconds timeout) {
    bool inside_callback = false;
    const auto drained = [&] {
        const std::unique_lock lock(delivery_mutex_, std::try_to_lock);
        inside_callback = lock && delivering_;
        return lock && (inside_callback || idle() || (lost_ && scheduler_.idle()));
    };
    if (!wait_until(drained, timeout, true)) {
        return Error::fixed(ErrorCode::timeout, "the GPU did not finish in time");
    }
    if (inside_callback) {
        return Error::fixed(ErrorCode::invalid_argument, "drain inside a callback would wait for that very callback");
    }
    return health();
}

void Pump::deliver() {
    if (lost_) {
        scheduler_.fail_all(health().error());
    }
    const std::unique_lock lock(delivery_mutex_, std::try_to_lock);
    if (!lock || delivering_) {
        return;
    }
    delivering_ = true;
    // Reads that end meanwhile, in a callback's own poll or wait, would otherwise be late by a frame.
    for (scheduler_.take_due(due_); !due_.empty(); scheduler_.take_due(due_)) {
        while (next_due_ < due_.size()) {
            const SharedRead read = std::move(due_[next_due_++]);
            if (auto on_done = std::move(read->on_done)) {
                ReadResult& result = read->result;
                on_done({result.outcome, result.error, std::move(result.pixels), result.tag});
            }
        }
        due_.clear();
        next_due_ = 0;
    }
    deliver_notices();
    delivering_ = false;
}

void Pump::post_notice(Callback<void()> notice) {
    const std::lock_guard lock(notices_mutex_);
    notices_.push_back(std::move(notice));
}

void Pump::deliver_notices() {
    while (notices_expected_ != 0) {
        std::unique_lock lock(notices_mutex_);
        if (notices_.empty()) {
            return;
        }
        Callback<void()> notice = std::move(notices_.front());
        notices_.pop_front();
        lock.unlock();
        --notices_expected_;
        notice();
    }
}

void Pump::close() {
    for (const auto& batch : batches_) {
        if (batch->open) {
            thrown_away(*batch);
        }
    }
    {
        // If this is inside a callback, the outer delivery will find nothing left to do.
        const std::lock_guard lock(delivery_mutex_);
        delivering_ = false;
        while (drain(std::chrono::hours(1)).error().code() == ErrorCode::timeout) {
        }
    }
    const std::lock_guard lock(mutex_);
    // Only a lost device leaves any running. Destroying one waits until that device lets go of it.
    for (Transfer& transfer : running_transfers_) {
        transfer.download.reset();
    }
    for (const auto& batch : batches_) {
        batch->recording.reset();
    }
    for (Transfer& transfer : running_transfers_) {
        scheduler_.finished(transfer.slices, health());
    }
    for (Batch* batch : running_batches_) {
        scheduler_.finished(*batch, health());
    }
    running_transfers_.clear();
    free_transfers_.clear();
    running_batches_.clear();
    free_batches_.clear();
    batches_.clear();
    in_flight_count_ = 0;
}

void Pump::observe(const Status& status) {
    if (status.error().code() == ErrorCode::device_lost) {
        lost_ = true;
    }
}

Status Pump::health() const {
    return lost_ ? Error::fixed(ErrorCode::device_lost, "the device was lost") : Status();
}

} // namespace stillframe::render
