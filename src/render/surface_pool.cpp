#include "render/surface_pool.hpp"

#include "base/text.hpp"
#include "render/image.hpp"

#include <algorithm>

namespace stillframe::render {
namespace {

/// How many takes an idle surface outlasts if it neither follows a view nor was warmed up.
constexpr std::uint64_t takes_to_expire = 8;
constexpr std::uint64_t takes_to_forget_a_turn = 256;

std::uint64_t surface_bytes(const SurfaceRequest& request) {
    return std::uint64_t{request.size.width} * request.size.height * bytes_per_pixel(request.format);
}

bool same_shape(const SurfaceRequest& first, const SurfaceRequest& second) {
    return first.role == second.role && first.format == second.format && first.size == second.size;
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
    const bool revived = retire_other_sizes(request);
    if (auto entry = find_idle(request)) {
        entry->leased = true;
        entry->last_taken = takes_;
        entry->made_for.warming |= request.warming;
        if (entry->outdated.exchange(false)) {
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
    entry->revived = revived;
    entry->owner = this;
    return SurfaceLease(entry);
}

bool SurfacePool::retire_other_sizes(const SurfaceRequest& request) {
    const auto was_retired = [&](const SurfaceRequest& shape) {
        return std::ranges::any_of(retired_, [&](const SurfaceRequest& other) { return same_shape(shape, other); });
    };
    const bool revived = was_retired(request);
    for (const auto& entry : entries_) {
        const SurfaceRequest& old = entry->made_for;
        if (old.role != request.role || old.format != request.format || old.role.use == SurfaceRole::Use::upload) {
            continue;
        }
        if (old.size == request.size) {
            entry->outdated = false;
            entry->revived |= revived;
            entry->last_taken = takes_;
        } else if (could_be_resize(surface_bytes(old), surface_bytes(request)) &&
                   !(entry->revived && takes_ - entry->last_taken < takes_to_forget_a_turn)) {
            if (!entry->outdated.exchange(true) && !was_retired(old)) {
                std::shift_right(retired_.begin(), retired_.end(), 1);
                retired_.front() = old;
            }
        }
    }
    return revived;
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
        const SurfaceRole& role = entry.made_for.role;
        const bool expires = (role.use == SurfaceRole::Use::upload || role.wanted != Size{}) && !entry.made_for.warming;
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
        free_idle_if([](const PooledSurface& entry) { return entry.outdated.load(); });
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
