#include "opengl/storage.hpp"

#include "base/format.hpp"
#include "opengl/state.hpp"

#include <utility>

namespace stillframe::opengl {
namespace {

Error no_memory() {
    return Error::fixed(ErrorCode::out_of_memory, "OpenGL could not allocate or map a buffer");
}

} // namespace

Surface::Surface(const Gl& gl, Size size, Format format, const void* texels)
    : texture_(gl.glGenTextures, gl.glDeleteTextures),
      description_{.size = size, .format = base::without_srgb(format), .texture = texture_} {
    const GlFormat& stored = gl_format(description_.format);
    const TextureUnits units(gl, 1);
    const PixelTransfer from_the_cpu(gl, GL_PIXEL_UNPACK_BUFFER, 0);
    gl.glBindTexture(GL_TEXTURE_2D, texture_);
    gl.glTexImage2D(GL_TEXTURE_2D, 0, static_cast<GLint>(stored.internal), static_cast<GLsizei>(size.width),
                    static_cast<GLsizei>(size.height), 0, stored.channels, stored.type, texels);
    // These are for the host's shaders. The library's own draws bind samplers.
    gl.glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, GL_LINEAR);
    gl.glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_WRAP_S, GL_CLAMP_TO_EDGE);
    gl.glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_WRAP_T, GL_CLAMP_TO_EDGE);
}

const Image& description_of(const render::Image& image) {
    return image.host != nullptr ? *static_cast<const Image*>(image.host)
                                 : static_cast<const Surface*>(image.surface)->description();
}

Status Buffer::create(render::Memory memory, std::uint64_t bytes) {
    constexpr GLenum target = GL_COPY_WRITE_BUFFER;
    const auto size = static_cast<GLsizeiptr>(bytes);
    const bool readback = memory == render::Memory::readback;
    access_ = readback ? GL_MAP_READ_BIT : GL_MAP_WRITE_BIT;
    const BoundBuffer bound(gl_, target, buffer_);
    if (readback && gl_.glBufferStorage != nullptr) {
        access_ |= GL_MAP_PERSISTENT_BIT | GL_MAP_COHERENT_BIT;
        gl_.glBufferStorage(target, size, nullptr, access_ | GL_CLIENT_STORAGE_BIT);
        persistent_ = static_cast<std::byte*>(gl_.glMapBufferRange(target, 0, size, access_));
        return persistent_ != nullptr ? Status() : no_memory();
    }
    gl_.glBufferData(target, size, nullptr,
                     readback                           ? GL_STREAM_READ
                     : memory == render::Memory::upload ? GL_STREAM_DRAW
                                                        : GL_STREAM_COPY);
    // glGetError would also take away the host's own errors.
    GLint64 allocated = 0;
    gl_.glGetBufferParameteri64v(target, GL_BUFFER_SIZE, &allocated);
    return allocated == size ? Status() : no_memory();
}

Result<std::byte*> Buffer::map(render::Range range) {
    if (persistent_ != nullptr) {
        return persistent_ + range.offset;
    }
    const BoundBuffer bound(gl_, GL_COPY_WRITE_BUFFER, for_gpu());
    auto* bytes = static_cast<std::byte*>(gl_.glMapBufferRange(
        GL_COPY_WRITE_BUFFER, static_cast<GLintptr>(range.offset), static_cast<GLsizeiptr>(range.bytes), access_));
    mapped_ = bytes != nullptr;
    return mapped_ ? Result<std::byte*>(bytes) : no_memory();
}

GLuint Buffer::for_gpu() {
    if (std::exchange(mapped_, false)) {
        const BoundBuffer bound(gl_, GL_COPY_WRITE_BUFFER, buffer_);
        gl_.glUnmapBuffer(GL_COPY_WRITE_BUFFER);
    }
    return buffer_;
}

} // namespace stillframe::opengl
