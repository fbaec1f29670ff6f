#include <stillframe/recorder.hpp>

#include "media/backlog.hpp"
#include "media/errors.hpp"
#include "media/os.hpp"
#include "media/sink.hpp"
#include "media/ticket.hpp"

#include <algorithm>
#include <condition_variable>
#include <mutex>
#include <thread>

namespace stillframe {
namespace media {

/// What a Recorder shares with the reads that are on their way to it: a queue, and the thread that empties it.
class Recording : public std::enable_shared_from_this<Recording> {
public:
    Recording(std::string_view path, const RecorderOptions& options)
        : path_(path), offline_(options.mode == RecordMode::offline),
          capacity_(options.queue_frames != 0 ? options.queue_frames : default_queue_frames) {
        queue_.reserve(capacity_);
    }
    Recording(const Recording&) = delete;
    Recording& operator=(const Recording&) = delete;
    ~Recording() {
        if (thread_.joinable()) {
            thread_.join();
        }
    }

    Status open(const RecorderOptions& options) {
        if (const auto type = video_type(path_)) {
            auto video = open_video(path_, *type, options, abandoned_, [this] { relieve_queue(); });
            if (!video) {
                return video.error();
            }
            backlog_sink_ = options.queue_frames == 0 && !offline_ ? video->get() : nullptr;
            sink_ = std::move(*video);
        } else {
            auto sequence = open_sequence(path_, options);
            if (!sequence) {
                return sequence.error();
            }
            sink_ = std::move(*sequence);
        }
        wish_ = sink_->wish();
        thread_ = std::thread([this] { run(); });
        return {};
    }

    ReadRequest request() {
        const std::lock_guard lock(mutex_);
        return {.output = wish_.output,
                .size = wish_.size,
                .alpha = wish_.alpha,
                .row_alignment = wish_.row_alignment,
                .overflow = offline_ ? Overflow::wait : Overflow::refuse,
                .stream = reinterpret_cast<std::uintptr_t>(this)};
    }

    /// If it gives true, `receive` must follow.
    bool offer() {
        const std::lock_guard lock(mutex_);
        ++counters_.offered;
        if (stopped_) {
            ++counters_.dropped;
            return false;
        }
        ++reading_;
        return true;
    }

    void receive(ReadResult result) {
        std::unique_lock lock(mutex_);
        if (offline_ && result.pixels) {
            progressed_.wait(lock, [this] { return queue_.size() < capacity_ || given_up_; });
        }
        --reading_;
        if (!result.pixels) {
            ++counters_.dropped;
            const bool failed = offline_ || result.outcome == Outcome::failed || result.outcome == Outcome::device_lost;
            // After a cancel, reads may well end without pixels.
            if (failed && !given_up_) {
                keep_first_failure(take_error(result));
                stopped_ = true;
            }
            // In real time, the frames that are waiting are as good as those that were written.
            if (offline_) {
                give_up();
            }
        } else if (given_up_) {
            ++counters_.dropped;
        } else if (queue_.size() == capacity_) {
            // Keeping the newer of the two makes the recording end when the host's frames did.
            std::swap(queue_.back(), result.pixels);
            ++counters_.dropped;
        } else {
            queue_.push_back(std::move(result.pixels));
        }
        lock.unlock();
        work_changed_.notify_one();
    }

    void stop() {
        const std::lock_guard lock(mutex_);
        stopped_ = true;
        work_changed_.notify_one();
    }

    void cancel() {
        const std::lock_guard lock(mutex_);
        give_up();
    }

    /// For the Recorder's destructor.
    void leave() {
        std::unique_lock lock(mutex_);
        if (offline_ && !stopped_) {
            give_up();
        }
        lock.unlock();
        finish();
    }

    Status finish() {
        stop();
        std::unique_lock lock(mutex_);
        if (reading_ != 0 && !given_up_) {
            return Error::fixed(ErrorCode::not_submitted,
                                "a frame has not reached the Recorder yet; submit its Work and call Gpu::drain first");
        }
        progressed_.wait(lock, [this] { return finished_; });
        lock.unlock();
        return status();
    }

