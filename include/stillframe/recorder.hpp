// Recording reads as a video, a GIF or numbered pictures.
#pragma once

#include <stillframe/encode.hpp>
#include <stillframe/read.hpp>

#include <chrono>
#include <cstdint>
#include <memory>
#include <string>
#include <vector>

namespace stillframe {

namespace media {
class Recording;
} // namespace media

/// Whether `path` ends in .mp4, .webm or .gif, in either case. Such a name is never a pattern.
bool is_video_path(PathRef path);

/// The name of picture number `index`. The file name in `pattern` holds one `%d`, or `%0Nd` for at least N digits,
/// and `%%` for a percent sign; its folders are taken as they are. Fails for anything else, so it also tells a
/// pattern from a plain name.
Result<std::string> sequence_path(PathRef pattern, std::uint64_t index);

enum class RecordMode : std::uint8_t {
    /// Never holds up the host. Frames that the encoder has no time for are dropped and counted; the others are shown
    /// at the times in their stamps. The video grows in place, and plays even if the host crashes.
    real_time,
    /// Loses no frame, by blocking the host. Frame n is shown at n / fps. The video appears whole or not at all.
    offline,
};

/// Zero or empty means the default.
struct RecorderOptions {
    RecordMode mode = RecordMode::real_time;
    /// 0.01 to 1000. Default 60. In real time it is only the nominal rate. A GIF shows at most 50.
    double fps = 0;
    /// One of `ffmpeg -encoders`, such as "h264_nvenc". Default: libx264 for MP4, libvpx-vp9 for WebM.
    std::string encoder{};
    /// More output options for ffmpeg, a word each, such as {"-crf", "23"}. They override the library's.
    std::vector<std::string> encoder_arguments{};
    /// The program, version 5.1 or later. Default: "ffmpeg", from PATH.
    std::string ffmpeg{};
    /// How many frames may wait for the encoder, borrowing the Gpu's memory. At most 1024. The default is 8, and for a
    /// real-time video or GIF also up to 128 copies in ordinary memory, of 192 MiB in all, which outlast ffmpeg's
    /// start.
    std::uint32_t queue_frames = 0;
    /// How long ffmpeg may make no progress before it is killed and the recording fails. Default 30 s.
    std::chrono::milliseconds timeout{};
    /// For numbered pictures, as in SaveOptions.
    bool keep_alpha = false;
    bool sixteen_bit = false;
    EncodeOptions encoding{};
};

/// Totals. `offered` is the sum of the others.
struct RecorderCounters {
    std::uint64_t offered = 0;
    std::uint64_t pending = 0; ///< Now: being read, queued or written.
    std::uint64_t written = 0; ///< Handed to ffmpeg, or saved.
    std::uint64_t dropped = 0; ///< For any reason, refused reads and frames after a stop or a failure included.
};

/// One recording: `work.read(image, recorder.frame())` in each frame, then `stop` or `finish`.
///
/// The first frame sets a video's size. Frames of another size are scaled to fit it, between black bars.
/// All calls suit any thread, and may overlap, except for moving and destroying.
class Recorder {
public:
    /// `path` is a video or GIF, or a pattern for `sequence_path` that ends in .png, .jpg or .exr.
    /// Blocks while it checks the folder and starts ffmpeg, which numbered pictures do not need.
    static Result<Recorder> start(PathRef path, const RecorderOptions& options = {});

    Recorder() = default;
    Recorder(Recorder&& other) noexcept = default;
    Recorder& operator=(Recorder&& other) noexcept;

    /// Stops a real-time recording, and cancels an offline one that was not stopped. Blocks until the file is closed.
    /// If reads are still on their way, they are recorded too, and the thread that ends the last one blocks instead.
    ~Recorder();

    /// A request for the read of one frame: NV12 for a video, RGB for a GIF, as Saver::to for pictures. Change any of
    /// its fields but `on_done`, `stream` and `destination`. Does not block or allocate. Nor does its callback in real
    /// time; offline, that waits while the queue is full.
    ReadRequest frame();

    /// The same without a callback, which counts as no frame. For Gpu::warm_up_read.
    ReadRequest request() const;

    /// Offers pixels that are already here. A video takes nv12, i420, rgb8, rgba8 and bgra8, one of them throughout.
    /// Blocks as the callback of `frame` does.
    void add(Pixels pixels);

    /// Takes no more frames. Those already offered are recorded, and then the file is closed. Does not block.
    void stop();

    /// Stops, and drops the frames that are not yet written. Does not block. An offline recording then fails with
    /// ErrorCode::closed, and if it is a video, leaves no file.
    void cancel();

    /// Stops, blocks until the file is closed, and returns `status`. It cannot advance reads, so call Gpu::drain
    /// first: while one is still on its way, it fails with ErrorCode::not_submitted, and may be called again.
    Status finish();

    /// Whether the recording is over, by a stop or a failure, and its file closed. `finish` then returns at once.
    bool finished() const;

    /// The failure that ended the recording, if any. Does not block.
    Status status() const;

    RecorderCounters counters() const;

private:
    std::shared_ptr<media::Recording> recording_;
};

} // namespace stillframe
