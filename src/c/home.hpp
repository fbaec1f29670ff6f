// What a GPU or a player shares with the handles that it gives out, which may outlive it.
#pragma once

#include "base/hot_code.hpp"
#include "base/recycler.hpp"

#include <stillframe/gpu.hpp>
#include <stillframe/stillframe.h>

#include <algorithm>
#include <array>
#include <atomic>
#include <bit>
#include <memory>
#include <mutex>
#include <type_traits>
#include <vector>

namespace stillframe::c {

/// Room for a back end's C++ description of an image.
struct ImageStorage {
    /// `describe` builds the image in place.
    template <class Describe>
    ImageRef hold(Describe describe) {
        using Image = decltype(describe());
        static_assert(sizeof(Image) <= sizeof(bytes) && std::is_trivially_destructible_v<Image>);
        return *new (bytes.data()) Image(describe());
    }

    alignas(std::max_align_t) std::array<std::byte, 128> bytes;
};

using DescribeImage = ImageRef (*)(stillframe_image image, const char* argument, ImageStorage& storage);

/// Any thread.
class Home : public std::enable_shared_from_this<Home> {
public:
    /// More than the frames in flight keep at once.
    static constexpr std::size_t spare_handles = 64;

    enum class Use : std::uint8_t { stills, reads };

    Home() { blocks_.reserve(spare_handles); }

    /// Beyond the spare ones. Each use keeps the most that was asked for, since hosts warm up again at every resize.
    void reserve(Use use, std::size_t handles) {
        const std::lock_guard lock(reserved_mutex_);
        std::size_t& reserved = use == Use::stills ? reserved_for_stills_ : reserved_for_reads_;
        reserved = std::max(reserved, std::min(handles, most_reserved));
        blocks_.reserve(spare_handles + reserved_for_stills_ + reserved_for_reads_);
    }

    /// Makes a handle, whose `home` is this, without touching the heap. It keeps this alive until it is freed.
    template <class Handle, class... Arguments>
    Handle* make(Arguments&&... arguments) {
        static_assert(sizeof(Handle) <= sizeof(Block::bytes));
        return new (take()->bytes.data()) Handle(*this, std::forward<Arguments>(arguments)...);
    }

    template <class Handle>
    static void free(Handle* handle) {
        if (handle != nullptr) {
            Home& home = handle->home;
            std::destroy_at(handle);
            home.give_back(std::launder(reinterpret_cast<Block*>(handle)));
        }
    }

private:
    friend class OwnHome;

    struct Block {
        alignas(std::max_align_t) std::array<std::byte, 112> bytes;
        std::shared_ptr<Home> owner; ///< Empty on the shelf.
    };

    static constexpr std::size_t most_reserved = std::size_t{1} << 18;
    static constexpr unsigned shelf_size = 8;
    static constexpr unsigned closed = 1U << shelf_size;

    Block* take() {
        unsigned state = shelf_state_.load(std::memory_order_relaxed);
        while (state != 0 && state < closed) [[likely]] {
            if (shelf_state_.compare_exchange_weak(state, state & (state - 1))) [[likely]] {
                return &shelf_[static_cast<std::size_t>(std::countr_zero(state))];
            }
        }
        return take_unshelved();
    }

    STILLFRAME_SELDOM Block* take_unshelved() { return new (blocks_.take()) Block{{}, shared_from_this()}; }

    void give_back(Block* block) {
        if (block->owner) {
            recycle(block);
        } else {
            note(1U << (block - shelf_.data()));
        }
    }

    STILLFRAME_SELDOM void recycle(Block* block) {
        const std::shared_ptr<Home> alive = std::move(block->owner);
        std::destroy_at(block);
        blocks_.give_back(block);
    }

    void note(unsigned bit) {
        if (shelf_state_.fetch_add(bit) + bit == 2 * closed - 1) {
            release_shelf();
        }
    }

    STILLFRAME_SELDOM void release_shelf() { const std::shared_ptr<Home> last = std::move(shelf_owner_); }

    /// A bit for each block of the shelf that is free, and one that says that the GPU or the player is gone.
    std::atomic<unsigned> shelf_state_ = closed - 1;

public:
    // Each frame uses the members up to `describe`, so they share cache lines.
    DescribeImage describe = nullptr;
    stillframe_gpu_options options{};
    std::atomic<std::uint64_t> preloads_pending = 0;
    std::atomic<std::uint64_t> preloads_failed = 0;

    /// Lent to one blend at a time, so that the names keep their memory from frame to frame.
    std::vector<Setting> spare_settings;
    std::mutex spare_settings_mutex;

private:
    /// A read makes three handles, and a lock, a count and a page of memory for each would add several percent to its
    /// cost. So these share one hold on this, which ends once every bit of `shelf_state_` is set.
    std::array<Block, shelf_size> shelf_{};
    std::shared_ptr<Home> shelf_owner_;

    base::FreeList blocks_{sizeof(Block)};
    std::mutex reserved_mutex_;
    std::size_t reserved_for_stills_ = 0;
    std::size_t reserved_for_reads_ = 0;
};

/// The hold that a GPU or a player has on its Home.
class OwnHome {
public:
    OwnHome() { home_->shelf_owner_ = home_; }
    OwnHome(const OwnHome&) = delete;
    OwnHome& operator=(const OwnHome&) = delete;
    ~OwnHome() { home_->note(Home::closed); }

    Home& get() const { return *home_; }

private:
    std::shared_ptr<Home> home_ = std::make_shared<Home>();
};

} // namespace stillframe::c
