#pragma once

#include "render/seam.hpp"

#include <array>
#include <atomic>
#include <list>
#include <memory>
#include <mutex>
#include <vector>

namespace stillframe::render {

class SurfacePool;

/// What a surface is for. Taking a role at a new but similar size is a resize, which retires those of the old size.
struct SurfaceRole {
    enum class Use : std::uint8_t { upload, transition, freeze, first_scratch, second_scratch, read_scratch };

    Use use = Use::upload;
    std::uint32_t view = 0;
    /// The size that was asked for, if it does not just follow the view.
    Size wanted{};

    bool operator==(const SurfaceRole&) const = default;
};

struct SurfaceRequest {
    Size size;
    Format format = Format::unknown;
    SurfaceRole role;
    bool warming = false;
};

struct SurfaceGroup;

struct PooledSurface {
    std::unique_ptr<Surface> surface;
    /// Changes only while it is idle.
    std::shared_ptr<SurfaceGroup> group;
    std::list<std::shared_ptr<PooledSurface>>::iterator place;
    PooledSurface* next_idle = nullptr;
    std::uint64_t last_taken = 0;
    bool warmed = false;
    /// Null once the pool has closed.
    std::atomic<const SurfacePool*> owner = nullptr;
};

/// The surfaces of one role, format and size. The pool searches its groups, and never the surfaces that are leased.
struct SurfaceGroup {
    /// Needs no lock.
    void push_idle(PooledSurface& entry) {
        entry.next_idle = idle.load();
        while (!idle.compare_exchange_weak(entry.next_idle, &entry)) {
        }
    }

    SurfaceRequest shape;
    std::list<std::shared_ptr<PooledSurface>> members;
    /// A stack. Only the holder of the pool's lock removes from it, so its top cannot leave and return unseen.
    std::atomic<PooledSurface*> idle = nullptr;
    /// When its role last asked for its size. Uploads have only that of each surface.
    std::uint64_t last_taken = 0;
    /// Its size came back after being retired, so it takes turns with another and is no leftover of a resize.
    bool revived = false;
    /// A warm-up has promised its surfaces to its role.
    bool promised = false;
    std::atomic<bool> outdated = false;
};

/// Sole use of a pooled surface. Ending it, on any thread, makes no graphics call.
class SurfaceLease {
public:
    SurfaceLease() = default;
    explicit SurfaceLease(std::shared_ptr<PooledSurface> entry) : entry_(std::move(entry)) {}
    SurfaceLease(SurfaceLease&&) noexcept = default;
    SurfaceLease& operator=(SurfaceLease&& other) noexcept {
        entry_.swap(other.entry_);
        return *this;
    }
    ~SurfaceLease() {
        if (entry_) {
            entry_->group->push_idle(*entry_);
        }
    }

    Surface* surface() const { return entry_->surface.get(); }
    bool outdated() const { return entry_->group->outdated; }
    const SurfacePool* owner() const { return entry_->owner; }

private:
    std::shared_ptr<PooledSurface> entry_;
};

/// Any thread.
class SurfacePool {
public:
    SurfacePool(Backend& backend, std::uint64_t cap) : backend_(backend), cap_(cap) {}
    SurfacePool(const SurfacePool&) = delete;
    SurfacePool& operator=(const SurfacePool&) = delete;
    ~SurfacePool() { close(); }

    Result<SurfaceLease> take(const SurfaceRequest& request);

    /// Counts as a take, for a surface that is used again under one lease.
    void note_use(const SurfaceRequest& request);

    /// Frees the idle surfaces that a resize has outdated.
    void sweep();
    /// Frees all idle surfaces.
    void trim();
    /// Frees all surfaces. Leases stay safe to end.
    void close();

    std::uint64_t bytes() const { return bytes_; }
    std::uint64_t allocations() const { return allocations_; }

private:
    /// Returns whether the size of `request` had been retired itself.
    bool retire_other_sizes(const SurfaceRequest& request);
    /// The group whose idle surface suits `request` best, or null.
    SurfaceGroup* find_idle(const SurfaceRequest& request) const;
    SurfaceLease reuse(SurfaceGroup& group, const SurfaceRequest& request, bool revived);
    /// The group that a surface joins when it is given the role in `request`.
    std::shared_ptr<SurfaceGroup> group_to_join(const SurfaceRequest& request, bool revived);
    Status make_room(std::uint64_t needed);
    /// Frees the idle surfaces that pass `is_unwanted`, in the groups that pass `is_searched`.
    template <class GroupTest, class SurfaceTest>
    void free_idle_if(GroupTest is_searched, SurfaceTest is_unwanted);
    void free_outdated();

    Backend& backend_;
    const std::uint64_t cap_;
    std::mutex mutex_;
    std::vector<std::shared_ptr<SurfaceGroup>> groups_;
    std::uint64_t takes_ = 0;
    /// The latest sizes to be retired.
    std::array<SurfaceRequest, 8> retired_{};
    std::atomic<std::uint64_t> bytes_ = 0;
    std::atomic<std::uint64_t> allocations_ = 0;
};

} // namespace stillframe::render
