// The frame loop that every reader is measured in: two frames in flight, a new picture in each, all pixels checked.
#pragma once

#include "probes.hpp"
#include "readers.hpp"
#include "report.hpp"

#include <map>

namespace bench {

/// Times commands by timestamps, with nothing else running on the device.
class Stopwatch {
public:
    explicit Stopwatch(Api& api) : api_(api), clock_(api.make_clock(2)) {}

    /// Submits both in one frame, and waits.
    double time_ms(const std::function<void()>& untimed, const std::function<void()>& timed);

private:
    Api& api_;
    std::unique_ptr<Clock> clock_;
};

/// A load that keeps the device busy for that long.
std::unique_ptr<Load> calibrated_load(Api& api, double milliseconds);

enum class Pace : std::uint8_t {
    unlimited,
    /// The device finishes each frame before the next starts, so each frame sees one read begin and one end.
    lockstep,
    /// Frames go on at this rate until the last read has arrived.
    sixty_hertz,
};

struct Plan {
    std::uint32_t frames = 0;
    /// Come first, and count for nothing.
    std::uint32_t warm_up_frames = 0;
    Pace pace = Pace::unlimited;
    /// Frames between one new picture and the next.
    std::uint32_t redraw_every = 1;
    bool read = true;
    /// Runs before the picture is drawn, and makes the loop time its frames on the device.
    Load* load = nullptr;
    /// The target is also cleared before the load, which waits for that.
    bool written_from_start = false;
};

/// What one reader did in one stretch of frames.
struct Turn {
    /// Per frame, inside the reader's calls.
    Samples cpu_ms;
    std::uint64_t allocations = 0;
    /// On the device, from one picture to the next.
    Samples frame_ms;
    /// On the frame thread, from the start of a frame to its end, waits included.
    Samples wall_frame_ms;
    Samples latency_frames;
    Samples latency_ms;
    /// From the first request to the last delivery.
    double total_ms = 0;

    void add(const Turn& more);
};

/// Declare it after the readers: its destructor waits for the device, which makes theirs safe after a failure.
class Loop {
public:
    /// Wrong pixels and lost reads become faults of `row`.
    Loop(Api& api, Row& row);
    Loop(const Loop&) = delete;
    Loop& operator=(const Loop&) = delete;
    ~Loop() { api_.wait(); }

    Turn run(Reader& reader, const Plan& plan);

private:
    struct Request {
        std::uint64_t picture = 0;
        double made_ms = 0;
        bool counts = false;
    };

    void run_frame(Reader& reader, const Plan& plan, std::uint32_t index);
    void collect(Reader& reader);
    void collect_until(Reader& reader, std::size_t pending);

    Api& api_;
    Row& row_;
    std::unique_ptr<Clock> clock_;

    std::uint64_t frame_ = 2;
    std::uint64_t picture_ = 0;
    std::uint64_t first_unfinished_ = 0;
    std::map<std::uint64_t, Request> pending_;
    bool all_requested_ = false;
    double start_ms_ = 0;
    Meter meter_;
    Turn turn_;
};

} // namespace bench
