#include "render/resources.hpp"

#include "base/text.hpp"
#include "render/image.hpp"

#include <algorithm>

namespace stillframe::render {

Result<SharedStill> Resources::make_still(const Image& image, SurfaceRole role, bool warming) {
    if (!backend->support(image.format).sample) {
        return base::make_error(ErrorCode::unsupported, "this device cannot sample the format ", image.format);
    }
    const SurfaceRequest request{image.rect.size(), image.format, role, warming};
    auto lease = surfaces.take(request);
    if (lease.error().code() == ErrorCode::memory_cap && release_spare_scratch()) {
        lease = surfaces.take(request);
    }
    if (!lease) {
        return lease.error();
    }
    SharedStill still = stills.make();
    still->lease = std::move(*lease);
    still->image = snapshot_of(image, still->lease.surface());
    still->proportions = image.rect.size();
    return still;
}

Result<SharedStill> Resources::scratch_for(const Image& image, SurfaceRole::Use use, bool warming) {
    const SurfaceRole role{use, image.view};
    if (SharedStill kept = find_scratch({image.size, image.format, role, warming})) {
        return kept;
    }
    // Dynamic resolution changes the rect in every frame, so a copy uses just a corner of the whole image's size.
    Image whole = image;
    whole.rect = {0, 0, image.size.width, image.size.height};
    auto texture = make_still(whole, role, warming);
    const std::lock_guard lock(scratch_mutex_);
    release_outdated_scratch();
    if (texture) {
        scratch_.emplace_back(role, *texture);
    }
    return texture;
}

SharedStill Resources::find_scratch(const SurfaceRequest& request) {
    const std::lock_guard lock(scratch_mutex_);
    const auto found = std::ranges::find_if(scratch_, [&](const auto& entry) {
        const Image& image = entry.second->image;
        return entry.first == request.role && image.format == request.format && image.size == request.size;
    });
    if (found == scratch_.end()) {
        return nullptr;
    }
    SharedStill texture = found->second;
    std::rotate(found, found + 1, scratch_.end());
    // Only from their uses can the pool tell sizes that take turns from what a resize has left behind.
    if (std::ranges::count(scratch_, request.role, &Scratch::first) > 1) {
        surfaces.note_use(request);
        release_outdated_scratch();
    }
    return texture;
}

void Resources::release_outdated_scratch() {
    std::erase_if(scratch_, [](const Scratch& entry) { return entry.second->lease.outdated(); });
}

bool Resources::release_spare_scratch() {
    const std::lock_guard lock(scratch_mutex_);
    const std::size_t before = scratch_.size();
    for (auto entry = scratch_.begin(); entry != scratch_.end();) {
        const bool spare = std::ranges::count(scratch_, entry->first, &Scratch::first) > 1;
        entry = spare ? scratch_.erase(entry) : entry + 1;
    }
    return scratch_.size() < before;
}

void Resources::release_scratch() {
    const std::lock_guard lock(scratch_mutex_);
    scratch_.clear();
}

} // namespace stillframe::render
