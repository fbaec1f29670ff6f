#pragma once

#include "opengl/functions.hpp"
#include "render/seam.hpp"

#include <array>
#include <tuple>

namespace stillframe::opengl {

inline constexpr GLuint texture_units = std::tuple_size_v<decltype(render::Draw::inputs)>;
inline constexpr GLuint uniform_bindings = 2;

/// Each of these saves a part of the host's state, sets what the library needs of it, and puts it back when it dies.
class Guard {
public:
    explicit Guard(const Gl& gl) : gl_(gl) {}
    Guard(const Guard&) = delete;
    Guard& operator=(const Guard&) = delete;

protected:
    ~Guard() = default;

    const Gl& gl() const { return gl_; }

private:
    const Gl& gl_;
};

/// Binds one buffer. Copy targets touch nothing else.
class BoundBuffer : Guard {
public:
    BoundBuffer(const Gl& functions, GLenum target, GLuint buffer);
    ~BoundBuffer() { gl().glBindBuffer(target_, saved_); }

private:
    GLenum target_;
    GLuint saved_;
};

/// Binds a pixel pack or unpack buffer, with rows of `row_length` pixels and no other padding.
class PixelTransfer : Guard {
public:
    PixelTransfer(const Gl& functions, GLenum target, GLuint buffer, GLint row_length = 0, bool reversed = false);
    ~PixelTransfer();

private:
    BoundBuffer buffer_;
    std::span<const GLenum> names_;
    std::array<GLint, 5> saved_{};
    GLenum clamp_ = GL_NONE;
    GLint reversed_ = GL_FALSE;
};

/// The first `count` units' 2D textures and samplers. Leaves unit 0 active.
class TextureUnits : Guard {
public:
    TextureUnits(const Gl& functions, GLuint count);
    ~TextureUnits();

private:
    GLuint count_;
    GLenum active_;
    std::array<std::pair<GLuint, GLuint>, texture_units> saved_{};
};

/// Both framebuffer bindings, and all that comes between a fragment and its pixel.
class Raster : Guard {
public:
    Raster(const Gl& functions, bool encode_srgb);
    ~Raster();

private:
    GLuint read_;
    GLuint draw_;
    std::uint32_t enabled_ = 0;
    GLboolean blended_;
    GLboolean scissored_;
    GLboolean encoded_ = GL_FALSE;
    std::array<GLboolean, 4> color_mask_{};
};

/// The program, the vertex array, the viewport, the polygon mode and the first uniform buffers.
class Shading : Guard {
public:
    explicit Shading(const Gl& functions);
    ~Shading();

    /// Draws the bound triangle over `rect`.
    void cover(const Rect& rect) const;

private:
    void set_viewport(const std::array<GLfloat, 4>& box) const;

    struct UniformRange {
        GLint buffer = 0;
        GLint64 start = 0;
        GLint64 size = 0;
    };

    GLuint program_;
    GLuint vertex_array_;
    GLuint uniform_buffer_;
    std::array<UniformRange, uniform_bindings> ranges_{};
    std::array<GLfloat, 4> viewport_{};
    std::array<GLint, 2> polygon_modes_{GL_FILL, GL_FILL};
};

} // namespace stillframe::opengl
