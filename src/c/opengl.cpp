#include "c/backend.hpp"

#include <stillframe/opengl.hpp>
#include <stillframe/stillframe_opengl.h>

using namespace stillframe;
using namespace stillframe::c;

namespace {

STILLFRAME_EACH_FRAME_FLAT ImageRef describe_opengl(stillframe_image given, const char* argument,
                                                    ImageStorage& storage) {
    const auto image = read_struct(static_cast<const stillframe_opengl_image*>(given), argument);
    if (image.default_framebuffer && image.framebuffer != 0) {
        refuse(ErrorCode::invalid_argument, argument, " has both a framebuffer and default_framebuffer");
    }
    const bool named = image.default_framebuffer || image.framebuffer != 0;
    return storage.hold([&] {
        return opengl::Image{.size = from_c(image.size),
                             .format = to_enum(image.format, Format::i420, "the image's format"),
                             .texture = image.texture,
                             .texture_target = image.texture_target,
                             .framebuffer = named ? std::optional(image.framebuffer) : std::nullopt,
                             .rect = rect_of(image.rect),
                             .view = image.view,
                             .color_space = to_enum(image.color_space, ColorSpace::data, "the image's color_space"),
                             .origin = image.top_row_first ? Origin::top_left : Origin::bottom_left,
                             .premultiplied = image.premultiplied,
                             .mip_level = image.mip_level,
                             .array_layer = image.array_layer};
    });
}

using OpenGl = Backend<opengl::Gpu, opengl::Work, describe_opengl>;

} // namespace

stillframe_gpu* stillframe_opengl_attach(const stillframe_opengl_host* host, const stillframe_gpu_options* options,
                                         stillframe_error* error) {
    return produce<stillframe_gpu*>(error, [&] {
        const auto given = read_struct(host, "host");
        return OpenGl::attach(options, [&](const GpuOptions& chosen) {
            return opengl::attach({.get_proc_address = given.get_proc_address, .baseline_only = given.baseline_only},
                                  chosen);
        });
    });
}

STILLFRAME_EACH_FRAME_FLAT stillframe_work* stillframe_opengl_record(stillframe_gpu* gpu, const stillframe_frame* frame,
                                                                     stillframe_error* error) {
    return produce<stillframe_work*>(report_to(gpu, error), [&] { return OpenGl::record(gpu, frame); });
}

stillframe_code stillframe_opengl_lend(stillframe_work* work, const stillframe_still* still,
                                       stillframe_opengl_texture* texture, stillframe_error* error) {
    return call(report_to(work, error), [&] {
        opengl::Work& own = OpenGl::work_of(work);
        const OutStruct out(texture, "texture");
        auto lent = own.texture(need(still, "still").still);
        if (lent) {
            out.write(
                {.name = lent->name, .size = to_c(lent->size), .top_row_first = lent->origin == Origin::top_left});
        }
        return lent;
    });
}

STILLFRAME_EACH_FRAME_FLAT stillframe_code stillframe_opengl_submitted(stillframe_work* work, stillframe_error* error) {
    return call(report_to(work, error), [&] { return OpenGl::submitted(work); });
}
