#include "base/format.hpp"
#include "base/text.hpp"
#include "opengl/submissions.hpp"
#include "render/access.hpp"

#include <algorithm>
#include <bit>

namespace stillframe::opengl {
namespace {

using base::make_error;

Status validate_description(const Gl& gl, const Image& image, const char* argument) {
    if (image.format != Format::unknown && !support_of(gl, image.format).sample) {
        return make_error(ErrorCode::unsupported, argument, ".format is ", image.format,
                          ", which this OpenGL does not have");
    }
    if (image.texture != 0 && image.framebuffer) {
        return make_error(ErrorCode::invalid_argument, argument, " has both a texture and a framebuffer");
    }
    const std::array<GLenum, 5> targets{0, GL_TEXTURE_2D, GL_TEXTURE_2D_MULTISAMPLE, GL_TEXTURE_2D_ARRAY,
                                        GL_TEXTURE_CUBE_MAP};
    if (std::ranges::count(targets, image.texture_target) == 0) {
        return make_error(ErrorCode::unsupported, argument, ".texture_target, ", image.texture_target,
                          ", is not supported");
    }
    const std::uint32_t levels = image.texture != 0 ? std::bit_width(std::max(image.size.width, image.size.height)) : 1;
    if (image.mip_level >= levels || (image.texture_target == GL_TEXTURE_CUBE_MAP && image.array_layer >= 6)) {
        return make_error(ErrorCode::out_of_range, argument, " has no such mip_level or array_layer");
    }
    return {};
}

Status validate_names(const Gl& gl, const Image& image, const char* argument) {
    if (image.texture != 0 && gl.glIsTexture(image.texture) != GL_TRUE) {
        return make_error(ErrorCode::invalid_argument, argument, ".texture, ", image.texture, ", is not a texture");
    }
    if (const GLuint name = image.framebuffer.value_or(0); name != 0 && gl.glIsFramebuffer(name) != GL_TRUE) {
        return make_error(ErrorCode::invalid_argument, argument, ".framebuffer, ", name, ", is not a framebuffer");
    }
    return {};
}

class Backend final : public render::Backend {
public:
    Backend(Gl gl, bool baseline_only) : gl_(std::move(gl)) {
        std::array<GLint, 2> viewport{};
        gl_.glGetIntegerv(GL_MAX_VIEWPORT_DIMS, viewport.data());
        capabilities_ = {.max_side = static_cast<std::uint32_t>(
                             std::min({gl_.integer(GL_MAX_TEXTURE_SIZE), viewport[0], viewport[1]})),
                         .max_buffer_bytes = 1ULL << 30,
                         .max_pack_bytes = 64ULL << 20,
                         // With no transfer queue to ask for, a snapshot gains nothing unless it is to be sliced.
                         .unified_memory = true,
                         .one_thread = true,
                         .maps_whole_buffers = gl_.glBufferStorage == nullptr,
                         .reverses_rows = gl_.reverse_rows != GL_NONE && !baseline_only,
                         .reads_stencil = !gl_.is_es,
                         .samples_stencil = false,
                         .resolves_any_format = true,
                         .compiles_spirv = false,
                         .sample_usage = "sampling (of level 0 of a GL_TEXTURE_2D, with no swizzle or base level)",
                         .copy_usage = "copying (of a renderable format)",
                         .draw_usage = "drawing (to a colour-renderable format)"};
    }

    const render::Capabilities& capabilities() const override { return capabilities_; }
    render::FormatSupport support(Format format) const override { return support_of(gl_, format); }
    Result<render::Image> adopt(const void* description, const char* argument, render::Purpose purpose) const override;

    Result<std::unique_ptr<render::Surface>> make_surface(Size size, Format format) override {
        return std::make_unique<Surface>(gl_, size, format);
    }
    Result<std::unique_ptr<render::Buffer>> make_buffer(render::Memory memory, std::uint64_t bytes) override {
        auto buffer = std::make_unique<Buffer>(gl_);
        return render::if_created<render::Buffer>(buffer->create(memory, bytes), buffer);
    }
    Result<std::unique_ptr<render::Pipeline>> make_pipeline(const CompiledEffect& effect,
                                                            const render::DrawVariant& variant) override {
        auto program = std::make_unique<Program>(gl_);
        return rehearsed(program->build(effect, variant), program, variant.target);
    }
    Result<std::unique_ptr<render::Pipeline>> make_pipeline(const render::Conversion& conversion) override {
        commands_.prepare_packing();
        auto program = std::make_unique<Program>(gl_);
        return rehearsed(program->build(conversion), program, Format::rgba8);
    }
    Result<std::unique_ptr<render::Recording>> make_recording() override {
        return std::make_unique<Recording>(gl_, commands_);
    }
    Result<std::unique_ptr<render::Download>> make_download() override { return std::make_unique<Download>(gl_); }

private:
    Result<Attachment> inspect(const Image& image, const char* argument, bool warming) const;

