// Saving reads as picture files, off the frame thread.
#pragma once

#include <stillframe/callback.hpp>
#include <stillframe/encode.hpp>
#include <stillframe/read.hpp>

#include <chrono>
#include <cstdint>
#include <functional>
#include <memory>
#include <string_view>

namespace stillframe {

namespace media {
class SaveQueue;
} // namespace media

struct SaveResult {
    /// `dropped` also stands for a read that was refused, or a request that was never used.
    Outcome outcome = Outcome::failed;
    Error error{};           ///< Names the file and the cause, after any outcome but `done`.
    std::string_view path{}; ///< As written, automatic name included. Valid during the callback.
};

/// The default is an opaque picture, of 8 bits a channel unless it is an EXR.
struct SaveOptions {
    /// For PNG and EXR.
    bool keep_alpha = false;
    /// For PNG.
    bool sixteen_bit = false;
    /// Adds the local time to the name, and a number if that is taken, even by another process: "shots/game.png"
    /// gives "shots/game_2025-01-31_18-04-59.png", then "shots/game_2025-01-31_18-04-59_2.png". Replaces no file.
    bool auto_name = false;
    EncodeOptions encoding{};
    /// Fires exactly once, on a worker thread of the Saver; once that is destroyed, on the thread that ends the read.
    /// It may start other saves, but must not wait for the Saver or destroy it.
    Callback<void(const SaveResult&)> on_saved{};
};

/// Zero means the default.
struct SaverOptions {
    /// How many files are made at once. Default 1, which writes files and fires callbacks in the order of arrival.
    /// With more, that holds only among saves to one path. At most 64.
    std::uint32_t workers = 0;
    /// For automatic names. Called inside `to` and `save`. Default: the system clock.
    std::function<std::chrono::system_clock::time_point()> clock{};
};

/// Totals. `requested` is the sum of the others.
struct SaverCounters {
    std::uint64_t requested = 0;
    std::uint64_t pending = 0; ///< Now: being read, queued or written.
    std::uint64_t saved = 0;
    std::uint64_t failed = 0;  ///< Device loss included.
    std::uint64_t dropped = 0; ///< The read was refused, dropped or cancelled.
};

/// The read that Saver::to makes, without its callback. For Gpu::warm_up_read, and for use with `encode`.
ReadRequest picture_request(FileType type, const SaveOptions& options = {});

/// Encodes and writes pictures on threads of low priority: `work.read(image, saver.to("shot.png"))`.
///
/// A file appears whole or not at all, and a failed save leaves an existing file as it was. Pixels stay borrowed until
/// they are encoded, so the Gpu's memory cap bounds the backlog. All calls suit any thread, and may overlap.
class Saver {
public:
    explicit Saver(SaverOptions options = {});
    Saver(const Saver&) = delete;
    Saver& operator=(const Saver&) = delete;

    /// Blocks until the pixels that have arrived are written. Reads that end later, as in the Gpu's destructor, are
    /// still written, on the thread that ends them.
    ~Saver();

    /// A request for one read, whose pixels go to `path`. The extension gives the file type. Change any of its fields
    /// but `on_done` and `destination`. Every failure, an unknown extension included, comes through `on_saved` and
    /// `wait`. Neither this nor the request's callback blocks, touches a file or, in the steady state, allocates.
    ReadRequest to(PathRef path, SaveOptions options = {});

    /// Saves pixels that are already here, in the format that they have. Does not block.
    void save(Pixels pixels, PathRef path, SaveOptions options = {});

    /// Blocks until the pixels that have arrived are written and their callbacks have returned. Returns the error of
    /// the first save since the last `wait` that did not end as done. It cannot advance reads, so call Gpu::drain
    /// first: while one is still on its way, it fails with ErrorCode::not_submitted, and that save carries on.
    Status wait();

    SaverCounters counters() const;

private:
    std::shared_ptr<media::SaveQueue> queue_;
};

} // namespace stillframe