    bool finished() {
        const std::lock_guard lock(mutex_);
        return finished_;
    }

    Status status() {
        const std::lock_guard lock(mutex_);
        return naming("record", path_, failure_);
    }

    RecorderCounters counters() {
        const std::lock_guard lock(mutex_);
        RecorderCounters counters = counters_;
        counters.pending = counters.offered - counters.written - counters.dropped;
        return counters;
    }

private:
    static constexpr std::size_t default_queue_frames = 8;

    /// Takes and writes no more frames. The mutex is held.
    void give_up() {
        if (finished_) {
            return;
        }
        given_up_ = stopped_ = true;
        abandoned_ = offline_;
        work_changed_.notify_one();
        progressed_.notify_all();
    }

    void keep_first_failure(Status status) {
        if (failure_.ok()) {
            failure_ = std::move(status);
        }
    }

    void run() {
        if (!offline_) {
            os::lower_thread_priority();
        }
        write_frames();
        const std::size_t copies = backlog_.size();
        backlog_.clear();

        std::unique_lock lock(mutex_);
        counters_.dropped += copies + queue_.size();
        std::vector<Pixels> unwritten = std::move(queue_);
        const bool any_written = counters_.written > 0;
        lock.unlock();
        unwritten.clear();
        const Status closed = guarded([&] { return close(any_written); });
        sink_.reset();

        lock.lock();
        keep_first_failure(closed);
        finished_ = true;
        progressed_.notify_all();
    }

    void write_frames() {
        constexpr std::chrono::milliseconds tending_period(50);
        std::unique_lock lock(mutex_);
        const auto waiting = [this] { return !backlog_.empty() || !queue_.empty(); };
        const auto over = [&] { return given_up_ || (stopped_ && reading_ == 0 && !waiting()); };
        for (;;) {
            work_changed_.wait_for(lock, tending_period, [&] { return over() || waiting(); });
            if (over()) {
                return;
            }
            const bool has_frame = waiting();
            Pixels queued = has_frame && backlog_.empty() ? pop_queue() : Pixels();
            lock.unlock();
            const Status status = guarded([&] { return has_frame ? write_next(std::move(queued)) : sink_->tend(); });
            lock.lock();
            (status ? counters_.written : counters_.dropped) += has_frame ? 1 : 0;
            if (!status) {
                give_up();
                keep_first_failure(status);
            }
        }
    }

    /// Writes `queued`, or without one the oldest frame of the backlog.
    Status write_next(Pixels queued) {
        if (queued) {
            relieve_queue();
            return sink_->write(std::move(queued));
        }
        Backlog::Copy copy = backlog_.pop();
        relieve_queue();
        Status status = backlog_sink_->write_view(copy.view(), copy.stamp);
        backlog_.recycle(std::move(copy));
        return status;
    }

    /// The mutex is held.
    Pixels pop_queue() {
        Pixels frame = std::move(queue_.front());
        queue_.erase(queue_.begin());
        sink_->expect(frame.layout().size);
        wish_ = sink_->wish();
        progressed_.notify_all();
        return frame;
    }

    /// Moves frames that pile up to the backlog, so the queue fills, and frames are dropped, only once that is full.
    /// A longer queue would make the Gpu's pool grow, at the frame thread's cost.
    void relieve_queue() {
        while (backlog_sink_ != nullptr) {
            std::unique_lock lock(mutex_);
            if (given_up_ || queue_.size() < 2) {
                return;
            }
            // It stays put: other threads change only the back of the queue, within its reserved room.
            const Pixels& oldest = queue_.front();
            lock.unlock();
            if (!backlog_.push(oldest)) {
                return;
            }
            lock.lock();
            const Pixels copied = pop_queue();
            lock.unlock();
        }
    }

    /// A real-time recording keeps what it has, even after a failure.
    Status close(bool any_written) {
        if (abandoned_) {
            return cancellation();
        }
        return any_written ? sink_->close() : Error::fixed(ErrorCode::empty, "no frame was recorded");
    }

