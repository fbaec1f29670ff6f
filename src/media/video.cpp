#include "base/text.hpp"
#include "media/codecs.hpp"
#include "media/ffmpeg_arguments.hpp"
#include "media/letterbox.hpp"
#include "media/matroska.hpp"
#include "media/os.hpp"
#include "media/sink.hpp"

#include <algorithm>
#include <cmath>

namespace stillframe::media {
namespace {

using namespace std::chrono_literals;
using Clock = std::chrono::steady_clock;
using Seconds = std::chrono::duration<double>;

/// When each frame is shown, in seconds from the first.
class Timeline {
public:
    Timeline(RecordMode mode, double fps) : mode_(mode), period_(1 / fps) {}

    double next(double stamp) {
        constexpr double longest_gap = 3600;
        // WebM counts milliseconds, and no two frames may share a time.
        constexpr double shortest_gap = 0.0011;
        const double gap = stamp - std::exchange(stamp_, stamp);
        if (mode_ == RecordMode::offline || count_ == 0) {
            shown_ = due_ = static_cast<double>(count_) * period_;
        } else {
            // A clock that stands still, restarts or is not a number counts as one frame.
            due_ += gap > 0 && gap <= longest_gap ? gap : period_;
            shown_ = std::max(due_, shown_ + shortest_gap);
        }
        ++count_;
        return shown_;
    }

private:
    RecordMode mode_;
    double period_;
    std::uint64_t count_ = 0;
    double stamp_ = 0;
    double due_ = 0;
    double shown_ = 0;
};

/// Lines on one line, with the name that ffmpeg knows the file by put right.
std::string quote(std::string words, std::string_view file) {
    words.erase(words.find_last_not_of("\r\n ") + 1);
    const auto replace = [&words](std::string_view from, std::string_view to) {
        for (std::size_t at = words.find(from); at != std::string::npos; at = words.find(from, at + to.size())) {
            words.replace(at, from.size(), to);
        }
    };
    replace("\n", " | ");
    replace(os::Process::output_name(), file);
    return words.empty() ? words : ": " + words;
}

class Video final : public VideoSink {
public:
    Video(std::string_view path, VideoType type, const RecorderOptions& options, const std::atomic<bool>& abandoned,
          std::function<void()> while_waiting)
        : name_(file_name(path)), type_(type), options_(options), abandoned_(abandoned),
          while_waiting_(std::move(while_waiting)), timeline_(options.mode, options.fps) {}

    ~Video() override {
        ffmpeg_ = {};
        if (launched_ && file_.size() == 0) {
            file_.withdraw();
        }
    }

    Status launch(os::PendingFile file) {
        file_ = std::move(file);
        Result<os::Process> process = os::Process::start(ffmpeg_arguments(type_, options_), file_, real_time());
        if (!process) {
            return base::make_error(ErrorCode::io, "cannot start \"", options_.ffmpeg,
                                    "\": ", process.error().message(), "; videos need ffmpeg 5.1 or later");
        }
        ffmpeg_ = std::move(*process);
        launched_ = true;
        return publish_early();
    }

    // A GIF has neither 4:2:0 nor a need for even sizes.
    Wish wish() const override {
        // Rows that start on words take the same pipelines at every size, so a host can warm those up.
        constexpr std::uint32_t row_alignment = 4;
        return {type_ == VideoType::gif ? Output::rgb8 : Output::nv12, Alpha::opaque, request_size_, row_alignment};
    }

    void expect(Size frame) override {
        if (size_ == Size{}) {
            size_ = frame;
        } else if (frame != size_) {
            request_size_ = fitting_request(frame, size_);
        }
    }

