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

GLbitfield buffer_bits(const render::Image& source) {
    if (gl_format(source.format).attachment == GL_COLOR_ATTACHMENT0) {
        return GL_COLOR_BUFFER_BIT;
    }
    return GL_DEPTH_BUFFER_BIT |
           (base::has_stencil(source.format) && !source.hides_stencil ? GL_STENCIL_BUFFER_BIT : 0);
}

/// How a snapshot gets from its source to a surface. With neither step, it is one blit.
struct Route {
    bool resolves_first = false;
    bool relays = false;
};

Route route_of(const Gl& gl, const Attachment& source) {
    const bool blit_would_decode = gl.is_es && base::is_srgb(source.format);
    if (source.samples == 1 ||
        (!gl.is_es && source.internal == gl_format(base::without_srgb(source.format)).internal)) {
        return {.relays = blit_would_decode};
    }
    // On ES only a window can have this format, and only a window may be read without resolving its samples first.
    if (gl.is_es && source.internal == GL_SRGB8) {
        return {.relays = true};
    }
    return {.resolves_first = true, .relays = blit_would_decode};
}

} // namespace

Commands::Commands(const Gl& gl) : gl_(gl), black_(gl, {1, 1}, Format::rgba8, opaque_black.data()) {
    for (const auto& [sampler, filter] : {std::pair<GLuint, GLint>{nearest_, GL_NEAREST}, {linear_, GL_LINEAR}}) {
        gl.glSamplerParameteri(sampler, GL_TEXTURE_MIN_FILTER, filter);
        gl.glSamplerParameteri(sampler, GL_TEXTURE_MAG_FILTER, filter);
        gl.glSamplerParameteri(sampler, GL_TEXTURE_WRAP_S, GL_CLAMP_TO_EDGE);
        gl.glSamplerParameteri(sampler, GL_TEXTURE_WRAP_T, GL_CLAMP_TO_EDGE);
    }
    constexpr std::array<GLfloat, 6> corners{-1, -1, 3, -1, -1, 3};
    const Shading restored(gl);
    const BoundBuffer bound(gl, GL_ARRAY_BUFFER, corners_);
    gl.glBufferData(GL_ARRAY_BUFFER, sizeof(corners), corners.data(), GL_STATIC_DRAW);
    gl.glBindVertexArray(triangle_);
    gl.glVertexAttribPointer(0, 2, GL_FLOAT, GL_FALSE, 0, nullptr);
    gl.glEnableVertexAttribArray(0);
}

void Commands::prepare_packing() {
    if (!tile_) {
        tile_.emplace(gl_, Size{tile_side, tile_side}, Format::rgba8);
    }
}

void Commands::prepare_snapshot(const Attachment& source, Size size) {
    const Route route = route_of(gl_, source);
    if (route.resolves_first) {
        framebuffer_like(source, size);
    }
    if (route.relays) {
        reserve_relay(size, source.format);
    }
}

GLuint Commands::framebuffer_like(const Attachment& source, Size size) {
    Resolved& resolved = resolved_.try_emplace(source.internal, gl_).first->second;
    if (size.width <= resolved.size.width && size.height <= resolved.size.height) {
        return resolved.framebuffer;
    }
    size = {std::max(size.width, resolved.size.width), std::max(size.height, resolved.size.height)};
    const Raster restored(gl_, false);
    const GLint host_renderbuffer = gl_.integer(GL_RENDERBUFFER_BINDING);
    gl_.glBindRenderbuffer(GL_RENDERBUFFER, resolved.renderbuffer);
    gl_.glRenderbufferStorage(GL_RENDERBUFFER, source.internal, side(size.width), side(size.height));
    // Storage that could not grow may be left as it was, and so be complete.
    GLint width = 0;
    GLint height = 0;
    gl_.glGetRenderbufferParameteriv(GL_RENDERBUFFER, GL_RENDERBUFFER_WIDTH, &width);
    gl_.glGetRenderbufferParameteriv(GL_RENDERBUFFER, GL_RENDERBUFFER_HEIGHT, &height);
    gl_.glBindRenderbuffer(GL_RENDERBUFFER, host_renderbuffer);
    const GLenum attachment = gl_format(source.format).attachment;
    gl_.glBindFramebuffer(GL_FRAMEBUFFER, resolved.framebuffer);
    gl_.glFramebufferRenderbuffer(GL_FRAMEBUFFER, attachment, GL_RENDERBUFFER, resolved.renderbuffer);
    const GLenum buffer = attachment == GL_COLOR_ATTACHMENT0 ? attachment : GL_NONE;
    gl_.glReadBuffer(buffer);
    gl_.glDrawBuffers(1, &buffer);
    const bool usable = gl_.glCheckFramebufferStatus(GL_FRAMEBUFFER) == GL_FRAMEBUFFER_COMPLETE &&
                        width == side(size.width) && height == side(size.height);
    resolved.size = usable ? size : Size{};
    return usable ? GLuint{resolved.framebuffer} : 0;
}

