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

} // namespace stillframe::render
