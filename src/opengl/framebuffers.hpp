// Textures and hosts' framebuffers, as things to read and draw.
#pragma once

#include "opengl/storage.hpp"

#include <array>

namespace stillframe::opengl {

/// A texture's identity is its name. A renderbuffer's is its name more than this.
inline constexpr std::uint64_t window_identity = std::uint64_t{1} << 32U;

/// What GL says of an image.
struct Attachment {
    Format format = Format::unknown;
    GLenum internal = GL_NONE; ///< Unlike `format`, it knows of a missing alpha channel.
    std::uint32_t samples = 1;
    std::uint64_t identity = 0;
    Size size{}; ///< Of the attached level, or empty if GL cannot tell.
    /// Whether a shader would see a texture's own texels: level 0, with no swizzle or depth mode.
    bool samples_plainly = false;
    /// Whether only the depth of a depth and stencil format is attached.
    bool hides_stencil = false;
};

inline bool is_flat_texture(const Image& image) {
    return image.texture != 0 && (image.texture_target == 0 || image.texture_target == GL_TEXTURE_2D);
}

/// Adds what a flat texture's own state says.
void inspect_flat_texture(const Gl& gl, const Image& image, Attachment& found);

/// The two framebuffers that textures are attached to.
class Framebuffers {
public:
    explicit Framebuffers(const Gl& gl);

    /// Fails if GL cannot use `image` as a framebuffer's attachment.
    Result<Attachment> inspect(const Image& image, const char* argument) const;

private:
    friend class Attached;

    const Gl& gl_;
    Name read_{gl_.glGenFramebuffers, gl_.glDeleteFramebuffers};
    Name draw_{gl_.glGenFramebuffers, gl_.glDeleteFramebuffers};
};

/// Binds an image, and nothing else, for reading or drawing. The caller puts the binding back. A texture is detached
/// again, so that deleting it frees it.
class Attached {
public:
    Attached(const Framebuffers& framebuffers, GLenum target, const Image& image);
    Attached(const Attached&) = delete;
    Attached& operator=(const Attached&) = delete;
    ~Attached();

private:
    void attach_texture(const Image& image);
    void read_first_draw_buffer();
    void drop_other_draw_buffers();

    const Gl& gl_;
    GLenum target_;
    GLuint framebuffer_;
    GLenum attachment_ = GL_NONE;
    /// The host's read buffer or draw buffers, if they had to be changed.
    std::array<GLenum, 8> buffers_{};
    GLsizei buffer_count_ = 0;
};

} // namespace stillframe::opengl