    Status write_view(const PixelView& frame, Stamp stamp) override {
        if (Status status = check_frame(frame); !status) {
            return status;
        }
        Bytes header;
        if (format_ == Format::unknown) {
            format_ = frame.layout.format;
            header = matroska::stream_header(size_, matroska::four_cc(format_),
                                             type_ == VideoType::gif ? gif_fps(options_.fps) : options_.fps);
        }
        const double time = timeline_.next(stamp.seconds);
        if (Status status = hold_for_palette(time); !status) {
            return status;
        }
        const std::span<const std::byte> bytes = letterbox(frame, size_, scratch_);
        const Status sent = type_ == VideoType::gif ? send_to_gif(std::move(header), time, bytes)
                                                    : send_frame(std::move(header), time, bytes);
        return sent ? publish_early() : sent;
    }

    Status tend() override { return ffmpeg_.ended(0ms) ? died() : publish_early(); }

    Status close() override {
        if (hung_) {
            return {};
        }
        // A clip must end on its last frame, even if that makes it longer by one.
        if (!skipped_.empty()) {
            if (Status status = send_frame({}, static_cast<double>(next_slot_) / gif_fps(options_.fps), skipped_);
                !status) {
                return status;
            }
        }
        ffmpeg_.close_input();
        // All of a GIF is made at this point, and nothing is written until its palette is.
        constexpr double gif_pixels_per_second = 2e6;
        if (Status status = await_exit(options_.timeout + Seconds(held_pixels_ / gif_pixels_per_second)); !status) {
            return status;
        }
        if (!ffmpeg_.failure().empty() || file_.size() == 0) {
            return died();
        }
        if (Status status = file_.sync(); !status) {
            return status;
        }
        return file_.published() ? Status{} : file_.publish();
    }

private:
    static constexpr std::chrono::milliseconds patience = 20ms;

    bool real_time() const { return options_.mode == RecordMode::real_time; }

    Status check_frame(const PixelView& frame) const {
        const PixelLayout& layout = frame.layout;
        const std::string_view four_cc = matroska::four_cc(layout.format);
        if (four_cc.empty()) {
            return unsupported_format("a video", layout.format, "nv12, i420, rgb8, rgba8 and bgra8");
        }
        if (format_ != Format::unknown && four_cc != matroska::four_cc(format_)) {
            return base::make_error(ErrorCode::unsupported, "the frames changed from ", format_, " to ", layout.format);
        }
        if (layout.color_space == ColorSpace::linear || layout.color_space == ColorSpace::pq) {
            return base::make_error(ErrorCode::unsupported, "a video cannot hold ", layout.color_space, " colour");
        }
        if (layout.byte_size() > matroska::most_frame_bytes) {
            return base::make_error(ErrorCode::too_large, "a frame of ", layout.size, " is over 256 MiB");
        }
        return check_pixels(frame);
    }

    /// ffmpeg keeps every frame of a GIF in memory, at 4 bytes a pixel, until it has the palette.
    Status hold_for_palette(double time) {
        constexpr double most_pixels = 1 << 30;
        if (type_ != VideoType::gif) {
            return {};
        }
        const double pixels = (std::round(time * gif_fps(options_.fps)) + 1) * size_.width * size_.height;
        if (pixels > most_pixels) {
            return base::make_error(ErrorCode::too_large, "a GIF of ", size_, " can have at most ",
                                    static_cast<std::uint64_t>(most_pixels / size_.width / size_.height),
                                    " frames; make it smaller or shorter, or record an MP4");
        }
        held_pixels_ = pixels;
        return {};
    }

    Status send_frame(Bytes header, double time, std::span<const std::byte> bytes) {
        append(header,
               matroska::frame_header(std::chrono::round<std::chrono::microseconds>(Seconds(time)), bytes.size()));
        const Status status = send(header);
        return status ? send(bytes) : status;
    }

