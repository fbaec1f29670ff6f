#include "render/surface_pool.hpp"

#include "base/text.hpp"

#include <algorithm>

namespace stillframe::render {
namespace {

/// How many takes an idle surface without a role outlasts, unless it was warmed up.
constexpr std::uint64_t takes_to_expire = 8;

std::uint64_t surface_bytes(const SurfaceRequest& request) {
    return std::uint64_t{request.size.width} * request.size.height * bytes_per_pixel(request.format);
}

} // namespace

template <class Predicate>
void SurfacePool::free_idle_if(Predicate predicate) {
    std::erase_if(entries_, [&](const std::shared_ptr<PooledSurface>& entry) {
        if (entry->leased || !predicate(*entry)) {
            return false;
        }
        // The last lease may still hold the entry, and must not be the one to destroy the surface.
        entry->surface.reset();
        bytes_ -= surface_bytes(entry->made_for);
        return true;
    });
}

Result<SurfaceLease> SurfacePool::take(const SurfaceRequest& request) {
    const std::uint64_t needed = surface_bytes(request);
    if (needed > cap_) {
        return base::make_error(ErrorCode::too_large, "a ", request.size, " ", request.format, " texture needs ",
                                needed, " bytes, more than the whole still_memory_cap of ", cap_);
    }
    std::unique_lock lock(mutex_);
    ++takes_;
    for (const auto& entry : entries_) {
        const SurfaceRequest& old = entry->made_for;
        if (old.role == request.role && old.role.use != SurfaceRole::Use::any_size && old.format == request.format) {
            entry->outdated = old.size != request.size;
        }
    }
    if (auto entry = find_idle(request)) {
        entry->leased = true;
        entry->last_taken = takes_;
        entry->made_for.warming |= request.warming;
        if (std::exchange(entry->outdated, false)) {
            entry->made_for = request;
        }
        return SurfaceLease(std::move(entry));
    }
    if (const Status room = make_room(needed); !room) {
        return room.error();
    }
    bytes_ += needed;

    // Other threads go on recording while the driver allocates.
    lock.unlock();
    auto surface = backend_.make_surface(request.size, request.format);
    lock.lock();
    if (!surface) {
        bytes_ -= needed;
        return surface.error();
    }
    ++allocations_;
    const auto& entry = entries_.emplace_back(std::make_shared<PooledSurface>());
    entry->surface = std::move(*surface);
    entry->made_for = request;
    entry->last_taken = takes_;
    entry->owner = this;
    return SurfaceLease(entry);
}

std::shared_ptr<PooledSurface> SurfacePool::find_idle(const SurfaceRequest& request) const {
    std::shared_ptr<PooledSurface> borrowed;
    for (const auto& entry : entries_) {
        const SurfaceRequest& old = entry->made_for;
        if (entry->leased || old.size != request.size || old.format != request.format) {
            continue;
        }
        if (old.role == request.role) {
            return entry;
        }
        // Each role is warmed up in full, but at run time another's surface is better than an allocation.
        if (!request.warming) {
            borrowed = entry;
        }
    }
    return borrowed;
}

Status SurfacePool::make_room(std::uint64_t needed) {
    free_idle_if([&](const PooledSurface& entry) {
        const bool expires = entry.made_for.role.use == SurfaceRole::Use::any_size && !entry.made_for.warming;
        return entry.outdated || (expires && entry.last_taken + takes_to_expire < takes_);
    });
    free_idle_if([&](const PooledSurface&) { return bytes_ + needed > cap_; });
    if (bytes_ + needed > cap_) {
        return Error::fixed(ErrorCode::memory_cap, "still_memory_cap is used up by stills that are being held");
    }
    return {};
}

void SurfacePool::sweep() {
    // Called on the frame path, where waiting for another thread's allocation is not worth it.
    if (const std::unique_lock lock(mutex_, std::try_to_lock); lock) {
        free_idle_if([](const PooledSurface& entry) { return entry.outdated; });
    }
}

void SurfacePool::trim() {
    const std::lock_guard lock(mutex_);
    free_idle_if([](const PooledSurface&) { return true; });
}

void SurfacePool::close() {
    const std::lock_guard lock(mutex_);
    for (const auto& entry : entries_) {
        entry->owner = nullptr;
        entry->surface.reset();
    }
    entries_.clear();
    bytes_ = 0;
}

} // namespace stillframe::render
