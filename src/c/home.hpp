// What a GPU or a player shares with the handles that it gives out, which may outlive it.
#pragma once

#include "base/hot_code.hpp"
#include "base/recycler.hpp"

#include <stillframe/gpu.hpp>
#include <stillframe/stillframe.h>

#include <algorithm>
#include <array>
#include <atomic>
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

    /// Empties the shelf for good. Its blocks would otherwise keep this alive.
    void close() {
        for (std::atomic<void*>& place : shelf_) {
            if (void* block = place.exchange(closed())) {
                recycle(static_cast<Block*>(block));
            }
        }
    }

private:
    struct Block {
        alignas(std::max_align_t) std::array<std::byte, 112> bytes;
        std::shared_ptr<Home> owner;
    };

    static constexpr std::size_t most_reserved = std::size_t{1} << 18;

    void* closed() { return this; }

    Block* take() {
        for (std::atomic<void*>& place : shelf_) {
            void* block = place.load(std::memory_order_relaxed);
            if (block != nullptr && block != closed() && place.compare_exchange_strong(block, nullptr)) {
                return static_cast<Block*>(block);
            }
        }
        return take_unshelved();
    }

    STILLFRAME_SELDOM Block* take_unshelved() { return new (blocks_.take()) Block{{}, shared_from_this()}; }

    void give_back(Block* block) {
        for (std::atomic<void*>& place : shelf_) {
            void* empty = nullptr;
            if (place.load(std::memory_order_relaxed) == nullptr && place.compare_exchange_strong(empty, block)) {
                return;
            }
        }
        recycle(block);
    }

    STILLFRAME_SELDOM void recycle(Block* block) {
        const std::shared_ptr<Home> alive = std::move(block->owner);
        std::destroy_at(block);
        blocks_.give_back(block);
    }

    /// Blocks that still own this. A read makes three handles, and a lock and a count for each would add several
    /// percent to its cost.
    std::array<std::atomic<void*>, 8> shelf_{};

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
    base::FreeList blocks_{sizeof(Block)};
    std::mutex reserved_mutex_;
    std::size_t reserved_for_stills_ = 0;
    std::size_t reserved_for_reads_ = 0;
};

/// The hold that a GPU or a player has on its Home.
class OwnHome {
public:
    OwnHome() = default;
    OwnHome(const OwnHome&) = delete;
    OwnHome& operator=(const OwnHome&) = delete;
    ~OwnHome() { home_->close(); }

    Home& get() const { return *home_; }

private:
    std::shared_ptr<Home> home_ = std::make_shared<Home>();
};

} // namespace stillframe::c
