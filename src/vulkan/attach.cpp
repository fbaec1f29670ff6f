#include "base/hot_code.hpp"
#include "render/access.hpp"
#include "vulkan/backend.hpp"
#include "vulkan/storage.hpp"

namespace stillframe::vulkan {

Result<Gpu> attach(const Host& host, const GpuOptions& options) {
    auto backend = std::make_unique<Backend>();
    Gpu gpu;
    Status status = backend->open(host);
    status = status ? render::Access::attach(gpu, std::move(backend), options) : status;
    return status ? Result<Gpu>(std::move(gpu)) : status.error();
}

STILLFRAME_EACH_FRAME Work Gpu::record(VkCommandBuffer commands, const Frame& frame) {
    Work work;
    render::Access::begin(work, *this, commands, frame);
    return work;
}

Result<Texture> Work::texture(const Still& still) {
    const auto image = render::Access::lend(*this, still);
    if (!image) {
        return image.error();
    }
    const auto& surface = static_cast<const Surface&>(*image->surface);
    const Image& description = surface.description();
    return Texture{.image = description.handle,
                   .view = surface.view_for_host(image->opaque),
                   .format = description.format,
                   .extent = description.extent,
                   .layout = description.layout,
                   .origin = image->origin};
}

} // namespace stillframe::vulkan