void Commands::blit(const Rect& rect, GLint to_x, GLint to_y, GLbitfield buffers) const {
    const GLint width = side(rect.width);
    const GLint height = side(rect.height);
    gl_.glBlitFramebuffer(rect.x, rect.y, rect.x + width, rect.y + height, to_x, to_y, to_x + width, to_y + height,
                          buffers, GL_NEAREST);
}

Status Commands::reserve_relay(Size size, Format format) {
    const auto bytes = std::uint64_t{size.width} * size.height * bytes_per_pixel(format);
    if (bytes <= relay_bytes_) {
        return {};
    }
    Status created = relay_.create(render::Memory::device, bytes);
    relay_bytes_ = created ? bytes : 0;
    return created;
}

Status Commands::relay(const Rect& rect, GLenum channels, const Surface& destination) {
    const Image& texture = destination.description();
    if (Status reserved = reserve_relay(rect.size(), texture.format); !reserved) {
        return reserved;
    }
    {
        const PixelTransfer out(gl_, GL_PIXEL_PACK_BUFFER, relay_.for_gpu());
        gl_.glReadPixels(rect.x, rect.y, side(rect.width), side(rect.height), channels, gl_format(texture.format).type,
                         nullptr);
    }
    write_texels(relay_.for_gpu(), rect.size(), texture);
    return {};
}

void Commands::write_texels(GLuint tight_rows, Size size, const Image& texture) const {
    const GlFormat& format = gl_format(texture.format);
    const TextureUnits units(gl_, 1);
    const PixelTransfer transfer(gl_, GL_PIXEL_UNPACK_BUFFER, tight_rows);
    gl_.glBindTexture(GL_TEXTURE_2D, texture.texture);
    gl_.glTexSubImage2D(GL_TEXTURE_2D, 0, 0, 0, side(size.width), side(size.height), format.channels, format.type,
                        nullptr);
}

void Commands::resolve(const render::Image& source, GLuint framebuffer, bool in_light) const {
    const Raster raster(gl_, in_light);
    gl_.glBindFramebuffer(GL_DRAW_FRAMEBUFFER, framebuffer);
    blit(source.rect, source.rect.x, source.rect.y, buffer_bits(source));
}

Status Commands::snapshot(const render::Image& source, const Surface& destination) {
    const Image& description = description_of(source);
    const auto found = source.samples > 1 ? framebuffers_.inspect(description, "source")
                                          : Result<Attachment>(Attachment{.format = source.format});
    if (!found) {
        return found.error();
    }
    const Route route = route_of(gl_, *found);
    const GLuint resolved = route.resolves_first ? framebuffer_like(*found, source.size) : 0;
    if (route.resolves_first && resolved == 0) {
        return base::make_error(ErrorCode::unsupported, "OpenGL could not make a ", source.size,
                                " renderbuffer to resolve the source's samples in (", source.format,
                                ", internal format ", found->internal, ")");
    }
    const Raster raster(gl_, false);
    const Attached from(framebuffers_, GL_READ_FRAMEBUFFER, description);
    if (route.resolves_first) {
        resolve(source, resolved, base::is_srgb(source.format) && found->internal != GL_RGB8);
        gl_.glBindFramebuffer(GL_READ_FRAMEBUFFER, resolved);
    }
    const Attached to(framebuffers_, GL_DRAW_FRAMEBUFFER, destination.description());
    if (gl_.glCheckFramebufferStatus(GL_DRAW_FRAMEBUFFER) != GL_FRAMEBUFFER_COMPLETE) {
        return Error::fixed(ErrorCode::out_of_memory, "OpenGL could not allocate a texture");
    }
    if (route.relays) {
        return relay(source.rect, gl_format(source.format).channels, destination);
    }
    blit(source.rect, 0, 0, buffer_bits(source));
    return {};
}

Status Commands::upload(Buffer& tight_rows, const Surface& destination) const {
    write_texels(tight_rows.for_gpu(), destination.description().size, destination.description());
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
    const Raster raster(gl_, draw.target.host != nullptr && base::is_srgb(draw.target.format));
    const Shading shading(gl_);
    const TextureUnits units(gl_, texture_units);
    const Attached attached(framebuffers_, GL_DRAW_FRAMEBUFFER, target);
    for (GLuint unit = 0; unit < texture_units; ++unit) {
        const render::DrawInput& input = draw.inputs[unit];
        const bool has_image = input.image.host != nullptr || input.image.surface != nullptr;
        gl_.glActiveTexture(GL_TEXTURE0 + unit);
        gl_.glBindTexture(GL_TEXTURE_2D, (has_image ? description_of(input.image) : black_.description()).texture);
        gl_.glBindSampler(unit, input.filtered ? linear_ : nearest_);
    }
    bind_uniforms(0, std::as_bytes(std::span(&draw.uniforms, 1)));
    bind_uniforms(1, draw.parameters);
    gl_.glUseProgram(static_cast<const Program*>(draw.pipeline)->name());
    gl_.glBindVertexArray(triangle_);
    shading.cover(draw.target.rect);
    return {};
}

