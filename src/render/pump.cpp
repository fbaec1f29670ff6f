#include "render/pump.hpp"

#include "base/hot_code.hpp"

#include <algorithm>
#include <utility>

namespace stillframe::render {
namespace {

constexpr std::uint32_t largest_reserved_group = 64;
/// Polling this long after the last frame, and not for the first time, counts as a frame of its own.
constexpr std::chrono::milliseconds poll_frame_time(16);
/// So does a frame whose number has stood still this long, as a paused game's may.
constexpr std::chrono::milliseconds longest_frame_time(100);

STILLFRAME_EACH_FRAME void settle_stills(const Batch& batch, StillState::Stage stage) {
    for (const SharedStill& still : batch.held) {
        if (still->stage == StillState::Stage::recorded && still->maker == &batch) {
            still->stage = stage;
        }
    }
}

} // namespace

// A preload reserves while frames go on, so nothing here calls the driver under a lock.
Status Pump::reserve(std::uint32_t operations) {
    Status status;
    for (std::uint32_t i = 0; status && i < works_in_flight_; ++i) {
        status = reserve_batch(operations);
    }
    reserve_due(operations);
    std::unique_lock lock(mutex_);
    while (status && free_transfers_.size() + running_transfers_.size() < works_in_flight_) {
        lock.unlock();
        auto download = resources_.backend->make_download();
        lock.lock();
        status = add_transfer(std::move(download));
    }
    running_batches_.reserve(works_in_flight_);
    running_transfers_.reserve(works_in_flight_);
    free_transfers_.reserve(works_in_flight_);
    slices_.reserve(operations);
    for (auto* transfers : {&free_transfers_, &running_transfers_}) {
        for (Transfer& transfer : *transfers) {
            transfer.slices.reserve(operations);
        }
    }
    return status;
}

/// The lock of deliveries is not to be had: a callback that is destroying the Gpu may be waiting for this thread.
void Pump::reserve_due(std::size_t reads) {
    const std::lock_guard lock(inbox_mutex_);
    if (reads > due_capacity_) {
        larger_due_.reserve(reads);
        due_capacity_ = reads;
    }
}

/// Brings one more batch up to `operations`. One that is in use cannot grow, so a new one takes its place.
Status Pump::reserve_batch(std::uint32_t operations) {
    Result<Batch*> taken = nullptr;
    {
        const std::lock_guard lock(batches_mutex_);
        const auto suffices = [&](const auto& batch) { return batch->reserved_operations >= operations; };
        if (std::cmp_greater_equal(std::ranges::count_if(batches_, suffices), works_in_flight_)) {
            return {};
        }
        if (const auto short_one = std::ranges::find_if_not(free_batches_, suffices);
            short_one != free_batches_.end()) {
            taken = *short_one;
            (*taken)->reserved_operations = operations;
            free_batches_.erase(short_one);
        }
    }
    taken = *taken != nullptr ? taken : make_batch(operations);
    if (!taken) {
        return taken;
    }
    Batch& batch = **taken;
    batch.reads.reserve(operations);
    batch.held.reserve(operations);
    batch.pipelines.reserve(operations);
    batch.answers.reserve(works_in_flight_);
    batch.admissions.reserve(std::min(operations, largest_reserved_group));
    Status reserved = batch.recording->reserve(operations);
    if (!reserved) {
        const std::lock_guard lock(batches_mutex_);
        batch.reserved_operations = 0;
    }
    recycle(batch);
    return reserved;
}

Result<Batch*> Pump::make_batch(std::uint32_t operations) {
    auto recording = resources_.backend->make_recording();
    if (!recording) {
        return recording.error();
    }
    const std::lock_guard lock(batches_mutex_);
    batches_.push_back(std::make_unique<Batch>());
    batches_.back()->recording = std::move(*recording);
    batches_.back()->reserved_operations = operations;
    free_batches_.reserve(batches_.capacity());
    return batches_.back().get();
}

Status Pump::add_transfer(Result<std::unique_ptr<Download>> download) {
    if (download) {
        free_transfers_.push_back({std::move(*download), {}});
    }
    return download.error();
}

STILLFRAME_EACH_FRAME Result<Batch*> Pump::open(void* commands) {
    // What the GPU has finished with is reused in this very frame.
    if (const std::unique_lock lock(mutex_, std::try_to_lock); lock) {
        retire();
    }
    Result<Batch*> batch = nullptr;
    if (const std::lock_guard lock(batches_mutex_); !free_batches_.empty()) {
        batch = free_batches_.back();
        free_batches_.pop_back();
    }
    batch = *batch != nullptr ? batch : make_batch(0);
    if (batch) {
        (*batch)->open = true;
        (*batch)->recording->begin(commands);
    }
    return batch;
}

STILLFRAME_EACH_FRAME void Pump::recycle(Batch& batch) {
    batch.recording->reset();
    batch.reads.clear();
    batch.held.clear();
    batch.pipelines.clear();
    batch.answers.clear();
    batch.leftovers.clear();
    batch.direct_bytes = batch.read_memory = 0;
    batch.recorded = batch.open = false;
    const std::lock_guard lock(batches_mutex_);
    auto place = free_batches_.end();
    while (place != free_batches_.begin() && place[-1]->reserved_operations > batch.reserved_operations) {
        --place;
    }
    free_batches_.insert(place, &batch);
}

void Pump::add_to_backlog(Batch& batch) {
    batch.ticket = backlog_.begin(1 + batch.reads.size());
    for (const SharedRead& read : batch.reads) {
        read->ticket = batch.ticket;
    }
}

void Pump::thrown_away(Batch& batch) {
    ++batch.life;
    settle_stills(batch, StillState::Stage::thrown_away);
    add_to_backlog(batch);
    scheduler_.thrown_away(batch);
    backlog_.end(batch.ticket);
    recycle(batch);
}

/// Lets players, other Works and the scheduler rely on what the batch recorded.
STILLFRAME_EACH_FRAME void Pump::publish(Batch& batch) {
    ++batch.life;
    batch.open = false;
    settle_stills(batch, StillState::Stage::submitted);
    for (Answer& answer : batch.answers) {
        if (answer.captured) {
            answer.run->settle_capture(play::CaptureState::taken, std::move(answer.captured));
        }
        answer.run->answer(answer.request);
    }
    batch.answers.clear();
    add_to_backlog(batch);
    scheduler_.submitted(batch);
}

void Pump::finish(Batch& batch, const Status& failure) {
    const Backlog::Ticket ticket = batch.ticket;
    scheduler_.finished(batch, failure);
    recycle(batch);
    backlog_.end(ticket);
}

STILLFRAME_EACH_FRAME Status Pump::submitted(Batch* batch, void* queue, std::uint64_t frame) {
    Status status;
    {
        const std::lock_guard lock(mutex_);
        submitter_ = std::this_thread::get_id();
        submitted_since_poll_ = true;
        if (const auto now = Clock::now(); scheduler_.enter_frame(frame) || now - last_refill_ >= longest_frame_time) {
            last_refill_ = now;
            scheduler_.refill_budget();
        }
        retire();
        if (batch != nullptr) {
            status = batch->recorded ? batch->recording->submitted(queue) : Status();
            observe(status);
            publish(*batch);
            if ((batch->recorded && status) || lost_) {
                running_batches_.push_back(batch);
            } else {
                finish(*std::exchange(batch, nullptr), status);
            }
        }
        // Waiting for the frame on the transfer queue would hold up the host's own uploads behind it.
        const bool same_queue = !device_.transfer_queue;
        const Status sent = send_slices(same_queue ? batch : nullptr, queue, false);
        status = status ? sent : status;
    }
    deliver();
    return status ? health() : status;
}

STILLFRAME_EACH_FRAME void Pump::retire() {
    const auto has_finished = [this](Submission& submission) {
        const Result<bool> finished = lost_ ? Result<bool>(false) : submission.test();
        observe(finished);
        return *finished;
    };
    std::erase_if(running_batches_, [&](Batch* batch) {
        const bool finished = has_finished(*batch->recording);
        if (finished) {
            finish(*batch, {});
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
STILLFRAME_EACH_FRAME Status Pump::send_slices(const Batch* follows, void* queue, bool ignore_budget) {
    Status status;
    if (!lost_) {
        scheduler_.cut_slices(slices_, follows, ignore_budget);
    }
    if (!slices_.empty()) {
        status = free_transfers_.empty() ? add_transfer(resources_.backend->make_download()) : Status();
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
    return device_.queues_locked || submitter_ == std::this_thread::get_id();
}

bool Pump::submits_elsewhere() const {
    return !may_submit() && submitter_ != std::thread::id();
}

STILLFRAME_EACH_FRAME Status Pump::poll() {
    if (idle()) {
        return health();
    }
    Status status;
    // Whoever holds the lock is doing this very work.
    if (const std::unique_lock lock(mutex_, std::try_to_lock); lock) {
        if (device_.one_thread) {
            submitter_ = std::this_thread::get_id(); // The context may have moved here since the last frame.
        }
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
            if (!device_.one_thread) {
                poll();
            }
            return;
        }
        retire();
        send_slices(nullptr, nullptr, true); // A failure reaches the reads that it concerns.
    }
    deliver();
}

Status Pump::drain(std::chrono::milliseconds timeout) {
    bool inside_callback = false;
    const Backlog::Mark mark(backlog_);
    const auto drained = [&] {
        const std::unique_lock lock(delivery_mutex_, std::try_to_lock);
        inside_callback = lock && delivering_;
        // Alone, it also waits for what its callbacks submit. Beside another thread, that might never end.
        return (mark.overtaken() && mark.reached()) ||
               (lock && (inside_callback || idle() || (lost_ && scheduler_.idle())));
    };
    if (!wait_until(drained, timeout, true)) {
        return Error::fixed(ErrorCode::timeout, "the GPU did not finish in time");
    }
    if (inside_callback) {
        return Error::fixed(ErrorCode::invalid_argument, "drain inside a callback would wait for that very callback");
    }
    return health();
}

STILLFRAME_EACH_FRAME void Pump::deliver() {
    if (lost_) {
        scheduler_.fail_all(health().error());
    }
    const std::unique_lock lock(delivery_mutex_, std::try_to_lock);
    if (!lock || delivering_) {
        return;
    }
    delivering_ = true;
    if (due_.empty() && due_.capacity() < due_capacity_) {
        const std::lock_guard inbox(inbox_mutex_);
        due_.swap(larger_due_);
    }
    // Reads that end meanwhile, in a callback's own poll or wait, would otherwise be late by a frame. Only a round
    // with an older read earns another, or a thread that keeps submitting could hold this one here.
    const Backlog::Ticket horizon = backlog_.latest();
    while (deliver_due(horizon)) {
    }
    deliver_notices();
    delivering_ = false;
}

/// Returns whether any of the reads was submitted by `horizon`.
STILLFRAME_EACH_FRAME bool Pump::deliver_due(Backlog::Ticket horizon) {
    bool any_older = false;
    scheduler_.take_due(due_);
    while (next_due_ < due_.size()) {
        const SharedRead read = std::move(due_[next_due_++]);
        if (auto on_done = std::move(read->on_done)) {
            ReadResult& result = read->result;
            on_done({result.outcome, result.error, std::move(result.pixels), result.tag});
        }
        any_older |= read->ticket <= horizon;
        backlog_.end(read->ticket);
    }
    due_.clear();
    next_due_ = 0;
    return any_older;
}

Backlog::Ticket Pump::expect_notice() {
    ++notices_expected_;
    return backlog_.begin(1);
}

void Pump::post_notice(Backlog::Ticket ticket, Callback<void()> notice) {
    const std::lock_guard lock(inbox_mutex_);
    notices_.emplace_back(ticket, std::move(notice));
}

STILLFRAME_EACH_FRAME void Pump::deliver_notices() {
    while (notices_expected_ != 0) {
        std::unique_lock lock(inbox_mutex_);
        if (notices_.empty()) {
            return;
        }
        auto [ticket, notice] = std::move(notices_.front());
        notices_.pop_front();
        lock.unlock();
        --notices_expected_;
        notice();
        backlog_.end(ticket);
    }
}

void Pump::close() {
    {
        // Another thread may be retiring batches, inside Read::wait.
        const std::lock_guard lock(mutex_);
        for (const auto& batch : batches_) {
            if (batch->open) {
                thrown_away(*batch);
            }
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
    // The batches themselves stay, since a read that was waiting for memory still looks at its own.
    for (const auto& batch : batches_) {
        batch->reads.clear();
        batch->held.clear();
        batch->pipelines.clear();
        batch->leftovers.clear();
    }
    in_flight_count_ = 0;
    closed_ = true;
}

void Pump::observe(const Status& status) {
    if (status.error().code() == ErrorCode::device_lost) {
        lost_ = true;
    }
}

STILLFRAME_EACH_FRAME Status Pump::health() const {
    if (lost_) {
        return Error::fixed(ErrorCode::device_lost, "the device was lost");
    }
    return closed_ ? Error::fixed(ErrorCode::closed, "the Gpu has been destroyed") : Status();
}

} // namespace stillframe::render
