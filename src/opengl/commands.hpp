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
    /// Makes what `snapshot` needs to resolve such an image. Gives whether it needs anything.
    bool prepare_resolving(const Attachment& source, Size size);
    const Framebuffers& framebuffers() const { return framebuffers_; }

    Status snapshot(const render::Image& source, const Surface& destination);
    Status upload(Buffer& tight_rows, const Surface& destination) const;
    Status draw(const render::Draw& draw) const;
    Status copy_rows(const render::Image& source, Buffer& destination, std::uint64_t offset, std::uint64_t pitch) const;
    Status pack(const render::Image& source, render::Aspect aspect, std::span<const render::PackPass> passes,
                Buffer& destination);

private:
    void blit(const Rect& rect, GLint to_x, GLint to_y, Format format) const;
    /// Moves pixels from the read framebuffer to a texture through a buffer, which leaves their bits as they are.
    void relay(const Rect& rect, GLenum channels, const Surface& destination) const;
    void write_texels(GLuint tight_rows, Size size, const Image& texture) const;
    void resolve(const render::Image& source) const;
    GLuint stencil_texture_of(const render::Image& source);
    void bind_uniforms(GLuint binding, std::span<const std::byte> bytes) const;
    void pack_tiles(const render::PackPass& pass) const;

    const Gl& gl_;
    Framebuffers framebuffers_{gl_};
    Name no_vertices_{gl_.glGenVertexArrays, gl_.glDeleteVertexArrays};
    Name nearest_{gl_.glGenSamplers, gl_.glDeleteSamplers};
    Name linear_{gl_.glGenSamplers, gl_.glDeleteSamplers};
    std::array<Name, uniform_bindings> uniforms_{
        {{gl_.glGenBuffers, gl_.glDeleteBuffers}, {gl_.glGenBuffers, gl_.glDeleteBuffers}}};
    Surface black_;
    std::optional<Surface> tile_;
    std::optional<Surface> stencil_;
    Name relay_{gl_.glGenBuffers, gl_.glDeleteBuffers};

    /// Samples may be resolved only to the very same format, and on ES only to the same place.
    Name resolved_{gl_.glGenRenderbuffers, gl_.glDeleteRenderbuffers};
    Name resolved_framebuffer_{gl_.glGenFramebuffers, gl_.glDeleteFramebuffers};
    GLenum resolved_internal_ = GL_NONE;
    Size resolved_size_{};
};

} // namespace stillframe::opengl