    Result<std::unique_ptr<render::Pipeline>> rehearsed(const Status& built, std::unique_ptr<Program>& program,
                                                        Format target) const {
        if (built) {
            commands_.rehearse(*program, target);
        }
        return render::if_created<render::Pipeline>(built, program);
    }

    const Gl gl_;
    mutable Commands commands_{gl_};
    render::Capabilities capabilities_;
};

/// What `image` is, checked against what the host says of it.
Result<Attachment> Backend::inspect(const Image& image, const char* argument, bool warming) const {
    if (const Status named = validate_names(gl_, image, argument); !named) {
        return named.error();
    }
    if (base::is_color(image.format) && !support(image.format).draw) {
        Attachment only_sampled{.format = image.format, .identity = image.texture};
        if (is_flat_texture(image)) {
            inspect_flat_texture(gl_, image, only_sampled);
        }
        return only_sampled;
    }
    auto found = commands_.framebuffers().inspect(image, argument);
    if (!found || std::max(image.size.width, image.size.height) > capabilities_.max_side) {
        return found; // The renderer refuses such a size.
    }
    const Size size = render::mip_size(image.size, image.mip_level);
    if (found->size != Size{} && (size.width > found->size.width || size.height > found->size.height)) {
        return make_error(ErrorCode::out_of_range, argument, " is described as ", size, ", but OpenGL says that it is ",
                          found->size);
    }
    if (warming) {
        commands_.prepare_snapshot(*found, size);
    }
    // On the desktop, the host's own switch says whether a framebuffer encodes, and drivers differ in what they report
    // of a window. Its bits are the same either way.
    const Format declared = image.format != Format::unknown ? image.format : found->format;
    const bool same_bits = base::without_srgb(declared) == base::without_srgb(found->format);
    if (!gl_.is_es && image.texture == 0 && same_bits) {
        const bool plain_window = image.format == Format::unknown && found->identity == window_identity;
        found->format = declared != found->format || plain_window ? base::without_srgb(declared) : declared;
    } else if (declared != found->format) {
        return make_error(ErrorCode::invalid_argument, argument, ".format is ", image.format,
                          ", but OpenGL says that it is ", found->format);
    }
    return found;
}

Result<render::Image> Backend::adopt(const void* description, const char* argument, render::Purpose purpose) const {
    const auto& image = *static_cast<const Image*>(description);
    if (image.size.width == 0 || image.size.height == 0) {
        return render::Image{}; // A minimised window's emptiness is the cause to report.
    }
    if (const Status valid = validate_description(gl_, image, argument); !valid) {
        return valid.error();
    }
    // Warming up takes a description whose objects do not exist yet, as single-sampled.
    const auto inspected = inspect(image, argument, purpose == render::Purpose::warm_up_source);
    if (!inspected && purpose == render::Purpose::record) {
        return inspected.error();
    }
    const Attachment found = inspected
                                 ? *inspected
                                 : Attachment{.format = image.format != Format::unknown ? image.format : Format::rgba8,
                                              .samples_plainly = is_flat_texture(image) && image.mip_level == 0};
    const bool color = base::is_color(found.format);
    const bool attachable = !color || support(found.format).draw;
    const Size size = render::mip_size(image.size, image.mip_level);
    return render::Image{.host = description,
                         .identity = found.identity,
                         .size = size,
                         .rect = image.rect.value_or(Rect{0, 0, size.width, size.height}),
                         .format = found.format,
                         .color_space = image.color_space,
                         .origin = image.origin,
                         .premultiplied = image.premultiplied,
                         .hides_stencil = found.hides_stencil,
                         .samples = found.samples,
                         .view = image.view,
                         .usage = {.sample = found.samples_plainly, .copy = attachable, .draw = color && attachable}};
}

} // namespace

Result<Gpu> attach(const Host& host, const GpuOptions& options) {
    Gl gl;
    Gpu gpu;
    Status status = gl.load(host);
    status = status ? render::Access::attach(gpu, std::make_unique<Backend>(std::move(gl), host.baseline_only), options)
                    : status;
    return status ? Result<Gpu>(std::move(gpu)) : status.error();
}

Work Gpu::record(const Frame& frame) {
    Work work;
    render::Access::begin(work, *this, this, frame);
    return work;
}

Result<Texture> Work::texture(const Still& still) {
    const auto image = render::Access::lend(*this, still);
    return image ? Result<Texture>(Texture{description_of(*image).texture, image->size, image->origin}) : image.error();
}

} // namespace stillframe::opengl
