#include "c/backend.hpp"

#include <stillframe/stillframe_vulkan.h>
#include <stillframe/vulkan.hpp>

using namespace stillframe;
using namespace stillframe::c;

namespace {

STILLFRAME_EACH_FRAME_FLAT ImageRef describe_vulkan(stillframe_image given, const char* argument,
                                                    ImageStorage& storage) {
    const InStruct own(static_cast<const stillframe_vulkan_image*>(given), argument);
    const stillframe_vulkan_image& image = *own;
    if (image.samples > VK_SAMPLE_COUNT_64_BIT) {
        refuse(ErrorCode::invalid_argument, argument, ".samples is ", image.samples, ", which is no sample count");
    }
    const vulkan::Image usual;
    return storage.hold([&] {
        return vulkan::Image{.handle = image.handle,
                             .format = image.format,
                             .extent = image.extent,
                             .usage = image.usage,
                             .layout = image.layout,
                             .rect = rect_of(image.rect),
                             .view = image.view,
                             .color_space = to_enum(image.color_space, ColorSpace::data, "the image's color_space"),
                             .origin = image.bottom_row_first ? Origin::bottom_left : Origin::top_left,
                             .premultiplied = image.premultiplied,
                             .samples =
                                 image.samples != 0 ? static_cast<VkSampleCountFlagBits>(image.samples) : usual.samples,
                             .mip_level = image.mip_level,
                             .array_layer = image.array_layer,
                             .stages = image.stages != 0 ? image.stages : usual.stages,
                             .access = image.access != 0 ? image.access : usual.access};
    });
}

using Vulkan = Backend<vulkan::Gpu, vulkan::Work, describe_vulkan>;

std::function<void(VkQueue)> bound(void (*function)(void*, VkQueue), void* user) {
    if (function == nullptr) {
        return {};
    }
    return [=](VkQueue queue) { function(user, queue); };
}

} // namespace

stillframe_gpu* stillframe_vulkan_attach(const stillframe_vulkan_host* host, const stillframe_gpu_options* options,
                                         stillframe_error* error) {
    return produce<stillframe_gpu*>(error, [&] {
        const auto given = read_struct(host, "host");
        return Vulkan::attach(options, [&](const GpuOptions& chosen) {
            return vulkan::attach({.get_instance_proc_addr = given.get_instance_proc_addr,
                                   .instance = given.instance,
                                   .physical_device = given.physical_device,
                                   .device = given.device,
                                   .queue = {given.queue, given.queue_family},
                                   .transfer_queue = {given.transfer_queue, given.transfer_queue_family},
                                   .lock_queue = bound(given.lock_queue, given.user),
                                   .unlock_queue = bound(given.unlock_queue, given.user),
                                   .pipeline_cache = given.pipeline_cache,
                                   .allocator = given.allocator},
                                  chosen);
        });
    });
}

STILLFRAME_EACH_FRAME_FLAT stillframe_work* stillframe_vulkan_record(stillframe_gpu* gpu, VkCommandBuffer commands,
                                                                     const stillframe_frame* frame,
                                                                     stillframe_error* error) {
    return produce<stillframe_work*>(report_to(gpu, error), [&] { return Vulkan::record(gpu, frame, commands); });
}

stillframe_code stillframe_vulkan_lend(stillframe_work* work, const stillframe_still* still,
                                       stillframe_vulkan_texture* texture, stillframe_error* error) {
    return call(report_to(work, error), [&] {
        vulkan::Work& own = Vulkan::work_of(work);
        const OutStruct out(texture, "texture");
        auto lent = own.texture(need(still, "still").still);
        if (lent) {
            out.write({.image = lent->image,
                       .view = lent->view,
                       .format = lent->format,
                       .extent = lent->extent,
                       .layout = lent->layout,
                       .bottom_row_first = lent->origin == Origin::bottom_left});
        }
        return lent;
    });
}

STILLFRAME_EACH_FRAME_FLAT stillframe_code stillframe_vulkan_submitted(stillframe_work* work, VkQueue queue,
                                                                       stillframe_error* error) {
    return call(report_to(work, error), [&] {
        if (work != nullptr && queue == VK_NULL_HANDLE) {
            refuse(ErrorCode::invalid_argument, "queue is null");
        }
        return Vulkan::submitted(work, queue);
    });
}
