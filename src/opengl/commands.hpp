#pragma once

#include "opengl/framebuffers.hpp"
#include "opengl/programs.hpp"
#include "opengl/state.hpp"

#include <optional>

namespace stillframe::opengl {

/// Issues the seam's operations. GL runs commands in order, so all recordings share these few objects.
class Commands {
public:
    explicit Commands(const Gl& gl);

    /// Makes the texture that packs draw to.
    void prepare_packing();
    /// Makes what `snapshot` needs to resolve such an image. Gives that framebuffer, or 0 if it needs none.
    GLuint prepare_resolving(const Attachment& source, Size size);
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
        const Gl& gl;
        Name renderbuffer{gl.glGenRenderbuffers, gl.glDeleteRenderbuffers};
        Name framebuffer{gl.glGenFramebuffers, gl.glDeleteFramebuffers};
        GLenum internal = GL_NONE;
        Size size{};
    };

    void blit(const Rect& rect, GLint to_x, GLint to_y, Format format) const;
    /// Moves pixels from the read framebuffer to a texture through a buffer, which leaves their bits as they are.
    void relay(const Rect& rect, GLenum channels, const Surface& destination);
    void write_texels(GLuint tight_rows, Size size, const Image& texture) const;
    void resolve(const render::Image& source, GLuint framebuffer) const;
    GLuint stencil_texture_of(const render::Image& source);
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
    Name relay_{gl_.glGenBuffers, gl_.glDeleteBuffers};
    std::uint64_t relay_bytes_ = 0;
    Resolved resolved_color_{gl_};
    Resolved resolved_depth_{gl_};
};

} // namespace stillframe::opengl
