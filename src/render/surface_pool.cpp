#include "render/surface_pool.hpp"

#include "base/hot_code.hpp"
#include "base/text.hpp"
#include "render/image.hpp"

#include <algorithm>
#include <utility>

namespace stillframe::render {
namespace {

/// How many takes an idle surface outlasts if it neither follows a view nor was warmed up.
constexpr std::uint64_t takes_to_expire = 8;
constexpr std::uint64_t takes_to_forget_a_turn = 256;

constexpr auto any = [](const auto&) { return true; };

std::uint64_t surface_bytes(const SurfaceRequest& request) {
    return std::uint64_t{request.size.width} * request.size.height * bytes_per_pixel(request.format);
}

bool same_shape(const SurfaceRequest& first, const SurfaceRequest& second) {
    return first.role == second.role && first.format == second.format && first.size == second.size;
}

} // namespace

template <class GroupTest, class SurfaceTest>
STILLFRAME_EACH_FRAME void SurfacePool::free_idle_if(GroupTest is_searched, SurfaceTest is_unwanted) {
    std::erase_if(groups_, [&](const std::shared_ptr<SurfaceGroup>& group) {
        PooledSurface* next = is_searched(*group) ? group->idle.exchange(nullptr) : nullptr;
        while (next != nullptr) {
            PooledSurface& entry = *std::exchange(next, next->next_idle);
            if (is_unwanted(entry)) {
                // The last lease may still hold the entry, and must not be the one to destroy the surface.
                entry.surface.reset();
                bytes_ -= surface_bytes(group->shape);
                group->members.erase(entry.place);
            } else {
                group->push_idle(entry);
            }
        }
        return group->members.empty();
    });
}

void SurfacePool::free_outdated() {
    free_idle_if([](const SurfaceGroup& group) { return group.outdated.load(); }, any);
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
    if (SurfaceGroup* group = find_idle(request)) {
        return reuse(*group, request, revived);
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
    auto entry = std::make_shared<PooledSurface>();
    entry->surface = std::move(*surface);
    entry->group = group_to_join(request, revived);
    entry->place = entry->group->members.insert(entry->group->members.end(), entry);
    entry->last_taken = takes_;
    entry->warmed = request.warming;
    entry->owner = this;
    return SurfaceLease(std::move(entry));
}

SurfaceLease SurfacePool::reuse(SurfaceGroup& group, const SurfaceRequest& request, bool revived) {
    PooledSurface* entry = group.idle;
    while (!group.idle.compare_exchange_weak(entry, entry->next_idle)) {
    }
    entry->last_taken = takes_;
    entry->warmed |= request.warming;
    group.promised |= request.warming;
    // Unless it is only on loan, it must follow the resizes of its new role.
    if (group.outdated || (group.shape.role != request.role && !group.promised)) {
        entry->warmed = request.warming;
        entry->group = group_to_join(request, revived);
        entry->group->members.splice(entry->group->members.end(), group.members, entry->place);
    }
    return SurfaceLease(*entry->place);
}

std::shared_ptr<SurfaceGroup> SurfacePool::group_to_join(const SurfaceRequest& request, bool revived) {
    const auto found = std::ranges::find_if(groups_, [&](const auto& old) { return same_shape(old->shape, request); });
    auto group = found != groups_.end() ? *found : groups_.emplace_back(std::make_shared<SurfaceGroup>());
    group->shape = request;
    group->outdated = false;
    group->revived |= revived;
    group->promised |= request.warming;
    group->last_taken = request.role.use != SurfaceRole::Use::upload ? takes_ : 0;
    return group;
}

bool SurfacePool::retire_other_sizes(const SurfaceRequest& request) {
    const auto was_retired = [&](const SurfaceRequest& shape) {
        return std::ranges::any_of(retired_, [&](const SurfaceRequest& other) { return same_shape(shape, other); });
    };
    const bool revived = was_retired(request);
    for (const auto& group : groups_) {
        const SurfaceRequest& old = group->shape;
        if (old.role != request.role || old.format != request.format || old.role.use == SurfaceRole::Use::upload) {
            continue;
        }
        if (old.size == request.size) {
            group->outdated = false;
            group->revived |= revived;
            group->last_taken = takes_;
        } else if (could_be_resize(surface_bytes(old), surface_bytes(request)) &&
                   (!group->revived || takes_ - group->last_taken >= takes_to_forget_a_turn)) {
            if (!group->outdated.exchange(true) && !was_retired(old)) {
                std::ranges::rotate(retired_, retired_.end() - 1);
                retired_.front() = old;
            }
        }
    }
    return revived;
}

SurfaceGroup* SurfacePool::find_idle(const SurfaceRequest& request) const {
    SurfaceGroup* borrowed = nullptr;
    for (const auto& group : groups_) {
        const SurfaceRequest& old = group->shape;
        if (group->idle == nullptr || old.size != request.size || old.format != request.format) {
            continue;
        }
        if (old.role == request.role) {
            return group.get();
        }
        // Each role is warmed up in full, but at run time another's surface is better than an allocation. Only a
        // transition is sure to give one back soon.
        const bool spare = group->outdated || !group->promised;
        if (!request.warming && (spare || request.role.use == SurfaceRole::Use::transition)) {
            borrowed = group.get();
        }
    }
    return borrowed;
}

Status SurfacePool::make_room(std::uint64_t needed) {
    free_outdated();
    const auto long_unused = [&](const auto& item) { return item.last_taken + takes_to_expire < takes_; };
    free_idle_if(
        [&](const SurfaceGroup& group) {
            const SurfaceRole& role = group.shape.role;
            return (role.use == SurfaceRole::Use::upload || role.wanted != Size{}) && long_unused(group);
        },
        [&](const PooledSurface& entry) { return !entry.warmed && long_unused(entry); });
    const auto lacks_room = [&](const auto&) { return bytes_ + needed > cap_; };
    free_idle_if(lacks_room, lacks_room);
    if (bytes_ + needed > cap_) {
        return Error::fixed(ErrorCode::memory_cap, "still_memory_cap is used up by stills that are being held");
    }
    return {};
}

void SurfacePool::note_use(const SurfaceRequest& request) {
    const std::lock_guard lock(mutex_);
    ++takes_;
    retire_other_sizes(request);
}

STILLFRAME_EACH_FRAME void SurfacePool::sweep() {
    // Called on the frame path, where waiting for another thread's allocation is not worth it.
    if (const std::unique_lock lock(mutex_, std::try_to_lock); lock) {
        free_outdated();
    }
}

void SurfacePool::trim() {
    const std::lock_guard lock(mutex_);
    free_idle_if(any, any);
}

void SurfacePool::close() {
    const std::lock_guard lock(mutex_);
    for (const auto& group : groups_) {
        for (const auto& entry : group->members) {
            entry->owner = nullptr;
            entry->surface.reset();
        }
        group->members.clear();
    }
    groups_.clear();
    bytes_ = 0;
}

} // namespace stillframe::render
