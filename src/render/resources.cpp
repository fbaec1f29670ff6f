#include "render/resources.hpp"

#include "base/text.hpp"
#include "render/image.hpp"

namespace stillframe::render {

Result<SharedStill> Resources::make_still(const Image& image, SurfaceRole role, bool warming) {
    if (!backend->support(image.format).sample) {
        return base::make_error(ErrorCode::unsupported, "this device cannot sample the format ", image.format);
    }
    auto lease = surfaces.take({image.rect.size(), image.format, role, warming});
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
    std::unique_lock lock(scratch_mutex_);
    for (const auto& [its_role, texture] : scratch_) {
        if (its_role == role && texture->image.format == image.format && texture->image.size == image.size) {
            return texture;
        }
    }
    lock.unlock();
    // Dynamic resolution changes the rect in every frame, so a copy uses just a corner of the whole image's size.
    Image whole = image;
    whole.rect = {0, 0, image.size.width, image.size.height};
    auto texture = make_still(whole, role, warming);
    lock.lock();
    std::erase_if(scratch_, [](const auto& entry) { return entry.second->lease.outdated(); });
    if (texture) {
        scratch_.emplace_back(role, *texture);
    }
    return texture;
}

void Resources::release_scratch() {
    const std::lock_guard lock(scratch_mutex_);
    scratch_.clear();
}

} // namespace stillframe::render
