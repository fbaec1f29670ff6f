#include "opengl/commands.hpp"

#include "base/format.hpp"
#include "base/text.hpp"

#include <algorithm>
#include <bit>

namespace stillframe::opengl {
namespace {

/// A pack is drawn and read back a tile at a time. Every GL allows this size.
constexpr GLint tile_side = 2048;
constexpr std::array<std::uint8_t, 4> opaque_black{0, 0, 0, 255};

/// How GL takes an offset into a bound buffer.
void* as_pointer(std::uint64_t offset) {
    return std::bit_cast<void*>(static_cast<std::uintptr_t>(offset));
}

GLint side(std::uint32_t pixels) {
    return static_cast<GLint>(pixels);
}

GLbitfield buffer_bits(Format format) {
    switch (gl_format(format).attachment) {
    case GL_COLOR_ATTACHMENT0: return GL_COLOR_BUFFER_BIT;
    case GL_DEPTH_ATTACHMENT: return GL_DEPTH_BUFFER_BIT;
    default: return GL_DEPTH_BUFFER_BIT | GL_STENCIL_BUFFER_BIT;
    }
}

} // namespace

Commands::Attached::Attached(const Commands& commands, GLenum target, const Image& image)
    : gl_(commands.gl_), target_(target) {
    if (image.texture == 0) {
        gl_.glBindFramebuffer(target, image.framebuffer.value_or(gl_.integer(GL_DRAW_FRAMEBUFFER_BINDING)));
        return;
    }
    attachment_ = gl_format(image.format).attachment;
    const bool reading = target == GL_READ_FRAMEBUFFER;
    gl_.glBindFramebuffer(target, reading ? commands.read_framebuffer_ : commands.draw_framebuffer_);
    const auto level = static_cast<GLint>(image.mip_level);
    if (image.texture_target == GL_TEXTURE_2D_ARRAY) {
        gl_.glFramebufferTextureLayer(target, attachment_, image.texture, level, static_cast<GLint>(image.array_layer));
    } else {
        const GLenum face = image.texture_target == GL_TEXTURE_CUBE_MAP
                                ? GL_TEXTURE_CUBE_MAP_POSITIVE_X + image.array_layer
                            : image.texture_target != 0 ? image.texture_target
                                                        : GL_TEXTURE_2D;
        gl_.glFramebufferTexture2D(target, attachment_, face, image.texture, level);
    }
    // Before OpenGL 4.1, naming a buffer that has no attachment makes a framebuffer incomplete.
    const GLenum color = attachment_ == GL_COLOR_ATTACHMENT0 ? attachment_ : GL_NONE;
    if (reading) {
        gl_.glReadBuffer(color);
    } else {
        gl_.glDrawBuffers(1, &color);
    }
}

Commands::Attached::~Attached() {
    if (attachment_ != GL_NONE) {
        gl_.glFramebufferTexture2D(target_, attachment_, GL_TEXTURE_2D, 0, 0);
    }
}

Commands::Commands(const Gl& gl) : gl_(gl), black_(gl, {1, 1}, Format::rgba8, opaque_black.data()) {
    for (const auto& [sampler, filter] : {std::pair<GLuint, GLint>{nearest_, GL_NEAREST}, {linear_, GL_LINEAR}}) {
        gl.glSamplerParameteri(sampler, GL_TEXTURE_MIN_FILTER, filter);
        gl.glSamplerParameteri(sampler, GL_TEXTURE_MAG_FILTER, filter);
        gl.glSamplerParameteri(sampler, GL_TEXTURE_WRAP_S, GL_CLAMP_TO_EDGE);
        gl.glSamplerParameteri(sampler, GL_TEXTURE_WRAP_T, GL_CLAMP_TO_EDGE);
    }
    // Each framebuffer is only ever read or only drawn to.
    const Raster restored(gl, false);
    const GLenum none = GL_NONE;
    gl.glBindFramebuffer(GL_DRAW_FRAMEBUFFER, read_framebuffer_);
    gl.glDrawBuffers(1, &none);
    gl.glBindFramebuffer(GL_READ_FRAMEBUFFER, draw_framebuffer_);
    gl.glReadBuffer(none);
}

void Commands::prepare_packing() {
    if (!tile_) {
        tile_.emplace(gl_, Size{tile_side, tile_side}, Format::rgba8);
    }
}

Result<std::uint32_t> Commands::samples_of(const Image& image, const char* argument) const {
    const GLint host_framebuffer = gl_.integer(GL_DRAW_FRAMEBUFFER_BINDING);
    GLenum status = GL_NONE;
    GLint samples = 0;
    {
        const Attached attached(*this, GL_DRAW_FRAMEBUFFER, image);
        status = gl_.glCheckFramebufferStatus(GL_DRAW_FRAMEBUFFER);
        samples = status == GL_FRAMEBUFFER_COMPLETE ? gl_.integer(GL_SAMPLES) : 0;
    }
    gl_.glBindFramebuffer(GL_DRAW_FRAMEBUFFER, host_framebuffer);
    if (status != GL_FRAMEBUFFER_COMPLETE) {
        return base::make_error(ErrorCode::invalid_argument, argument, " does not make a complete framebuffer (status ",
                                status, "); do its format, texture_target, mip_level and array_layer match it?");
    }
    return static_cast<std::uint32_t>(std::max(samples, 1));
}

Status Commands::snapshot(const render::Image& source, const Surface& destination) const {
    const Rect& rect = source.rect;
    if (gl_.is_es && source.samples > 1 && (rect.x != 0 || rect.y != 0)) {
        return Error::fixed(ErrorCode::unsupported,
                            "OpenGL ES can resolve only a rect that starts at the stored origin");
    }
    const Raster raster(gl_, false);
    const Attached from(*this, GL_READ_FRAMEBUFFER, description_of(source));
    const Attached to(*this, GL_DRAW_FRAMEBUFFER, destination.description());
    if (gl_.glCheckFramebufferStatus(GL_DRAW_FRAMEBUFFER) != GL_FRAMEBUFFER_COMPLETE) {
        return Error::fixed(ErrorCode::out_of_memory, "OpenGL could not allocate a texture");
    }
    gl_.glBlitFramebuffer(rect.x, rect.y, rect.x + side(rect.width), rect.y + side(rect.height), 0, 0, side(rect.width),
                          side(rect.height), buffer_bits(source.format), GL_NEAREST);
    return {};
}

Status Commands::upload(Buffer& tight_rows, const Surface& destination) const {
    const Image& texture = destination.description();
    const GlFormat& format = gl_format(texture.format);
    const TextureUnits units(gl_, 1);
    const PixelTransfer transfer(gl_, GL_PIXEL_UNPACK_BUFFER, tight_rows.for_gpu());
    gl_.glBindTexture(GL_TEXTURE_2D, texture.texture);
    gl_.glTexSubImage2D(GL_TEXTURE_2D, 0, 0, 0, side(texture.size.width), side(texture.size.height), format.channels,
                        format.type, nullptr);
    return {};
}

void Commands::bind_uniforms(GLuint binding, std::span<const std::byte> bytes) const {
    gl_.glBindBufferBase(GL_UNIFORM_BUFFER, binding, uniforms_[binding]);
    // A new store, so that the driver need not wait for the last draw to finish with the old one.
    gl_.glBufferData(GL_UNIFORM_BUFFER, max_parameter_bytes, nullptr, GL_STREAM_DRAW);
    gl_.glBufferSubData(GL_UNIFORM_BUFFER, 0, static_cast<GLsizeiptr>(bytes.size()), bytes.data());
}

Status Commands::draw(const render::Draw& draw) const {
    const Image& target = description_of(draw.target);
    const Raster raster(gl_, base::is_srgb(target.format));
    const Shading shading(gl_);
    const TextureUnits units(gl_, texture_units);
    const Attached attached(*this, GL_DRAW_FRAMEBUFFER, target);
    for (GLuint unit = 0; unit < texture_units; ++unit) {
        const render::DrawInput& input = draw.inputs[unit];
        const bool has_image = input.image.host != nullptr || input.image.surface != nullptr;
        gl_.glActiveTexture(GL_TEXTURE0 + unit);
        gl_.glBindTexture(GL_TEXTURE_2D, (has_image ? description_of(input.image) : black_.description()).texture);
        gl_.glBindSampler(unit, input.filtered ? linear_ : nearest_);
    }
    bind_uniforms(0, std::as_bytes(std::span(&draw.uniforms, 1)));
    bind_uniforms(1, draw.parameters);
    const Rect& rect = draw.target.rect;
    gl_.glViewport(rect.x, rect.y, side(rect.width), side(rect.height));
    gl_.glUseProgram(static_cast<const Program*>(draw.pipeline)->name());
    gl_.glBindVertexArray(no_vertices_);
    gl_.glDrawArrays(GL_TRIANGLES, 0, 3);
    return {};
}

Status Commands::copy_rows(const render::Image& source, Buffer& destination, std::uint64_t offset,
                           std::uint64_t pitch) const {
    const GlFormat& format = gl_format(source.format);
    const Raster raster(gl_, false);
    const Attached from(*this, GL_READ_FRAMEBUFFER, description_of(source));
    const PixelTransfer transfer(gl_, GL_PIXEL_PACK_BUFFER, destination.for_gpu(),
                                 static_cast<GLint>(pitch / bytes_per_pixel(format.format)));
    const Rect& rect = source.rect;
    gl_.glReadPixels(rect.x, rect.y, side(rect.width), side(rect.height), format.channels, format.type,
                     as_pointer(offset));
    return {};
}

Status Commands::pack(const render::Image& source, std::span<const render::PackPass> passes, Buffer& destination) {
    prepare_packing();
    const Raster raster(gl_, false);
    const Shading shading(gl_);
    const TextureUnits units(gl_, 1);
    // NOLINTBEGIN(bugprone-unchecked-optional-access): prepare_packing has made it.
    const Attached to(*this, GL_DRAW_FRAMEBUFFER, tile_->description());
    const Attached from(*this, GL_READ_FRAMEBUFFER, tile_->description());
    // NOLINTEND(bugprone-unchecked-optional-access)
    gl_.glBindTexture(GL_TEXTURE_2D, description_of(source).texture);
    gl_.glBindSampler(0, nearest_);
    gl_.glBindVertexArray(no_vertices_);
    for (const render::PackPass& pass : passes) {
        const PixelTransfer transfer(gl_, GL_PIXEL_PACK_BUFFER, destination.for_gpu(), pass.uniforms.grid[0]);
        gl_.glUseProgram(static_cast<const Program*>(pass.pipeline)->name());
        pack_tiles(pass);
    }
    return {};
}

void Commands::pack_tiles(const render::PackPass& pass) const {
    const auto [width, height, first_row, first_word] = pass.uniforms.grid;
    // The plane's last row of words may be short.
    const GLint words = std::min(width * height, pass.uniforms.rows[1] - first_row * width);
    render::PackUniforms uniforms = pass.uniforms;
    for (GLint y = 0; y < height;) {
        const GLint whole_rows = std::min(words / width - y, tile_side);
        const GLint rows = std::max(whole_rows, 1);
        const GLint row_words = whole_rows > 0 ? width : words % width;
        for (GLint x = 0; x < row_words; x += tile_side) {
            const GLint columns = std::min(row_words - x, tile_side);
            uniforms.grid[2] = x;
            uniforms.grid[3] = first_row + y;
            bind_uniforms(0, std::as_bytes(std::span(&uniforms, 1)));
            gl_.glViewport(0, 0, columns, rows);
            gl_.glDrawArrays(GL_TRIANGLES, 0, 3);
            gl_.glReadPixels(0, 0, columns, rows, GL_RGBA, GL_UNSIGNED_BYTE,
                             as_pointer(pass.range.offset + std::uint64_t{4} * (first_word + y * width + x)));
        }
        y += rows;
    }
}

} // namespace stillframe::opengl