    /// Sends the first frame of each of the GIF's periods. Left to thin a clip out, ffmpeg may drop either of its ends.
    Status send_to_gif(Bytes header, double time, std::span<const std::byte> bytes) {
        const double fps = gif_fps(options_.fps);
        const std::int64_t slot = std::llround(time * fps);
        if (slot < next_slot_) {
            skipped_.assign(bytes.begin(), bytes.end());
            return {};
        }
        skipped_.clear();
        next_slot_ = slot + 1;
        return send_frame(std::move(header), static_cast<double>(slot) / fps, bytes);
    }

    /// A real-time video has to be in place when the host crashes. An older file stays until there is a new one.
    Status publish_early() {
        const bool due = real_time() && !file_.published() && (!file_.replaces() || file_.size() > 0);
        return due ? file_.publish() : Status{};
    }

    Status send(std::span<const std::byte> bytes) {
        Seconds waited{};
        while (!bytes.empty()) {
            const std::size_t before = bytes.size();
            const Clock::time_point start = Clock::now();
            if (!ffmpeg_.send(bytes, patience)) {
                const Status exit = await_exit(options_.timeout);
                return exit ? died() : exit;
            }
            waited = bytes.size() == before ? waited + since(start) : Seconds{};
            if (Status status = may_wait_on(waited, options_.timeout); !status) {
                return status;
            }
        }
        return {};
    }

    Status await_exit(Seconds limit) {
        Seconds waited{};
        std::uint64_t size = file_.size();
        for (Clock::time_point start = Clock::now(); !ffmpeg_.ended(patience); start = Clock::now()) {
            const std::uint64_t before = std::exchange(size, file_.size());
            waited = size == before ? waited + since(start) : Seconds{};
            if (Status status = may_wait_on(waited, limit); !status) {
                return status;
            }
        }
        return {};
    }

    /// Time in which the host itself stood still, as in a debugger, is not held against ffmpeg.
    static Seconds since(Clock::time_point start) { return std::min<Seconds>(Clock::now() - start, 10 * patience); }

    Status may_wait_on(Seconds waited, Seconds limit) {
        if (abandoned_) {
            return cancellation();
        }
        if (waited > limit) {
            hung_ = true;
            return base::make_error(ErrorCode::timeout, "ffmpeg made no progress for ",
                                    std::llround(limit.count() * 1000), " ms, and was killed",
                                    quote(ffmpeg_.last_words(), name_));
        }
        while_waiting_();
        return publish_early();
    }

    Error died() const {
        return base::make_error(ErrorCode::io, "ffmpeg ", ffmpeg_.failure().empty() ? "ended early" : ffmpeg_.failure(),
                                quote(ffmpeg_.last_words(), name_));
    }

    std::string name_;
    VideoType type_;
    RecorderOptions options_;
    const std::atomic<bool>& abandoned_;
    std::function<void()> while_waiting_;
    Timeline timeline_;
    os::PendingFile file_;
    os::Process ffmpeg_;
    bool launched_ = false;
    bool hung_ = false;

    Format format_ = Format::unknown; ///< Of the first frame, as is `size_`.
    Size size_{};
    Size request_size_{};
    double held_pixels_ = 0;
    std::int64_t next_slot_ = 0;
    Bytes skipped_; ///< The latest frame of a GIF, unless it was sent.
    Bytes scratch_;
};

} // namespace

Result<std::unique_ptr<VideoSink>> open_video(const std::string& path, VideoType type, const RecorderOptions& options,
                                              const std::atomic<bool>& abandoned, std::function<void()> while_waiting) {
    if (type == VideoType::gif && !options.encoder.empty() && options.encoder != "gif") {
        return base::make_error(ErrorCode::invalid_argument, "a GIF cannot use the encoder \"", options.encoder, "\"");
    }
    Result<os::PendingFile> file = os::PendingFile::create(path, {});
    if (!file) {
        return file.error();
    }
    auto video = std::make_unique<Video>(path, type, options, abandoned, std::move(while_waiting));
    if (const Status status = video->launch(std::move(*file)); !status) {
        return status.error();
    }
    return video;
}

} // namespace stillframe::media
