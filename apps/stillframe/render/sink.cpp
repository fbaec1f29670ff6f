#include "sink.hpp"

#include <stillframe/recorder.hpp>
#include <stillframe/saver.hpp>

#include <fcntl.h>
#include <poll.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <condition_variable>
#include <deque>
#include <mutex>
#include <system_error>
#include <thread>

namespace cli {
namespace {

using host::require;
using stillframe::ReadRequest;

class PictureSink final : public Sink {
public:
    PictureSink(std::string path, SinkAlpha alpha) : Sink(alpha), path_(std::move(path)) {}

    ReadRequest next_frame() override { return saver_.to(path_, {.keep_alpha = alpha() != SinkAlpha::dropped}); }
    void finish() override { require(saver_.wait()); }

private:
    std::string path_;
    stillframe::Saver saver_;
};

class RecorderSink final : public Sink {
public:
    RecorderSink(const std::string& path, double fps, SinkAlpha alpha)
        : Sink(alpha),
          recorder_(require(stillframe::Recorder::start(
              path,
              {.mode = stillframe::RecordMode::offline, .fps = fps, .keep_alpha = alpha != SinkAlpha::dropped}))) {}

    ReadRequest next_frame() override {
        require(recorder_.status());
        return recorder_.frame();
    }
    void finish() override { require(recorder_.finish()); }

private:
    stillframe::Recorder recorder_;
};

/// Returns the reason if not all could be written.
std::string write_to_stdout(std::span<const std::byte> bytes) {
    while (!bytes.empty()) {
        const ssize_t written = write(STDOUT_FILENO, bytes.data(), bytes.size());
        if (written >= 0) {
            bytes = bytes.subspan(written);
        } else if (errno == EAGAIN) {
            pollfd out{.fd = STDOUT_FILENO, .events = POLLOUT};
            poll(&out, 1, -1);
        } else if (errno != EINTR) {
            return "cannot write to standard output: " +
                   (errno == EPIPE ? "the reader closed the pipe" : std::generic_category().message(errno));
        }
    }
    return {};
}

/// Writes tightly packed RGBA8 straight from the memory that the GPU filled.
class RawSink final : public Sink {
public:
    explicit RawSink(SinkAlpha alpha) : Sink(alpha), writer_([this] { write_frames(); }) {
#ifdef F_SETPIPE_SZ
        // The default of 64 KiB costs a hundred context switches a frame. This fails harmlessly on a file.
        fcntl(STDOUT_FILENO, F_SETPIPE_SZ, 1 << 20);
#endif
    }

    ~RawSink() override {
        update([&] { closed_ = true; });
        writer_.join();
    }

    ReadRequest next_frame() override {
        const std::scoped_lock lock(mutex_);
        throw_failure();
        return {.output = stillframe::Output::rgba8,
                .alpha = alpha() == SinkAlpha::dropped ? stillframe::Alpha::opaque : stillframe::Alpha::unpremultiply,
                .stream = 1,
                .on_done = [this](stillframe::ReadResult result) { take(std::move(result)); }};
    }

    void finish() override {
        std::unique_lock lock(mutex_);
        changed_.wait(lock, [&] { return queue_.empty() || !failure_.empty(); });
        throw_failure();
    }

private:
    /// One being written and one ready. More would only push them out of the cache.
    static constexpr std::size_t most_queued = 2;

    template <class Change>
    void update(Change change) {
        const std::scoped_lock lock(mutex_);
        change();
        changed_.notify_all();
    }

    void throw_failure() const {
        if (!failure_.empty()) {
            throw std::runtime_error(failure_);
        }
    }

    void take(stillframe::ReadResult result) {
        std::unique_lock lock(mutex_);
        changed_.wait(lock, [&] { return queue_.size() < most_queued || !failure_.empty(); });
        if (!failure_.empty()) {
            return;
        }
        if (result.outcome == stillframe::Outcome::done) {
            queue_.push_back(std::move(result.pixels));
        } else {
            failure_ =
                std::string("a frame was not read back (") + name(result.outcome) + "): " + result.error.message();
        }
        changed_.notify_all();
    }

    void write_frames() {
        std::unique_lock lock(mutex_);
        while (true) {
            changed_.wait(lock, [&] { return !queue_.empty() || closed_; });
            if (closed_ || !failure_.empty()) {
                queue_.clear();
                return;
            }
            const stillframe::PixelView frame = queue_.front().view();
            lock.unlock();
            std::string failure = write_to_stdout(frame.bytes.first(frame.layout.byte_size()));
            lock.lock();
            queue_.pop_front();
            if (failure_.empty()) {
                failure_ = std::move(failure);
            }
            changed_.notify_all();
        }
    }

    std::mutex mutex_;
    std::condition_variable changed_;
    std::deque<stillframe::Pixels> queue_;
    std::string failure_;
    bool closed_ = false;
    std::thread writer_;
};

/// Whether opaque inputs are sure to give an opaque picture. That spares the read a conversion, which costs a software
/// driver nearly as much as the effect does.
bool stays_opaque(const stillframe::Preset& preset) {
    const auto sets_alpha = [&](const stillframe::Parameter& parameter) {
        return parameter.components == 4 &&
               std::ranges::contains(preset.settings, parameter.name, &stillframe::Setting::name);
    };
    return is_built_in(preset.effect) && preset.color.a == 1 &&
           std::ranges::none_of(preset.effect->parameters, sets_alpha);
}

SinkAlpha alpha_of_files(const Plan& plan, bool has_alpha) {
    if (!has_alpha || plan.kind == OutputKind::video) {
        return SinkAlpha::dropped;
    }
    switch (require(stillframe::file_type(plan.out))) {
    case stillframe::FileType::png: return SinkAlpha::straight;
    case stillframe::FileType::exr: return SinkAlpha::premultiplied_light;
    default: return SinkAlpha::dropped;
    }
}

} // namespace

bool is_built_in(const stillframe::Effect& effect) {
    return effect == stillframe::effects::find(effect->name);
}

std::unique_ptr<Sink> open_sink(const Plan& plan, bool has_alpha) {
    if (plan.kind == OutputKind::raw) {
        const bool keep = has_alpha || stays_opaque(plan.look.preset);
        return std::make_unique<RawSink>(keep ? SinkAlpha::straight : SinkAlpha::dropped);
    }
    const SinkAlpha alpha = alpha_of_files(plan, has_alpha);
    if (plan.kind == OutputKind::picture) {
        return std::make_unique<PictureSink>(plan.out, alpha);
    }
    return std::make_unique<RecorderSink>(plan.out, plan.fps, alpha);
}

} // namespace cli
