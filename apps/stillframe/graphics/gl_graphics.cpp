#include "graphics/gl_graphics.hpp"

#include "window.hpp"

#include <algorithm>
#include <format>

namespace cli {
namespace {

using host::require;
using stillframe::Format;
using stillframe::Size;

class GlLibrary final : public Library {
public:
    GlLibrary(const stillframe::opengl::Host& host, const stillframe::GpuOptions& options)
        : gpu_(require(stillframe::opengl::attach(host, options))) {}

    stillframe::Gpu& gpu() override { return gpu_; }
    stillframe::Work& record() override { return work_ = gpu_.record(); }
    stillframe::Status submitted() override { return work_.submitted(); }

private:
    stillframe::opengl::Gpu gpu_;
    stillframe::opengl::Work work_;
};

GLenum to_gl(Format format) {
    switch (format) {
    case Format::rgba8_srgb: return GL_SRGB8_ALPHA8;
    case Format::rgba16: return GL_RGBA16;
    case Format::rgba16f: return GL_RGBA16F;
    default: return GL_RGBA8;
    }
}

void APIENTRY forward_message(GLenum /*source*/, GLenum type, GLuint /*id*/, GLenum /*severity*/, GLsizei /*length*/,
                              const GLchar* message, const void* listener) {
    if (type == GL_DEBUG_TYPE_ERROR || type == GL_DEBUG_TYPE_UNDEFINED_BEHAVIOR ||
        type == GL_DEBUG_TYPE_DEPRECATED_BEHAVIOR) {
        (*static_cast<const decltype(GraphicsOptions::on_validation)*>(listener))(message);
    }
}

void throw_gl_error() {
    if (const GLenum error = glGetError(); error != GL_NO_ERROR) {
        throw std::runtime_error(error == GL_OUT_OF_MEMORY ? "OpenGL ran out of memory"
                                                           : std::format("OpenGL failed with error {:#x}", error));
    }
}

} // namespace

void allocate_texture(GLuint texture, GLenum format, Size size) {
    glBindTexture(GL_TEXTURE_2D, texture);
    glTexImage2D(GL_TEXTURE_2D, 0, static_cast<GLint>(format), static_cast<GLsizei>(size.width),
                 static_cast<GLsizei>(size.height), 0, format == GL_DEPTH_COMPONENT16 ? GL_DEPTH_COMPONENT : GL_RGBA,
                 GL_UNSIGNED_BYTE, nullptr);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, GL_LINEAR);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_WRAP_S, GL_CLAMP_TO_EDGE);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_WRAP_T, GL_CLAMP_TO_EDGE);
    throw_gl_error();
}

void bind_framebuffer(GLuint framebuffer, Size size) {
    glBindFramebuffer(GL_FRAMEBUFFER, framebuffer);
    glViewport(0, 0, static_cast<GLsizei>(size.width), static_cast<GLsizei>(size.height));
}

void copy_framebuffer(GLuint from, GLuint to, Size size) {
    const auto width = static_cast<GLint>(size.width);
    const auto height = static_cast<GLint>(size.height);
    bind_framebuffer(to, size);
    glBindFramebuffer(GL_READ_FRAMEBUFFER, from);
    glDisable(GL_FRAMEBUFFER_SRGB);
    glBlitFramebuffer(0, 0, width, height, 0, 0, width, height, GL_COLOR_BUFFER_BIT, GL_NEAREST);
}

GlGraphics::GlGraphics(const GraphicsOptions& options, const Window* window, Format window_format)
    : on_validation_(options.on_validation), window_(window), window_format_(window_format),
      headless_(window == nullptr ? std::make_unique<host::GlContext>(host::GlOptions{.debug = bool(on_validation_)})
                                  : nullptr) {
    if (on_validation_) {
        glEnable(GL_DEBUG_OUTPUT_SYNCHRONOUS);
        if (glGetError() != GL_NO_ERROR) {
            throw std::runtime_error("this OpenGL has no debug output to validate with");
        }
        glDebugMessageCallback(forward_message, &on_validation_);
    }
}

std::unique_ptr<Library> GlGraphics::attach(const stillframe::GpuOptions& options) {
    const auto from_glfw = [](const char* name) { return reinterpret_cast<void*>(glfwGetProcAddress(name)); };
    return std::make_unique<GlLibrary>(headless_ ? host::GlContext::host() : stillframe::opengl::Host{from_glfw},
                                       options);
}

std::uint32_t GlGraphics::longest_side() const {
    GLint texture = 0;
    std::array<GLint, 2> viewport{};
    glGetIntegerv(GL_MAX_TEXTURE_SIZE, &texture);
    glGetIntegerv(GL_MAX_VIEWPORT_DIMS, viewport.data());
    return std::min({texture, viewport[0], viewport[1]});
}

Canvas GlGraphics::make_canvas(const CanvasOptions& options) {
    const auto texture = std::make_shared<GlTexture>();
    allocate_texture(*texture, to_gl(options.format), options.size);
    // Files and pipes want the top row first, and can then take the rows as they are.
    return {.description = stillframe::opengl::Image{.size = options.size,
                                                     .format = options.format,
                                                     .texture = *texture,
                                                     .origin = stillframe::Origin::top_left,
                                                     .premultiplied = options.premultiplied},
            .size = options.size,
            .owner = texture};
}

std::optional<Canvas> GlGraphics::acquire() {
    const Size size = window_->framebuffer_size();
    if (size.width == 0 || size.height == 0) {
        return std::nullopt;
    }
    if (size != screen_.size) {
        screen_ = make_canvas({size, window_format_});
        std::get<stillframe::opengl::Image>(screen_.description).origin = stillframe::Origin::bottom_left;
        screen_.is_window = true;
    }
    return screen_;
}

void GlGraphics::begin_frame(const Canvas& target) {
    slot_ = (slot_ + 1) % finished_.size();
    constexpr GLuint64 one_second = 1'000'000'000;
    while (finished_.at(slot_) &&
           glClientWaitSync(finished_.at(slot_).get(), GL_SYNC_FLUSH_COMMANDS_BIT, one_second) == GL_TIMEOUT_EXPIRED) {
    }
    presents_ = target.is_window;
}

void GlGraphics::submit_frame() {
    if (presents_) {
        draw_to(screen_);
        copy_framebuffer(framebuffer_, 0, screen_.size);
        glfwSwapBuffers(window_->handle());
    }
    finished_.at(slot_).reset(glFenceSync(GL_SYNC_GPU_COMMANDS_COMPLETE, 0));
    glFlush();
    throw_gl_error();
}

void GlGraphics::draw_to(const Canvas& canvas) const {
    bind_framebuffer(framebuffer_, canvas.size);
    glFramebufferTexture2D(GL_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, GL_TEXTURE_2D,
                           std::get<stillframe::opengl::Image>(canvas.description).texture, 0);
    glEnable(GL_FRAMEBUFFER_SRGB);
}

} // namespace cli
