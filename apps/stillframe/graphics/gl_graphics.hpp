#pragma once

#include "common/gl_context.hpp"
#include "graphics/graphics.hpp"

#define GL_GLEXT_PROTOTYPES
#include <GL/glcorearb.h>

#include <array>
#include <utility>

namespace cli {

/// Owns one object of the current context.
template <void (*generate)(GLsizei, GLuint*), void (*destroy)(GLsizei, const GLuint*)>
class GlObject {
public:
    GlObject() { generate(1, &name_); }
    GlObject(const GlObject&) = delete;
    GlObject& operator=(const GlObject&) = delete;
    ~GlObject() { destroy(1, &name_); }

    operator GLuint() const { return name_; }

private:
    GLuint name_ = 0;
};

using GlTexture = GlObject<glGenTextures, glDeleteTextures>;
using GlFramebuffer = GlObject<glGenFramebuffers, glDeleteFramebuffers>;

/// Gives `texture` one level of undefined pixels, filtered and clamped, and leaves it bound.
void allocate_texture(GLuint texture, GLenum format, stillframe::Size size);
/// Binds `framebuffer`, with a viewport of `size`.
void bind_framebuffer(GLuint framebuffer, stillframe::Size size);
/// Copies or resolves the colour of one framebuffer into another, bit for bit.
void copy_framebuffer(GLuint from, GLuint to, stillframe::Size size);

/// On the window's OpenGL 3.3 core context, or else on one of its own through EGL.
class GlGraphics final : public Graphics {
public:
    GlGraphics(const GraphicsOptions& options, const Window* window, stillframe::Format window_format);

    std::unique_ptr<Library> attach(const stillframe::GpuOptions& options) override;
    std::uint32_t longest_side() const override;
    Canvas make_canvas(const CanvasOptions& options) override;
    std::optional<Canvas> acquire() override;
    void begin_frame(const Canvas& target) override;
    void submit_frame() override;

    /// Makes `canvas` the target of the draws that follow. One of an sRGB format takes linear light.
    void draw_to(const Canvas& canvas) const;

private:
    struct DeleteFence {
        void operator()(GLsync fence) const { glDeleteSync(fence); }
    };

    std::function<void(const std::string&)> on_validation_;
    const Window* window_;
    stillframe::Format window_format_;
    std::unique_ptr<host::GlContext> headless_;
    GlFramebuffer framebuffer_;
    /// Stands in for the default framebuffer, whose pixels are undefined under other windows and during a resize.
    Canvas screen_;
    bool presents_ = false;
    std::array<std::unique_ptr<std::remove_pointer_t<GLsync>, DeleteFence>, frames_in_flight> finished_;
    std::size_t slot_ = 0;
};

} // namespace cli
