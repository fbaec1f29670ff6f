#include "opengl/framebuffers.hpp"

#include "base/format.hpp"
#include "base/text.hpp"
#include "opengl/state.hpp"

#include <algorithm>

namespace stillframe::opengl {
namespace {

/// The first draw buffer of the bound framebuffer, as one buffer.
GLenum first_draw_buffer(const Gl& gl) {
    const GLenum buffer = gl.integer(GL_DRAW_BUFFER0);
    return buffer == GL_FRONT_AND_BACK || buffer == GL_LEFT ? GL_FRONT : buffer;
}

Size size_of(const std::array<GLint, 2>& sides) {
    return {static_cast<std::uint32_t>(sides[0]), static_cast<std::uint32_t>(sides[1])};
}

/// Asks about one attachment of the framebuffer that is bound for drawing. A missing one answers 0.
class Question {
public:
    Question(const Gl& gl, GLenum attachment) : gl_(gl), attachment_(attachment) {
        kind_ = attachment != GL_NONE ? ask(GL_FRAMEBUFFER_ATTACHMENT_OBJECT_TYPE) : GL_NONE;
    }

    GLint operator()(GLenum name) const { return kind_ != GL_NONE ? ask(name) : 0; }

    std::uint64_t identity() const {
        const GLuint name = kind_ != GL_FRAMEBUFFER_DEFAULT ? (*this)(GL_FRAMEBUFFER_ATTACHMENT_OBJECT_NAME) : 0;
        return kind_ == GL_TEXTURE ? name : window_identity + name;
    }

    struct Storage {
        Size size;
        GLenum internal; ///< Of a renderbuffer that was asked for it.
    };

    /// A framebuffer does not say what kind of texture it holds, which OpenGL needs to know before 4.5.
    Storage storage(bool with_internal = false) const {
        const GLuint name = kind_ != GL_FRAMEBUFFER_DEFAULT ? (*this)(GL_FRAMEBUFFER_ATTACHMENT_OBJECT_NAME) : 0;
        std::array<GLint, 2> sides{};
        GLint internal = GL_NONE;
        if (kind_ == GL_RENDERBUFFER) {
            const GLint bound = gl_.integer(GL_RENDERBUFFER_BINDING);
            gl_.glBindRenderbuffer(kind_, name);
            gl_.glGetRenderbufferParameteriv(kind_, GL_RENDERBUFFER_WIDTH, sides.data());
            gl_.glGetRenderbufferParameteriv(kind_, GL_RENDERBUFFER_HEIGHT, &sides[1]);
            if (with_internal) {
                gl_.glGetRenderbufferParameteriv(kind_, GL_RENDERBUFFER_INTERNAL_FORMAT, &internal);
            }
            gl_.glBindRenderbuffer(kind_, bound);
        } else if (kind_ == GL_TEXTURE && gl_.glGetTextureLevelParameteriv != nullptr) {
            const GLint level = ask(GL_FRAMEBUFFER_ATTACHMENT_TEXTURE_LEVEL);
            gl_.glGetTextureLevelParameteriv(name, level, GL_TEXTURE_WIDTH, sides.data());
            gl_.glGetTextureLevelParameteriv(name, level, GL_TEXTURE_HEIGHT, &sides[1]);
        }
        return {size_of(sides), static_cast<GLenum>(internal)};
    }

private:
    GLint ask(GLenum name) const {
        GLint value = 0;
        gl_.glGetFramebufferAttachmentParameteriv(GL_DRAW_FRAMEBUFFER, attachment_, name, &value);
        return value;
    }

