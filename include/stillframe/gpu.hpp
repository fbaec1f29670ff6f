// The library's presence on one of the host's devices: the part that is the same for every graphics API.
#pragma once

#include <stillframe/work.hpp>

#include <chrono>
#include <cstdint>
#include <functional>
#include <memory>
#include <vector>

namespace stillframe {

/// How pixels travel from the GPU to the CPU.
enum class ReadPath : std::uint8_t {
    automatic, ///< `direct` on unified memory and for tiny reads, otherwise `staged`.
    direct,    ///< The host's own commands write CPU memory. A read beyond the frame's budget is staged anyway.
    staged,    ///< Snapshots into device memory, which the transfer queue drains, or else the graphics queue.
};

/// Zero means the default.
struct GpuOptions {
    /// The most bytes that reads may hold, snapshots and borrowed pixels included. Default 512 MiB.
    std::uint64_t memory_cap = 0;
    /// The most bytes that stills and scratch textures may hold. Default 1 GiB.
    std::uint64_t still_memory_cap = 0;
    /// The most bytes that go to CPU memory per frame. The default is 36 MiB, one 4K RGBA8 picture, where staged
    /// reads share the graphics queue, and no limit elsewhere.
    std::uint64_t frame_budget = 0;
    ReadPath read_path = ReadPath::automatic;
    /// How many Works that record something are being recorded or run at once, for warming up. Default 8, at most 256.
    std::uint32_t works_in_flight = 0;
    /// How long to wait for consumers that let go of nothing: under Overflow::wait, and in the destructor. Default 30
    /// s.
    std::chrono::milliseconds consumer_timeout{};
    /// Hears of each error that a Work, a warm-up or the destructor has, on the thread that made the call. For logging.
    std::function<void(const Error&)> on_error{};
};

/// Totals since attaching, except where they say "now".
struct Counters {
    std::uint64_t reads_accepted = 0;
    std::uint64_t reads_refused = 0; ///< At the memory cap.
    std::uint64_t reads_done = 0;
    std::uint64_t reads_cancelled = 0;
    std::uint64_t reads_dropped = 0;
    std::uint64_t reads_failed = 0;  ///< Device loss included.
    std::uint64_t reads_pending = 0; ///< Now.

    std::uint64_t bytes_sent = 0;       ///< Submitted for transfer to CPU memory.
    std::uint64_t peak_frame_bytes = 0; ///< The most that were sent in one frame.

    std::uint64_t latency_frames = 0; ///< From request to pixels, of the latest read that was done.
    std::uint64_t peak_latency_frames = 0;
    double latency_seconds = 0;
    double peak_latency_seconds = 0;

    std::uint64_t read_memory = 0;        ///< Allocated now; at most GpuOptions::memory_cap.
    std::uint64_t read_memory_in_use = 0; ///< Now.
    std::uint64_t peak_read_memory = 0;
    std::uint64_t still_memory = 0; ///< Allocated now; at most GpuOptions::still_memory_cap.

    std::uint64_t captures = 0;    ///< Frames frozen, by players or by Work::freeze.
    std::uint64_t allocations = 0; ///< Textures and buffers made for the pools.
};

/// Made by a back end's `attach`. All calls suit any thread, and may overlap, except for moving and destroying.
///
/// Warm-up calls block while they compile and allocate. They read only the description of an image, so its handle and
/// layout may be left out. What was not warmed up still works, at a cost on first use.
class Gpu {
public:
    Gpu() = default;
    Gpu(Gpu&& other) noexcept = default;
    Gpu& operator=(Gpu&& other) noexcept;

    /// Blocks until submitted work is finished, fires the remaining callbacks and frees all that the library made.
    /// Reads that were submitted end as done, others as cancelled. Destroy it before the host's device, and as for
    /// `drain`, while the queues may be used.
    ~Gpu();

    /// Prepares Work::draw for `preset` over images like `screen`. Call it again after a resize.
    Status warm_up(const Preset& preset, ImageRef screen);
    Status warm_up(const Preset& preset, ImageRef source, ImageRef target);

    /// Warms up for each of `presets` on a worker thread, and returns at once; on OpenGL, it does so here. Unless this
    /// call fails, `on_ready` fires once, with the first failure if there was one, where the callbacks of reads fire.
    Status preload(std::vector<Preset> presets, ImageRef screen, Callback<void(const Status&)> on_ready = {});

    /// Prepares `count` stills of images like `screen`, and the drawing of them back onto it.
    Status warm_up_freeze(ImageRef screen, const FreezeOptions& options = {}, std::uint32_t count = 1);

    /// Prepares for `count` such reads being pending or borrowed at once, or as many as the cap allows.
    /// 0 means enough for a read in every frame. Calls add up, except that the same read at a new size replaces the
    /// old.
    Status warm_up_read(ImageRef source, const ReadRequest& request = {}, std::uint32_t count = 0);
    /// The same for reads of a still, as freezing `screen` with `options` gives one.
    Status warm_up_still_read(ImageRef screen, const FreezeOptions& options, const ReadRequest& request,
                              std::uint32_t count = 1);

    /// What such a read would deliver, or why it would be refused. For sizing ReadRequest::destination.
    Result<PixelLayout> layout_of(const Source& source, const ReadRequest& request = {}) const;

    /// Advances reads and fires their callbacks, as Work::submitted does. Needed only while no frames are submitted.
    /// Never waits for the GPU. If the host gave no queue lock, it uses the queues only on the thread that submitted
    /// last. Fails once the device is lost.
    Status poll();

    /// Blocks until the work submitted so far is finished and its callbacks have fired, ignoring the frame budget.
    /// If the host gave no queue lock, no other thread may use the queues meanwhile.
    Status drain(std::chrono::milliseconds timeout = std::chrono::seconds(30));

    /// Frees the pooled memory that is not in use, which undoes that part of warming up.
    void trim();

    Counters counters() const;

private:
    friend struct render::Access;
    std::shared_ptr<render::Context> context_;
};

} // namespace stillframe