void Commands::rehearse(const Program& program, Format target) const {
    Surface pixel(gl_, {1, 1}, target);
    // With an empty rect no fragment runs, so it does not matter what the shader would make of these inputs.
    render::Draw nothing{.pipeline = &program, .target = {.surface = &pixel}};
    nothing.inputs[0].filtered = nothing.inputs[1].filtered = true;
    draw(nothing);
}

Status Commands::copy_rows(const render::Image& source, Buffer& destination, std::uint64_t offset,
                           std::uint64_t pitch) const {
    const GlFormat& format = gl_format(source.format);
    const Raster raster(gl_, false);
    const Attached from(framebuffers_, GL_READ_FRAMEBUFFER, description_of(source));
    const PixelTransfer transfer(gl_, GL_PIXEL_PACK_BUFFER, destination.for_gpu(),
                                 static_cast<GLint>(pitch / bytes_per_pixel(format.format)),
                                 source.origin == Origin::bottom_left);
    const Rect& rect = source.rect;
    gl_.glReadPixels(rect.x, rect.y, side(rect.width), side(rect.height), format.channels, format.type,
                     as_pointer(offset));
    return {};
}

/// OpenGL 3.3 cannot sample a stencil.
Result<GLuint> Commands::stencil_texture_of(const render::Image& source) {
    const Size size = source.rect.size();
    const Surface& stencil =
        stencil_ && stencil_->description().size == size ? *stencil_ : stencil_.emplace(gl_, size, Format::s8);
    const Raster raster(gl_, false);
    const Attached from(framebuffers_, GL_READ_FRAMEBUFFER, description_of(source));
    const Status relayed = relay(source.rect, GL_STENCIL_INDEX, stencil);
    return relayed ? Result<GLuint>(stencil.description().texture) : relayed.error();
}

Status Commands::pack(const render::Image& source, render::Aspect aspect, std::span<const render::PackPass> passes,
                      Buffer& destination) {
    prepare_packing();
    const auto texture =
        aspect == render::Aspect::stencil ? stencil_texture_of(source) : Result<GLuint>(description_of(source).texture);
    if (!texture) {
        return texture.error();
    }
    const Raster raster(gl_, false);
    const Shading shading(gl_);
    const TextureUnits units(gl_, 1);
    // NOLINTBEGIN(bugprone-unchecked-optional-access): prepare_packing has made it.
    const Attached to(framebuffers_, GL_DRAW_FRAMEBUFFER, tile_->description());
    const Attached from(framebuffers_, GL_READ_FRAMEBUFFER, tile_->description());
    // NOLINTEND(bugprone-unchecked-optional-access)
    gl_.glBindTexture(GL_TEXTURE_2D, *texture);
    gl_.glBindSampler(0, nearest_);
    gl_.glBindVertexArray(triangle_);
    for (const render::PackPass& pass : passes) {
        const PixelTransfer transfer(gl_, GL_PIXEL_PACK_BUFFER, destination.for_gpu());
        gl_.glUseProgram(static_cast<const Program*>(pass.pipeline)->name());
        pack_tiles(pass, shading);
    }
    return {};
}

/// Some drivers want room in the buffer for the whole length of the last row, so a tile narrower than its rows has that
/// one read apart.
void Commands::read_tile(GLint columns, GLint rows, std::uint64_t offset, GLint row_words) const {
    const GLint together = columns == row_words ? rows : rows - 1;
    if (together > 0) {
        gl_.glPixelStorei(GL_PACK_ROW_LENGTH, row_words);
        gl_.glReadPixels(0, 0, columns, together, GL_RGBA, GL_UNSIGNED_BYTE, as_pointer(offset));
    }
    if (together < rows) {
        gl_.glPixelStorei(GL_PACK_ROW_LENGTH, 0);
        gl_.glReadPixels(0, together, columns, 1, GL_RGBA, GL_UNSIGNED_BYTE,
                         as_pointer(offset + std::uint64_t{4} * together * row_words));
    }
}

void Commands::pack_tiles(const render::PackPass& pass, const Shading& shading) const {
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
            shading.cover({0, 0, static_cast<std::uint32_t>(columns), static_cast<std::uint32_t>(rows)});
            read_tile(columns, rows, pass.range.offset + std::uint64_t{4} * (first_word + y * width + x), width);
        }
        y += rows;
    }
}

} // namespace stillframe::opengl