    const Gl& gl_;
    GLenum attachment_;
    GLenum kind_;
};

Result<Attachment> inspect_color(const Gl& gl, bool multisampled, const char* argument) {
    GLenum buffer = first_draw_buffer(gl);
    if (!gl.is_es && (buffer == GL_BACK || buffer == GL_FRONT)) {
        buffer = buffer == GL_BACK ? GL_BACK_LEFT : GL_FRONT_LEFT;
    }
    const Question ask(gl, buffer);
    const GLint red = ask(GL_FRAMEBUFFER_ATTACHMENT_RED_SIZE);
    const std::uint32_t channels = ask(GL_FRAMEBUFFER_ATTACHMENT_BLUE_SIZE) > 0    ? 4
                                   : ask(GL_FRAMEBUFFER_ATTACHMENT_GREEN_SIZE) > 0 ? 2
                                                                                   : 1;
    Format format = color_format(ask(GL_FRAMEBUFFER_ATTACHMENT_COMPONENT_TYPE), channels, std::max(red, 8));
    if (format == Format::unknown) {
        return base::make_error(ErrorCode::unsupported, argument,
                                " has no such attachment, or one of a format that is not supported");
    }
    if (format == Format::rgba8 && ask(GL_FRAMEBUFFER_ATTACHMENT_COLOR_ENCODING) == GL_SRGB) {
        format = Format::rgba8_srgb;
    }
    const GLint alpha = ask(GL_FRAMEBUFFER_ATTACHMENT_ALPHA_SIZE);
    const auto [size, internal] = ask.storage(multisampled);
    Attachment found{.format = format,
                     .internal = internal != GL_NONE ? internal : internal_format(format, red, alpha),
                     .identity = ask.identity(),
                     .size = size};
    if (!gl.is_es && found.identity == window_identity && found.internal == GL_SRGB8) {
        found.internal = GL_RGB8; // It has the same bits, and every driver can draw to it.
    }
    return found;
}

Result<Attachment> inspect_depth(const Gl& gl, const char* argument) {
    const bool window = gl.integer(GL_DRAW_FRAMEBUFFER_BINDING) == 0;
    const Question depth(gl, window ? GL_DEPTH : GL_DEPTH_ATTACHMENT);
    const Question stencil(gl, window ? GL_STENCIL : GL_STENCIL_ATTACHMENT);
    const GLint bits = depth(GL_FRAMEBUFFER_ATTACHMENT_DEPTH_SIZE);
    if (bits == 0) {
        return base::make_error(ErrorCode::unsupported, argument, " has no such attachment: it has no depth");
    }
    // A window does not say whether its depth and stencil are one image.
    const std::uint64_t identity = depth.identity();
    const bool shared = stencil(GL_FRAMEBUFFER_ATTACHMENT_STENCIL_SIZE) > 0 && stencil.identity() == identity;
    const bool packed = shared || depth(GL_FRAMEBUFFER_ATTACHMENT_STENCIL_SIZE) > 0;
    Format format = Format::d16;
    if (depth(GL_FRAMEBUFFER_ATTACHMENT_COMPONENT_TYPE) == GL_FLOAT) {
        format = packed ? Format::d32fs8 : Format::d32f;
    } else if (bits == 24) {
        format = packed ? Format::d24s8 : Format::d24;
    } else if (bits != 16) {
        return base::make_error(ErrorCode::unsupported, argument, " has ", bits,
                                "-bit fixed-point depth, and only 16 and 24 bits are supported");
    }
    return Attachment{.format = format,
                      .internal = gl_format(format).internal,
                      .identity = identity,
                      .size = depth.storage().size,
                      .hides_stencil = !shared && base::has_stencil(format)};
}

Result<Attachment> inspect_bound(const Gl& gl, Format declared, const char* argument) {
    if (const GLenum status = gl.glCheckFramebufferStatus(GL_DRAW_FRAMEBUFFER); status != GL_FRAMEBUFFER_COMPLETE) {
        return base::make_error(ErrorCode::invalid_argument, argument, " does not make a complete framebuffer (status ",
                                status, "); do its format, texture_target, mip_level and array_layer match it?");
    }
    const GLint samples = gl.integer(GL_SAMPLES);
    const bool color = gl_format(declared).attachment == GL_COLOR_ATTACHMENT0;
    auto found = color ? inspect_color(gl, samples > 0, argument) : inspect_depth(gl, argument);
    if (found && samples > 0) {
        found->samples = std::max(samples, 2); // A multisampled image with one sample needs resolving too.
    }
    return found;
}

} // namespace

void inspect_flat_texture(const Gl& gl, const Image& image, Attachment& found) {
    const TextureUnits restored(gl, 1);
    gl.glBindTexture(GL_TEXTURE_2D, image.texture);
    const auto is = [&](GLenum name, GLint expected) {
        GLint value = 0;
        gl.glGetTexParameteriv(GL_TEXTURE_2D, name, &value);
        return value == expected;
    };
    const bool depth = base::facts(found.format).numeric == base::Numeric::depth;
    const bool hides_depth = depth && ((gl.has_stencil_mode && base::has_stencil(found.format) &&
                                        is(GL_DEPTH_STENCIL_TEXTURE_MODE, GL_STENCIL_INDEX)) ||
                                       (gl.is_compatibility && is(0x884B /* GL_DEPTH_TEXTURE_MODE */, GL_ALPHA)));
    found.samples_plainly = !hides_depth && image.mip_level == 0 && is(GL_TEXTURE_BASE_LEVEL, 0) &&
                            is(GL_TEXTURE_SWIZZLE_R, GL_RED) && is(GL_TEXTURE_SWIZZLE_G, GL_GREEN) &&
                            is(GL_TEXTURE_SWIZZLE_B, GL_BLUE) && is(GL_TEXTURE_SWIZZLE_A, GL_ALPHA);
    if (gl.glGetTexLevelParameteriv != nullptr) {
        std::array<GLint, 2> sides{};
        const auto level = static_cast<GLint>(image.mip_level);
        gl.glGetTexLevelParameteriv(GL_TEXTURE_2D, level, GL_TEXTURE_WIDTH, sides.data());
        gl.glGetTexLevelParameteriv(GL_TEXTURE_2D, level, GL_TEXTURE_HEIGHT, &sides[1]);
        found.size = size_of(sides);
    }
}

Framebuffers::Framebuffers(const Gl& gl) : gl_(gl) {
    // Each is only ever read or only drawn to.
    const Raster restored(gl, false);
    const GLenum none = GL_NONE;
    gl.glBindFramebuffer(GL_DRAW_FRAMEBUFFER, read_);
    gl.glDrawBuffers(1, &none);
    gl.glBindFramebuffer(GL_READ_FRAMEBUFFER, draw_);
    gl.glReadBuffer(none);
}

Result<Attachment> Framebuffers::inspect(const Image& image, const char* argument) const {
    const GLint host_framebuffer = gl_.integer(GL_DRAW_FRAMEBUFFER_BINDING);
    auto found = [&] {
        const Attached attached(*this, GL_DRAW_FRAMEBUFFER, image);
        return inspect_bound(gl_, image.format, argument);
    }();
    gl_.glBindFramebuffer(GL_DRAW_FRAMEBUFFER, host_framebuffer);
    if (found && is_flat_texture(image)) {
        inspect_flat_texture(gl_, image, *found);
    }
    return found;
}

Attached::Attached(const Framebuffers& framebuffers, GLenum target, const Image& image)
    : gl_(framebuffers.gl_), target_(target) {
    const bool reading = target == GL_READ_FRAMEBUFFER;
    if (image.texture != 0) {
        framebuffer_ = reading ? framebuffers.read_ : framebuffers.draw_;
    } else {
        framebuffer_ = image.framebuffer.value_or(gl_.integer(GL_DRAW_FRAMEBUFFER_BINDING));
    }
    gl_.glBindFramebuffer(target, framebuffer_);
    if (image.texture != 0) {
        attach_texture(image);
    } else if (reading) {
        read_first_draw_buffer();
    } else if (framebuffer_ != 0) {
        drop_other_draw_buffers();
    }
}

void Attached::attach_texture(const Image& image) {
    attachment_ = gl_format(image.format).attachment;
    const auto level = static_cast<GLint>(image.mip_level);
    if (image.texture_target == GL_TEXTURE_2D_ARRAY) {
        gl_.glFramebufferTextureLayer(target_, attachment_, image.texture, level,
                                      static_cast<GLint>(image.array_layer));
    } else {
        const GLenum face = image.texture_target == GL_TEXTURE_CUBE_MAP
                                ? GL_TEXTURE_CUBE_MAP_POSITIVE_X + image.array_layer
                            : image.texture_target != 0 ? image.texture_target
                                                        : GL_TEXTURE_2D;
        gl_.glFramebufferTexture2D(target_, attachment_, face, image.texture, level);
    }
    // Before OpenGL 4.1, naming a buffer that has no attachment makes a framebuffer incomplete.
    const GLenum color = attachment_ == GL_COLOR_ATTACHMENT0 ? attachment_ : GL_NONE;
    if (target_ == GL_READ_FRAMEBUFFER) {
        gl_.glReadBuffer(color);
    } else {
        gl_.glDrawBuffers(1, &color);
    }
}

void Attached::read_first_draw_buffer() {
    const GLint drawn_to = gl_.integer(GL_DRAW_FRAMEBUFFER_BINDING);
    gl_.glBindFramebuffer(GL_DRAW_FRAMEBUFFER, framebuffer_);
    const GLenum wanted = first_draw_buffer(gl_);
    gl_.glBindFramebuffer(GL_DRAW_FRAMEBUFFER, drawn_to);
    buffers_[0] = gl_.integer(GL_READ_BUFFER);
    if (buffers_[0] != wanted) {
        buffer_count_ = 1;
        gl_.glReadBuffer(wanted);
    }
}

/// A shader with one output would leave garbage in them.
void Attached::drop_other_draw_buffers() {
    const GLsizei most = std::min(gl_.max_draw_buffers, static_cast<GLsizei>(buffers_.size()));
    for (GLsizei index = 0; index < most; ++index) {
        buffers_[index] = gl_.integer(GL_DRAW_BUFFER0 + index);
        buffer_count_ = index > 0 && buffers_[index] != GL_NONE ? index + 1 : buffer_count_;
    }
    if (buffer_count_ > 0) {
        gl_.glDrawBuffers(1, buffers_.data());
    }
}

Attached::~Attached() {
    if (attachment_ == GL_NONE && buffer_count_ == 0) {
        return;
    }
    gl_.glBindFramebuffer(target_, framebuffer_);
    if (attachment_ != GL_NONE) {
        gl_.glFramebufferTexture2D(target_, attachment_, GL_TEXTURE_2D, 0, 0);
    } else if (target_ == GL_READ_FRAMEBUFFER) {
        gl_.glReadBuffer(buffers_[0]);
    } else {
        gl_.glDrawBuffers(buffer_count_, buffers_.data());
    }
}

} // namespace stillframe::opengl
