#pragma once

#include "base/hot_code.hpp"
#include "base/pixel_store.hpp"
#include "render/backlog.hpp"
#include "render/buffer_pool.hpp"

#include <stillframe/read.hpp>

#include <atomic>
#include <chrono>
#include <memory>

namespace stillframe::render {

class Context;
struct Batch;

/// Up to this size, a read costs too little to be worth a snapshot or a worker.
inline constexpr std::uint64_t tiny_read_bytes = 64ULL << 10;

/// Pixels in pooled memory, or in the caller's own.
struct BorrowedPixels final : base::PixelStore {
    STILLFRAME_EACH_FRAME const std::byte* data() override { return block ? block.data() : destination; }

    Block block;
    const std::byte* destination = nullptr;
};

/// One accepted read. After its batch has been submitted, the scheduler's lock guards all that is not atomic.
struct ReadState {
    enum class Stage : std::uint8_t {
        recorded,
        submitted,
        finishing, ///< On the worker, which may be writing the caller's buffer.
        unseen,    ///< Done, but may still be dropped until someone looks.
        ended,
        dropped_unseen,
    };

    bool has_ended() const { return stage >= Stage::unseen; }

    std::weak_ptr<Context> context;
    PixelLayout layout;
    Stamp stamp;
    std::chrono::steady_clock::time_point requested;
    std::span<std::byte> destination;
    std::uint64_t stream = 0;
    bool droppable = false;
    bool polled = false;
    Callback<void(ReadResult)> on_done;
    Backlog::Ticket ticket = 0; ///< Ended once it has been delivered.

    Block snapshot; ///< Empty for a direct read.
    Block memory;
    std::uint64_t bytes = 0;
    std::uint64_t sent = 0;
    std::atomic<std::uint64_t> arrived = 0;
    /// The unfinished recording and downloads that use its blocks.
    std::uint32_t uses = 1;
    /// Null once the snapshot has finished.
    const Batch* batch = nullptr;

    std::atomic<Stage> stage = Stage::recorded;
    /// Written before `stage` shows the end.
    ReadResult result;
    std::atomic<bool> taken = false;
};

using SharedRead = std::shared_ptr<ReadState>;

} // namespace stillframe::render
