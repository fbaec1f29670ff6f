#pragma once

#include "opengl/framebuffers.hpp"
#include "opengl/programs.hpp"
#include "opengl/state.hpp"

#include <map>
#include <optional>

namespace stillframe::opengl {

/// Issues the seam's operations. GL runs commands in order, so all recordings share these few objects.
class Commands {
public:
    explicit Commands(const Gl& gl);

    /// Makes the texture that packs draw to.
    void prepare_packing();
    /// Allocates what `snapshot` needs for such an image. If it cannot, `snapshot` says so.
    void prepare_snapshot(const Attachment& source, Size size);
    /// Drivers finish compiling a program only when it is first drawn with.
    void rehearse(const Program& program, Format target) const;
    const Framebuffers& framebuffers() const { return framebuffers_; }

    Status snapshot(const render::Image& source, const Surface& destination);
    Status upload(Buffer& tight_rows, const Surface& destination) const;
    Status draw(const render::Draw& draw) const;
    Status copy_rows(const render::Image& source, Buffer& destination, std::uint64_t offset, std::uint64_t pitch) const;
    Status pack(const render::Image& source, render::Aspect aspect, std::span<const render::PackPass> passes,
                Buffer& destination);

private:
    /// Samples may be resolved only to the very same format, and on ES only to the same place.
    struct Resolved {
        explicit Resolved(const Gl& gl)
            : renderbuffer(gl.glGenRenderbuffers, gl.glDeleteRenderbuffers),
              framebuffer(gl.glGenFramebuffers, gl.glDeleteFramebuffers) {}

        Name renderbuffer;
        Name framebuffer;
        Size size{}; ///< Empty unless the framebuffer is complete.
    };

    /// A complete framebuffer of the source's format and at least that size, or 0.
    GLuint framebuffer_like(const Attachment& source, Size size);
    Status reserve_relay(Size size, Format format);
    void blit(const Rect& rect, GLint to_x, GLint to_y, GLbitfield buffers) const;
    /// Moves pixels from the read framebuffer to a texture through a buffer, which leaves their bits as they are.
    Status relay(const Rect& rect, GLenum channels, const Surface& destination);
    void write_texels(GLuint tight_rows, Size size, const Image& texture) const;
    void resolve(const render::Image& source, GLuint framebuffer, bool in_light) const;
    Result<GLuint> stencil_texture_of(const render::Image& source);
    void bind_uniforms(GLuint binding, std::span<const std::byte> bytes) const;
    void pack_tiles(const render::PackPass& pass, const Shading& shading) const;
    void read_tile(GLint columns, GLint rows, std::uint64_t offset, GLint row_words) const;

    const Gl& gl_;
    Framebuffers framebuffers_{gl_};
    Name corners_{gl_.glGenBuffers, gl_.glDeleteBuffers};
    Name triangle_{gl_.glGenVertexArrays, gl_.glDeleteVertexArrays};
    Name nearest_{gl_.glGenSamplers, gl_.glDeleteSamplers};
    Name linear_{gl_.glGenSamplers, gl_.glDeleteSamplers};
    std::array<Name, uniform_bindings> uniforms_{
        {{gl_.glGenBuffers, gl_.glDeleteBuffers}, {gl_.glGenBuffers, gl_.glDeleteBuffers}}};
    Surface black_;
    std::optional<Surface> tile_;
    std::optional<Surface> stencil_;
    Buffer relay_{gl_};
    std::uint64_t relay_bytes_ = 0;
    std::map<GLenum, Resolved> resolved_; ///< By internal format.
};

} // namespace stillframe::opengl
