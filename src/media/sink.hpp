// Where a recording's frames go. Errors give the cause; callers add the file's name.
#pragma once

#include "media/names.hpp"

#include <stillframe/recorder.hpp>

#include <atomic>
#include <functional>
#include <memory>
#include <string>

namespace stillframe::media {

/// Made on the host's thread, and then used by the recording's. Destroying it without `close` abandons what is not
/// yet a file.
class Sink {
public:
    /// What to ask the GPU for.
    struct Wish {
        Output output = Output::automatic;
        Alpha alpha = Alpha::opaque;
        Size size{};
        std::uint32_t row_alignment = 1;
    };

    Sink() = default;
    Sink(const Sink&) = delete;
    Sink& operator=(const Sink&) = delete;
    virtual ~Sink() = default;

    /// May change with each `expect`.
    virtual Wish wish() const = 0;
    /// Hears of each frame's size, in order, which may be long before the frame is written.
    virtual void expect(Size /*frame*/) {}
    virtual Status write(Pixels pixels) = 0;
    /// Called several times a second while there are no frames.
    virtual Status tend() { return {}; }
    virtual Status close() { return {}; }
};

/// It keeps no frame, so it can also take those that are not Pixels.
class VideoSink : public Sink {
public:
    Status write(Pixels pixels) final { return write_view(pixels.view(), pixels.stamp()); }
    virtual Status write_view(const PixelView& frame, Stamp stamp) = 0;
};

inline Error cancellation() {
    return Error::fixed(ErrorCode::closed, "it was cancelled");
}

/// `options` has its defaults filled in. Setting `abandoned`, which must outlive the sink, ends any wait for ffmpeg.
/// `while_waiting` is called about every 20 ms of such a wait, or more often.
Result<std::unique_ptr<VideoSink>> open_video(const std::string& path, VideoType type, const RecorderOptions& options,
                                              const std::atomic<bool>& abandoned, std::function<void()> while_waiting);

Result<std::unique_ptr<Sink>> open_sequence(const std::string& pattern, const RecorderOptions& options);

} // namespace stillframe::media
