#pragma once

#include "base/worker.hpp"
#include "render/seam.hpp"

#include <chrono>
#include <condition_variable>
#include <list>
#include <memory>
#include <mutex>
#include <thread>
#include <vector>

namespace stillframe::render {

class BufferPool;

/// One buffer, cut into equal blocks. Large blocks get one each; small ones share, since drivers limit allocations.
struct Slab {
    struct Mapping {
        const std::byte* data = nullptr;
        std::uint64_t bytes = 0;
        std::thread::id reader;
        std::vector<std::byte> rescued; ///< The pixels, once the pool has closed.
    };

    Memory memory = Memory::device;
    std::uint64_t block_bytes = 0;
    std::vector<Mapping> blocks;
    std::vector<std::uint32_t> free;
    std::unique_ptr<Buffer> buffer;
    bool allocating = true;
    Error failure;
};

/// Sole use of a part of a pooled buffer. Ending it, on any thread, makes no graphics call.
class Block {
public:
    Block() = default;
    Block(Block&& other) noexcept { swap(other); }
    Block& operator=(Block&& other) noexcept {
        Block(std::move(other)).swap(*this);
        return *this;
    }
    ~Block();

    explicit operator bool() const { return pool_ != nullptr; }

    /// False while a worker is allocating it. The next three need it to be true.
    Result<bool> allocated() const;
    Buffer& buffer() const { return *slab_->buffer; }
    std::uint64_t offset() const { return index_ * slab_->block_bytes; }
    /// Makes the first `bytes` readable, once the GPU has written them.
    Status map(std::uint64_t bytes);

    /// Notes the calling thread as the reader, whom closing the pool waits for.
    const std::byte* data() const;

private:
    friend class BufferPool;
    void swap(Block& other) noexcept;

    std::shared_ptr<BufferPool> pool_;
    Slab* slab_ = nullptr;
    std::uint32_t index_ = 0;
};

/// The memory of reads, under one cap. Any thread.
class BufferPool : public std::enable_shared_from_this<BufferPool> {
public:
    struct Figures {
        std::uint64_t bytes = 0;
        std::uint64_t peak_bytes = 0;
        std::uint64_t bytes_in_use = 0;
        std::uint64_t allocations = 0;
        std::uint64_t returns = 0;
    };

    BufferPool(Backend& backend, std::uint64_t cap) : backend_(backend), cap_(cap) {}

    /// What a block for `bytes` counts towards the cap.
    static std::uint64_t block_bytes(std::uint64_t bytes);

    /// If it must allocate, `worker` does that; without one, this call does.
    Result<Block> take(Memory memory, std::uint64_t bytes, base::Worker* worker = nullptr);

    /// Frees the buffers that have no block in use.
    void trim();
    /// Frees all buffers, moving borrowed pixels to the heap. Waits up to `patience` for each reader on another thread.
    /// Fails if it had to leave memory to a reader that never let go.
    Status close(std::chrono::milliseconds patience);

    Figures figures() const;

private:
    friend class Block;

    Slab* find_free(Memory memory, std::uint64_t bytes);
    Slab* add_slab(Memory memory, std::uint64_t bytes);
    void allocate(Slab& slab);
    void give_back(Slab& slab, std::uint32_t index);
    template <class Predicate>
    void free_idle_if(Predicate predicate);

    Backend& backend_;
    const std::uint64_t cap_;
    mutable std::mutex mutex_;
    std::condition_variable returned_;
    std::list<Slab> slabs_;
    Figures figures_;
};

} // namespace stillframe::render
