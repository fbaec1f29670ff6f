#include <stillframe/saver.hpp>

#include "base/worker.hpp"
#include "media/errors.hpp"
#include "media/names.hpp"
#include "media/os.hpp"
#include "media/picture_file.hpp"
#include "media/ticket.hpp"

#include <algorithm>
#include <condition_variable>
#include <deque>
#include <mutex>
#include <thread>
#include <vector>

namespace stillframe {
namespace media {

/// What a Saver shares with the reads that are on their way to it.
class SaveQueue : public std::enable_shared_from_this<SaveQueue> {
public:
    /// Jobs are reused, and keep the memory of their path.
    struct Job {
        std::string path;
        SaveOptions options;
        std::optional<std::chrono::system_clock::time_point> auto_name_time;
        ReadResult read;
        std::thread::id runner; ///< While it is being written.
    };

    explicit SaveQueue(SaverOptions options) : clock_(std::move(options.clock)) {
        constexpr std::uint32_t most_workers = 64;
        // Without threads, saves are made by whoever delivers them. Without memory, `open` reports it.
        guarded([&]() -> Status {
            while (workers_.size() < std::clamp(options.workers, 1U, most_workers)) {
                workers_.emplace_back().post(os::lower_thread_priority);
            }
            return grow();
        });
    }

    /// Null if there was no memory for it, in which case the save has already ended as failed.
    Job* open(std::string_view path, SaveOptions& options) {
        std::optional<std::chrono::system_clock::time_point> time;
        if (options.auto_name) {
            time = clock_ ? clock_() : std::chrono::system_clock::now();
        }
        std::unique_lock lock(mutex_);
        ++counters_.requested;
        ++counters_.pending;
        const Status status = guarded([&]() -> Status {
            if (free_.empty()) {
                grow();
            }
            free_.back()->path = path;
            return {};
        });
        if (!status) {
            count(Outcome::failed, status);
            lock.unlock();
            options.on_saved({Outcome::failed, status.error(), path});
            return nullptr;
        }
        Job* job = free_.back();
        free_.pop_back();
        job->options = std::move(options);
        job->auto_name_time = time;
        ++reading_;
        return job;
    }

    void receive(Job* job, ReadResult result) {
        job->read = std::move(result);
        {
            const std::lock_guard lock(mutex_);
            --reading_;
            ++writing_;
        }
        if (workers_.empty()) {
            run(*job);
            return;
        }
        // One path always goes to one worker, so the later of two saves to it is the one that stays.
        workers_[std::hash<std::string>{}(job->path) % workers_.size()].post([this, job] { run(*job); });
    }

    Status wait() {
        std::unique_lock lock(mutex_);
        if (std::ranges::contains(jobs_, std::this_thread::get_id(), &Job::runner)) {
            return Error::fixed(ErrorCode::invalid_argument, "Saver::wait was called inside on_saved");
        }
        idle_.wait(lock, [this] { return writing_ == 0; });
        if (first_failure_.ok() && reading_ != 0) {
            return Error::fixed(ErrorCode::not_submitted,
                                "a read has not reached the Saver yet; submit its Work and call Gpu::drain first");
        }
        return std::exchange(first_failure_, {});
    }

    SaverCounters counters() {
        const std::lock_guard lock(mutex_);
        return counters_;
    }

    void finish() {
        for (base::Worker& worker : workers_) {
            worker.finish();
        }
    }

private:
    /// Makes more jobs, and room for all of them in every list.
    Status grow() {
        constexpr std::size_t first_jobs = 32;
        constexpr std::size_t path_bytes = 256;
        const std::size_t total = std::max(first_jobs, 2 * jobs_.size());
        free_.reserve(total);
        for (base::Worker& worker : workers_) {
            worker.reserve(total + 1);
        }
        while (jobs_.size() < total) {
            free_.push_back(&jobs_.emplace_back());
            free_.back()->path.reserve(path_bytes);
        }
        return {};
    }

    void run(Job& job) {
        Outcome outcome = job.read.outcome;
        const Status cause = outcome == Outcome::done ? save_pixels(std::move(job.read.pixels), job.path,
                                                                    job.options.encoding, job.auto_name_time)
                                                      : take_error(job.read);
        if (outcome == Outcome::done && !cause) {
            outcome = Outcome::failed;
        }
        const Status status = naming("save", job.path, cause);

        std::unique_lock lock(mutex_);
        count(outcome, status);
        job.runner = std::this_thread::get_id();
        lock.unlock();
        job.options.on_saved({outcome, status.error(), job.path});
        job.options = {};
        job.read = {};

        lock.lock();
        job.runner = {};
        free_.push_back(&job);
        --writing_;
        idle_.notify_all();
    }

    void count(Outcome outcome, const Status& status) {
        --counters_.pending;
        switch (outcome) {
        case Outcome::done: ++counters_.saved; break;
        case Outcome::failed:
        case Outcome::device_lost: ++counters_.failed; break;
        default: ++counters_.dropped; break;
        }
        if (first_failure_.ok()) {
            first_failure_ = status;
        }
    }

    std::function<std::chrono::system_clock::time_point()> clock_;
    std::mutex mutex_;
    std::condition_variable idle_;
    std::deque<Job> jobs_;
    std::vector<Job*> free_;
    std::size_t reading_ = 0;
    std::size_t writing_ = 0;
    SaverCounters counters_;
    Status first_failure_;
    std::deque<base::Worker> workers_;
};

} // namespace media

ReadRequest picture_request(FileType type, const SaveOptions& options) {
    const bool alpha = options.keep_alpha && type != FileType::jpeg;
    if (type == FileType::exr) {
        return {.output = Output::floating, .alpha = alpha ? Alpha::keep : Alpha::opaque};
    }
    const Output eight_bit = alpha ? Output::rgba8 : Output::rgb8;
    return {.output = options.sixteen_bit && type == FileType::png ? Output::rgba16 : eight_bit,
            .alpha = alpha ? Alpha::unpremultiply : Alpha::opaque};
}

Saver::Saver(SaverOptions options) : queue_(std::make_shared<media::SaveQueue>(std::move(options))) {}

Saver::~Saver() {
    queue_->finish();
}

ReadRequest Saver::to(PathRef path, SaveOptions options) {
    // The worker reports an unknown extension, as it does every other failure.
    ReadRequest request = picture_request(media::picture_type(path.text()).value_or(FileType::png), options);
    if (media::SaveQueue::Job* job = queue_->open(path.text(), options)) {
        request.keeps_pixels = true;
        request.on_done = media::Ticket(*queue_, job);
    }
    return request;
}

void Saver::save(Pixels pixels, PathRef path, SaveOptions options) {
    to(path, std::move(options)).on_done({.outcome = Outcome::done, .pixels = std::move(pixels)});
}

Status Saver::wait() {
    return queue_->wait();
}

SaverCounters Saver::counters() const {
    return queue_->counters();
}

} // namespace stillframe
