#pragma once

#include "render/seam.hpp"

#include <array>
#include <atomic>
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

struct PooledSurface {
    std::unique_ptr<Surface> surface;
    SurfaceRequest made_for;
    std::uint64_t last_taken = 0;
    /// Its size came back after being retired, so it takes turns with another and is no leftover of a resize.
    bool revived = false;
    std::atomic<bool> outdated = false;
    std::atomic<bool> leased = true;
    /// Null once the pool has closed.
    std::atomic<const SurfacePool*> owner = nullptr;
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
            entry_->leased = false;
        }
    }

    Surface* surface() const { return entry_->surface.get(); }
    bool outdated() const { return entry_->outdated; }
    const SurfacePool* owner() const { return entry_->owner; }

private:
    std::shared_ptr<PooledSurface> entry_;
};

/// Any thread.
class SurfacePool {
public:
    SurfacePool(Backend& backend, std::uint64_t cap) : backend_(backend), cap_(cap) {}

    Result<SurfaceLease> take(const SurfaceRequest& request);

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
    std::shared_ptr<PooledSurface> find_idle(const SurfaceRequest& request) const;
    Status make_room(std::uint64_t needed);
    template <class Predicate>
    void free_idle_if(Predicate predicate);

    Backend& backend_;
    const std::uint64_t cap_;
    std::mutex mutex_;
    std::vector<std::shared_ptr<PooledSurface>> entries_;
    std::uint64_t takes_ = 0;
    /// The latest sizes to be retired.
    std::array<SurfaceRequest, 8> retired_{};
    std::atomic<std::uint64_t> bytes_ = 0;
    std::atomic<std::uint64_t> allocations_ = 0;
};

} // namespace stillframe::render
