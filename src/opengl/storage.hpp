// The back end's own textures and buffers.
#pragma once

#include "opengl/formats.hpp"

namespace stillframe::opengl {

/// Owns one object of the context.
class Name {
public:
    using Make = void(APIENTRY*)(GLsizei, GLuint*);
    using Delete = void(APIENTRY*)(GLsizei, const GLuint*);

    Name(Make make, Delete destroy) : destroy_(destroy) { make(1, &name_); }
    Name(const Name&) = delete;
    Name& operator=(const Name&) = delete;
    ~Name() { destroy_(1, &name_); }

    operator GLuint() const { return name_; }

private:
    GLuint name_ = 0;
    Delete destroy_;
};

class Surface final : public render::Surface {
public:
    /// An sRGB format is stored without its curve. `texels` may be null.
    Surface(const Gl& gl, Size size, Format format, const void* texels = nullptr);

    const Image& description() const { return description_; }

private:
    Name texture_;
    Image description_;
};

/// The description of a host's image or of a surface.
const Image& description_of(const render::Image& image);

class Buffer final : public render::Buffer {
public:
    explicit Buffer(const Gl& gl) : gl_(gl), buffer_(gl.glGenBuffers, gl.glDeleteBuffers) {}

    Status create(render::Memory memory, std::uint64_t bytes);
    Result<std::byte*> map(render::Range range) override;

    /// Its name, for a command that is about to use it. Ends a mapping that GL could not work under.
    GLuint for_gpu();

private:
    const Gl& gl_;
    Name buffer_;
    GLbitfield access_ = 0;
    std::byte* persistent_ = nullptr;
    bool mapped_ = false;
};

} // namespace stillframe::opengl
