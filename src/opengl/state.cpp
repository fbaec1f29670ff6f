#include "opengl/state.hpp"

namespace stillframe::opengl {
namespace {

/// The first eight are all that ES has, and the last two are only in compatibility contexts.
constexpr auto raster_switches = std::to_array<GLenum>({GL_SCISSOR_TEST,
                                                        GL_CULL_FACE,
                                                        GL_DEPTH_TEST,
                                                        GL_STENCIL_TEST,
                                                        GL_DITHER,
                                                        GL_RASTERIZER_DISCARD,
                                                        GL_SAMPLE_COVERAGE,
                                                        GL_SAMPLE_ALPHA_TO_COVERAGE,
                                                        GL_SAMPLE_ALPHA_TO_ONE,
                                                        GL_SAMPLE_MASK,
                                                        GL_COLOR_LOGIC_OP,
                                                        GL_POLYGON_SMOOTH,
                                                        GL_CLIP_DISTANCE0,
                                                        GL_CLIP_DISTANCE1,
                                                        GL_CLIP_DISTANCE2,
                                                        GL_CLIP_DISTANCE3,
                                                        GL_CLIP_DISTANCE4,
                                                        GL_CLIP_DISTANCE5,
                                                        GL_CLIP_DISTANCE6,
                                                        GL_CLIP_DISTANCE7,
                                                        0x0BC0 /* GL_ALPHA_TEST */,
                                                        0x0B42 /* GL_POLYGON_STIPPLE */});

std::span<const GLenum> switches_of(const Gl& gl) {
    return std::span(raster_switches).first(gl.is_es ? 8 : raster_switches.size() - (gl.is_compatibility ? 0 : 2));
}

/// Row length first. ES lacks the last.
constexpr std::array<GLenum, 5> pack_names{GL_PACK_ROW_LENGTH, GL_PACK_ALIGNMENT, GL_PACK_SKIP_PIXELS,
                                           GL_PACK_SKIP_ROWS, GL_PACK_SWAP_BYTES};
constexpr std::array<GLenum, 5> unpack_names{GL_UNPACK_ROW_LENGTH, GL_UNPACK_ALIGNMENT, GL_UNPACK_SKIP_PIXELS,
                                             GL_UNPACK_SKIP_ROWS, GL_UNPACK_SWAP_BYTES};

GLenum binding_of(GLenum target) {
    switch (target) {
    case GL_PIXEL_PACK_BUFFER: return GL_PIXEL_PACK_BUFFER_BINDING;
    case GL_PIXEL_UNPACK_BUFFER: return GL_PIXEL_UNPACK_BUFFER_BINDING;
    default: return target; // The copy targets are their own bindings.
    }
}

void set_switch(const Gl& gl, GLenum name, bool on) {
    (on ? gl.glEnable : gl.glDisable)(name);
}

/// Where each draw buffer has its own, only the first is touched.
void set_blend_and_mask(const Gl& gl, bool blend, const std::array<GLboolean, 4>& mask) {
    if (gl.is_es) {
        set_switch(gl, GL_BLEND, blend);
        gl.glColorMask(mask[0], mask[1], mask[2], mask[3]);
    } else {
        (blend ? gl.glEnablei : gl.glDisablei)(GL_BLEND, 0);
        gl.glColorMaski(0, mask[0], mask[1], mask[2], mask[3]);
    }
}

} // namespace

BoundBuffer::BoundBuffer(const Gl& functions, GLenum target, GLuint buffer)
    : Guard(functions), target_(target), saved_(functions.integer(binding_of(target))) {
    gl().glBindBuffer(target, buffer);
}

PixelTransfer::PixelTransfer(const Gl& functions, GLenum target, GLuint buffer, GLint row_length)
    : Guard(functions), buffer_(functions, target, buffer),
      names_(std::span(target == GL_PIXEL_PACK_BUFFER ? pack_names : unpack_names).first(functions.is_es ? 4 : 5)) {
    const std::array<GLint, 5> ours{row_length, 1, 0, 0, GL_FALSE};
    for (std::size_t i = 0; i < names_.size(); ++i) {
        saved_[i] = gl().integer(names_[i]);
        gl().glPixelStorei(names_[i], ours[i]);
    }
}

PixelTransfer::~PixelTransfer() {
    for (std::size_t i = 0; i < names_.size(); ++i) {
        gl().glPixelStorei(names_[i], saved_[i]);
    }
}

TextureUnits::TextureUnits(const Gl& functions, GLuint count)
    : Guard(functions), count_(count), active_(functions.integer(GL_ACTIVE_TEXTURE)) {
    for (GLuint unit = count; unit-- > 0;) {
        gl().glActiveTexture(GL_TEXTURE0 + unit);
        saved_[unit] = {gl().integer(GL_TEXTURE_BINDING_2D), gl().integer(GL_SAMPLER_BINDING)};
    }
}

TextureUnits::~TextureUnits() {
    for (GLuint unit = 0; unit < count_; ++unit) {
        gl().glActiveTexture(GL_TEXTURE0 + unit);
        gl().glBindTexture(GL_TEXTURE_2D, saved_[unit].first);
        gl().glBindSampler(unit, saved_[unit].second);
    }
    gl().glActiveTexture(active_);
}

Raster::Raster(const Gl& functions, bool encode_srgb)
    : Guard(functions), read_(functions.integer(GL_READ_FRAMEBUFFER_BINDING)),
      draw_(functions.integer(GL_DRAW_FRAMEBUFFER_BINDING)), blended_(functions.glIsEnabled(GL_BLEND)) {
    const auto switches = switches_of(gl());
    for (std::size_t i = 0; i < switches.size(); ++i) {
        if (gl().glIsEnabled(switches[i]) == GL_TRUE) {
            enabled_ |= 1U << i;
            gl().glDisable(switches[i]);
        }
    }
    gl().glGetBooleanv(GL_COLOR_WRITEMASK, color_mask_.data());
    set_blend_and_mask(gl(), false, {GL_TRUE, GL_TRUE, GL_TRUE, GL_TRUE});
    if (!gl().is_es) {
        encoded_ = gl().glIsEnabled(GL_FRAMEBUFFER_SRGB);
        set_switch(gl(), GL_FRAMEBUFFER_SRGB, encode_srgb);
    }
}

Raster::~Raster() {
    if (!gl().is_es) {
        set_switch(gl(), GL_FRAMEBUFFER_SRGB, encoded_ == GL_TRUE);
    }
    set_blend_and_mask(gl(), blended_ == GL_TRUE, color_mask_);
    for (std::size_t i = 0; i < raster_switches.size(); ++i) {
        if ((enabled_ >> i & 1U) != 0) {
            gl().glEnable(raster_switches[i]);
        }
    }
    gl().glBindFramebuffer(GL_READ_FRAMEBUFFER, read_);
    gl().glBindFramebuffer(GL_DRAW_FRAMEBUFFER, draw_);
}

Shading::Shading(const Gl& functions)
    : Guard(functions), program_(functions.integer(GL_CURRENT_PROGRAM)),
      vertex_array_(functions.integer(GL_VERTEX_ARRAY_BINDING)),
      uniform_buffer_(functions.integer(GL_UNIFORM_BUFFER_BINDING)) {
    for (GLuint index = 0; index < uniform_bindings; ++index) {
        gl().glGetIntegeri_v(GL_UNIFORM_BUFFER_BINDING, index, &ranges_[index].buffer);
        gl().glGetInteger64i_v(GL_UNIFORM_BUFFER_START, index, &ranges_[index].start);
        gl().glGetInteger64i_v(GL_UNIFORM_BUFFER_SIZE, index, &ranges_[index].size);
    }
    gl().glGetIntegerv(GL_VIEWPORT, viewport_.data());
    if (!gl().is_es) {
        gl().glGetIntegerv(GL_POLYGON_MODE, polygon_modes_.data());
        gl().glPolygonMode(GL_FRONT_AND_BACK, GL_FILL);
    }
}

Shading::~Shading() {
    if (!gl().is_es) {
        gl().glPolygonMode(GL_FRONT_AND_BACK, polygon_modes_[0]);
    }
    // Only a compatibility context has a mode for each face.
    if (gl().is_compatibility) {
        gl().glPolygonMode(GL_BACK, polygon_modes_[1]);
    }
    gl().glViewport(viewport_[0], viewport_[1], viewport_[2], viewport_[3]);
    for (GLuint index = 0; index < uniform_bindings; ++index) {
        if (const UniformRange& range = ranges_[index]; range.size > 0) {
            gl().glBindBufferRange(GL_UNIFORM_BUFFER, index, range.buffer, range.start, range.size);
        } else {
            gl().glBindBufferBase(GL_UNIFORM_BUFFER, index, range.buffer);
        }
    }
    gl().glBindBuffer(GL_UNIFORM_BUFFER, uniform_buffer_);
    gl().glBindVertexArray(vertex_array_);
    // A program that the host deleted while it was in use went when ours took its place.
    gl().glUseProgram(gl().glIsProgram(program_) == GL_TRUE ? program_ : 0);
}

} // namespace stillframe::opengl