    const std::string path_;
    const bool offline_;
    const std::size_t capacity_;
    std::atomic<bool> abandoned_ = false;
    std::unique_ptr<Sink> sink_;
    VideoSink* backlog_sink_ = nullptr; ///< The same, if this recording uses its backlog.
    Backlog backlog_;                   ///< Older than all of `queue_`. Only the recording's thread uses it.

    std::mutex mutex_;
    std::condition_variable work_changed_; ///< For the recording's thread.
    std::condition_variable progressed_;   ///< For the host's.
    std::vector<Pixels> queue_;
    Sink::Wish wish_;
    std::size_t reading_ = 0;
    bool stopped_ = false;
    bool given_up_ = false;
    bool finished_ = false;
    Status failure_;
    RecorderCounters counters_;

    std::thread thread_;
};

namespace {

Result<RecorderOptions> with_defaults(RecorderOptions options) {
    constexpr std::uint32_t longest_queue = 1024;
    const bool fps_in_range = options.fps >= 0.01 && options.fps <= 1000;
    if (options.fps != 0 && !fps_in_range) {
        return Error::fixed(ErrorCode::invalid_argument, "fps must be 0.01 to 1000");
    }
    if (options.queue_frames > longest_queue) {
        return base::make_error(ErrorCode::invalid_argument, "queue_frames must be at most ", longest_queue);
    }
    if (options.timeout.count() < 0) {
        return Error::fixed(ErrorCode::invalid_argument, "timeout must not be negative");
    }
    options.fps = options.fps != 0 ? options.fps : 60;
    options.timeout = options.timeout.count() != 0 ? options.timeout : std::chrono::seconds(30);
    options.ffmpeg = options.ffmpeg.empty() ? "ffmpeg" : options.ffmpeg;
    return options;
}

Error not_started() {
    return Error::fixed(ErrorCode::closed, "the Recorder was not started");
}

} // namespace
} // namespace media

Result<Recorder> Recorder::start(PathRef path, const RecorderOptions& options) {
    std::shared_ptr<media::Recording> recording;
    const Status opened = media::guarded([&]() -> Status {
        if (Status status = media::check_name(path.text()); !status) {
            return status;
        }
        const Result<RecorderOptions> filled = media::with_defaults(options);
        if (!filled) {
            return filled.error();
        }
        recording = std::make_shared<media::Recording>(path.text(), *filled);
        return recording->open(*filled);
    });
    if (!opened) {
        return media::naming("record", path.text(), opened).error();
    }
    Recorder recorder;
    recorder.recording_ = std::move(recording);
    return recorder;
}

Recorder& Recorder::operator=(Recorder&& other) noexcept {
    Recorder ending(std::move(other));
    std::swap(recording_, ending.recording_);
    return *this;
}

Recorder::~Recorder() {
    if (recording_) {
        recording_->leave();
    }
}

ReadRequest Recorder::frame() {
    ReadRequest read = request();
    if (recording_ && recording_->offer()) {
        read.keeps_pixels = true;
        read.on_done = media::Ticket(*recording_);
    }
    return read;
}

ReadRequest Recorder::request() const {
    return recording_ ? recording_->request() : ReadRequest{.output = Output::nv12};
}

void Recorder::add(Pixels pixels) {
    frame().on_done({.outcome = pixels ? Outcome::done : Outcome::failed, .pixels = std::move(pixels)});
}

void Recorder::stop() {
    if (recording_) {
        recording_->stop();
    }
}

void Recorder::cancel() {
    if (recording_) {
        recording_->cancel();
    }
}

Status Recorder::finish() {
    return recording_ ? recording_->finish() : media::not_started();
}

bool Recorder::finished() const {
    return !recording_ || recording_->finished();
}

Status Recorder::status() const {
    return recording_ ? recording_->status() : media::not_started();
}

RecorderCounters Recorder::counters() const {
    return recording_ ? recording_->counters() : RecorderCounters{};
}

} // namespace stillframe
