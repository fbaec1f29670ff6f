#include "render/buffer_pool.hpp"

#include "base/hot_code.hpp"

#include <algorithm>
#include <bit>
#include <numeric>
#include <utility>

namespace stillframe::render {
namespace {

constexpr std::uint64_t largest_shared_block = 64ULL << 10;
constexpr std::uint64_t shared_slab_bytes = 256ULL << 10;
/// A thumbnail that is kept for long must not pin the block of a whole frame.
constexpr std::uint64_t most_waste = 4;

std::uint64_t slab_bytes(const Slab& slab) {
    return slab.block_bytes * slab.blocks.size();
}

bool is_idle(const Slab& slab) {
    return !slab.allocating && slab.free.size() == slab.blocks.size();
}

bool is_read_elsewhere(const Slab& slab) {
    return std::ranges::any_of(slab.blocks, [](const Slab::Mapping& block) {
        return block.reader != std::thread::id() && block.reader != std::this_thread::get_id();
    });
}

} // namespace

STILLFRAME_EACH_FRAME Block::~Block() {
    if (pool_) {
        pool_->give_back(*slab_, index_);
    }
}

void Block::swap(Block& other) noexcept {
    std::swap(pool_, other.pool_);
    std::swap(slab_, other.slab_);
    std::swap(index_, other.index_);
}

Result<bool> Block::allocated() const {
    const std::lock_guard lock(pool_->mutex_);
    if (!slab_->allocating && !slab_->buffer) {
        return slab_->failure;
    }
    return !slab_->allocating;
}

STILLFRAME_EACH_FRAME Status Block::map(std::uint64_t bytes) {
    const auto mapped = buffer().map({offset(), bytes});
    if (!mapped) {
        return mapped.error();
    }
    const std::lock_guard lock(pool_->mutex_);
    slab_->blocks[index_].data = *mapped;
    slab_->blocks[index_].bytes = bytes;
    return {};
}

STILLFRAME_EACH_FRAME const std::byte* Block::data() const {
    const std::lock_guard lock(pool_->mutex_);
    slab_->blocks[index_].reader = std::this_thread::get_id();
    return slab_->blocks[index_].data;
}

template <class Predicate>
void BufferPool::free_idle_if(Predicate predicate) {
    slabs_.remove_if([&](const Slab& slab) {
        const bool freed = is_idle(slab) && predicate(slab);
        figures_.bytes -= freed ? slab_bytes(slab) : 0;
        return freed;
    });
}

std::uint64_t BufferPool::block_bytes(std::uint64_t bytes) {
    const std::uint64_t aligned = (bytes + buffer_alignment - 1) / buffer_alignment * buffer_alignment;
    return aligned <= largest_shared_block ? std::bit_ceil(aligned) : aligned;
}

STILLFRAME_EACH_FRAME Result<Block> BufferPool::take(Memory memory, std::uint64_t bytes, base::Worker* worker) {
    std::unique_lock lock(mutex_);
    Slab* slab = find_free(memory, block_bytes(bytes));
    const bool is_new = slab == nullptr;
    if (is_new) {
        slab = add_slab(memory, block_bytes(bytes));
    }
    if (slab == nullptr) {
        return Error::fixed(ErrorCode::memory_cap, "memory_cap is used up by reads that are pending or borrowed");
    }
    Block block;
    block.pool_ = shared_from_this();
    block.slab_ = slab;
    block.index_ = slab->free.back();
    slab->free.pop_back();
    figures_.bytes_in_use += slab->block_bytes;
    lock.unlock();

    if (is_new && worker != nullptr) {
        worker->post([this, slab] { allocate(*slab); });
    } else if (is_new) {
        allocate(*slab);
        if (const auto allocated = block.allocated(); !allocated) {
            return allocated.error();
        }
    }
    return block;
}

STILLFRAME_EACH_FRAME Slab* BufferPool::find_free(Memory memory, std::uint64_t bytes) {
    Slab* best = nullptr;
    for (Slab& slab : slabs_) {
        if (slab.memory == memory && slab.buffer && !slab.free.empty() && slab.block_bytes >= bytes &&
            slab.block_bytes <= bytes * most_waste && (best == nullptr || slab.block_bytes < best->block_bytes)) {
            best = &slab;
        }
    }
    return best;
}

Slab* BufferPool::add_slab(Memory memory, std::uint64_t bytes) {
    std::uint64_t pinned = 0;
    for (const Slab& slab : slabs_) {
        pinned += is_idle(slab) ? 0 : slab_bytes(slab);
    }
    if (pinned + bytes > cap_) {
        return nullptr;
    }
    // Slightly smaller blocks are what a growing window leaves behind, and the new one serves their reads too.
    free_idle_if([&](const Slab& slab) {
        return !slab.buffer || (slab.memory == memory && slab.blocks.size() == 1 && slab.block_bytes * 2 >= bytes &&
                                slab.block_bytes < bytes);
    });
    free_idle_if([&](const Slab&) { return figures_.bytes + bytes > cap_; });

    // Under a tight cap, spare blocks would crowd out the other half of a staged read.
    const std::uint64_t spare_bytes = std::min(shared_slab_bytes, (cap_ - figures_.bytes) / 16);
    const bool shared = bytes <= largest_shared_block && !backend_.capabilities().maps_whole_buffers;
    const std::uint64_t count = shared ? std::max<std::uint64_t>(spare_bytes / bytes, 1) : 1;
    Slab& slab = slabs_.emplace_back();
    slab.memory = memory;
    slab.block_bytes = bytes;
    slab.blocks.resize(count);
    slab.free.resize(count);
    std::iota(slab.free.rbegin(), slab.free.rend(), 0U);
    figures_.bytes += slab_bytes(slab);
    figures_.peak_bytes = std::max(figures_.peak_bytes, figures_.bytes);
    return &slab;
}

void BufferPool::allocate(Slab& slab) {
    auto buffer = backend_.make_buffer(slab.memory, slab_bytes(slab));
    const std::lock_guard lock(mutex_);
    slab.buffer = std::move(*buffer);
    slab.failure = buffer.error();
    slab.allocating = false;
    figures_.allocations += buffer ? 1 : 0;
}

STILLFRAME_EACH_FRAME void BufferPool::give_back(Slab& slab, std::uint32_t index) {
    const std::lock_guard lock(mutex_);
    slab.blocks[index] = {};
    slab.free.push_back(index);
    figures_.bytes_in_use -= slab.block_bytes;
    ++figures_.returns;
    returned_.notify_all();
}

void BufferPool::trim() {
    const std::lock_guard lock(mutex_);
    free_idle_if([](const Slab&) { return true; });
}

Status BufferPool::close(std::chrono::milliseconds patience) {
    std::unique_lock lock(mutex_);
    while (std::ranges::any_of(slabs_, is_read_elsewhere)) {
        const std::uint64_t returns = figures_.returns;
        if (!returned_.wait_for(lock, patience, [&] { return figures_.returns != returns; })) {
            break;
        }
    }
    Status status;
    for (Slab& slab : slabs_) {
        for (Slab::Mapping& block : slab.blocks) {
            block.rescued.assign(block.data, block.data + block.bytes);
            block.data = block.rescued.data();
        }
        if (is_read_elsewhere(slab)) {
            // The reader has stalled with a pointer into it. The host's device takes the memory with it.
            [[maybe_unused]] const Buffer* abandoned = slab.buffer.release();
            status =
                Error::fixed(ErrorCode::timeout, "pixels that were viewed on another thread outlived the Gpu by "
                                                 "consumer_timeout, so their memory stays allocated on the device");
        }
        slab.buffer.reset();
    }
    return status;
}

BufferPool::Figures BufferPool::figures() const {
    const std::lock_guard lock(mutex_);
    return figures_;
}

} // namespace stillframe::render
