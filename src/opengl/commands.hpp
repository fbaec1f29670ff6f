#pragma once

#include "opengl/programs.hpp"
#include "opengl/state.hpp"
#include "opengl/storage.hpp"

#include <optional>

namespace stillframe::opengl {

/// Issues the seam's operations. GL runs commands in order, so all recordings share these few objects.
class Commands {
public:
    explicit Commands(const Gl& gl);

    /// Makes the texture that packs draw to.
    void prepare_packing();
    /// How many samples an image has. Fails if GL cannot use it as a framebuffer's attachment.
    Result<std::uint32_t> samples_of(const Image& image, const char* argument) const;

    Status snapshot(const render::Image& source, const Surface& destination) const;
    Status upload(Buffer& tight_rows, const Surface& destination) const;
    Status draw(const render::Draw& draw) const;
    Status copy_rows(const render::Image& source, Buffer& destination, std::uint64_t offset, std::uint64_t pitch) const;
    Status pack(const render::Image& source, std::span<const render::PackPass> passes, Buffer& destination);

private:
    /// Binds an image for reading or drawing. A texture is detached again, so that deleting it frees it.
    class Attached {
    public:
        Attached(const Commands& commands, GLenum target, const Image& image);
        Attached(const Attached&) = delete;
        Attached& operator=(const Attached&) = delete;
        ~Attached();

    private:
        const Gl& gl_;
        GLenum target_;
        GLenum attachment_ = GL_NONE;
    };

    void bind_uniforms(GLuint binding, std::span<const std::byte> bytes) const;
    void pack_tiles(const render::PackPass& pass) const;

    const Gl& gl_;
    Name read_framebuffer_{gl_.glGenFramebuffers, gl_.glDeleteFramebuffers};
    Name draw_framebuffer_{gl_.glGenFramebuffers, gl_.glDeleteFramebuffers};
    Name no_vertices_{gl_.glGenVertexArrays, gl_.glDeleteVertexArrays};
    Name nearest_{gl_.glGenSamplers, gl_.glDeleteSamplers};
    Name linear_{gl_.glGenSamplers, gl_.glDeleteSamplers};
    std::array<Name, uniform_bindings> uniforms_{
        {{gl_.glGenBuffers, gl_.glDeleteBuffers}, {gl_.glGenBuffers, gl_.glDeleteBuffers}}};
    Surface black_;
    std::optional<Surface> tile_;
};

} // namespace stillframe::opengl
