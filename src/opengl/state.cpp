#include "opengl/state.hpp"

namespace stillframe::opengl {
namespace {

/// Row length first. ES lacks the last.
constexpr std::array<GLenum, 5> pack_names{GL_PACK_ROW_LENGTH, GL_PACK_ALIGNMENT, GL_PACK_SKIP_PIXELS,
                                           GL_PACK_SKIP_ROWS, GL_PACK_SWAP_BYTES};
constexpr std::array<GLenum, 5> unpack_names{GL_UNPACK_ROW_LENGTH, GL_UNPACK_ALIGNMENT, GL_UNPACK_SKIP_PIXELS,
                                             GL_UNPACK_SKIP_ROWS, GL_UNPACK_SWAP_BYTES};

GLenum binding_of(GLenum target) {
    switch (target) {
    case GL_PIXEL_PACK_BUFFER: return GL_PIXEL_PACK_BUFFER_BINDING;
    case GL_PIXEL_UNPACK_BUFFER: return GL_PIXEL_UNPACK_BUFFER_BINDING;
    case GL_ARRAY_BUFFER: return GL_ARRAY_BUFFER_BINDING;
    default: return target; // The copy targets are their own bindings.
    }
}

void set_switch(const Gl& gl, GLenum name, bool on) {
    (on ? gl.glEnable : gl.glDisable)(name);
}

/// Where each draw buffer or viewport has its own switch, only the first is touched.
void set_first(const Gl& gl, bool several, GLenum name, bool on) {
    if (several && gl.glEnablei != nullptr) {
        (on ? gl.glEnablei : gl.glDisablei)(name, 0);
    } else {
        set_switch(gl, name, on);
    }
}

void set_output(const Gl& gl, bool blend, bool scissor, const std::array<GLboolean, 4>& mask) {
    set_first(gl, true, GL_BLEND, blend);
    set_first(gl, gl.glViewportIndexedf != nullptr, GL_SCISSOR_TEST, scissor);
    if (gl.glColorMaski != nullptr) {
        gl.glColorMaski(0, mask[0], mask[1], mask[2], mask[3]);
    } else {
        gl.glColorMask(mask[0], mask[1], mask[2], mask[3]);
    }
}

} // namespace

BoundBuffer::BoundBuffer(const Gl& functions, GLenum target, GLuint buffer)
    : Guard(functions), target_(target), saved_(functions.integer(binding_of(target))) {
    gl().glBindBuffer(target, buffer);
}

PixelTransfer::PixelTransfer(const Gl& functions, GLenum target, GLuint buffer, GLint row_length, bool reversed)
    : Guard(functions), buffer_(functions, target, buffer),
      names_(std::span(target == GL_PIXEL_PACK_BUFFER ? pack_names : unpack_names).first(functions.is_es ? 4 : 5)) {
    const std::array<GLint, 5> ours{row_length, 1, 0, 0, GL_FALSE};
    for (std::size_t i = 0; i < names_.size(); ++i) {
        saved_[i] = gl().integer(names_[i]);
        gl().glPixelStorei(names_[i], ours[i]);
    }
    if (gl().reverse_rows != GL_NONE) {
        reversed_ = gl().integer(gl().reverse_rows);
        gl().glPixelStorei(gl().reverse_rows, reversed ? GL_TRUE : GL_FALSE);
    }
    if (!gl().is_es) {
        clamp_ = gl().integer(GL_CLAMP_READ_COLOR);
        gl().glClampColor(GL_CLAMP_READ_COLOR, GL_FIXED_ONLY);
    }
}

PixelTransfer::~PixelTransfer() {
    if (gl().reverse_rows != GL_NONE) {
        gl().glPixelStorei(gl().reverse_rows, reversed_);
    }
    if (!gl().is_es) {
        gl().glClampColor(GL_CLAMP_READ_COLOR, clamp_);
    }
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
      draw_(functions.integer(GL_DRAW_FRAMEBUFFER_BINDING)), blended_(functions.glIsEnabled(GL_BLEND)),
      scissored_(functions.glIsEnabled(GL_SCISSOR_TEST)) {
    const auto& switches = gl().switches;
    for (std::size_t i = 0; i < switches.size(); ++i) {
        if (gl().glIsEnabled(switches[i]) == GL_TRUE) {
            enabled_ |= 1U << i;
            gl().glDisable(switches[i]);
        }
    }
    gl().glGetBooleanv(GL_COLOR_WRITEMASK, color_mask_.data());
    set_output(gl(), false, false, {GL_TRUE, GL_TRUE, GL_TRUE, GL_TRUE});
    if (gl().has_srgb_switch) {
        encoded_ = gl().glIsEnabled(GL_FRAMEBUFFER_SRGB);
        set_switch(gl(), GL_FRAMEBUFFER_SRGB, encode_srgb);
    }
}

Raster::~Raster() {
    if (gl().has_srgb_switch) {
        set_switch(gl(), GL_FRAMEBUFFER_SRGB, encoded_ == GL_TRUE);
    }
    set_output(gl(), blended_ == GL_TRUE, scissored_ == GL_TRUE, color_mask_);
    for (std::size_t i = 0; i < gl().switches.size(); ++i) {
        if ((enabled_ >> i & 1U) != 0) {
            gl().glEnable(gl().switches[i]);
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
    gl().glGetFloatv(GL_VIEWPORT, viewport_.data());
    if (!gl().is_es) {
        gl().glGetIntegerv(GL_POLYGON_MODE, polygon_modes_.data());
        gl().glPolygonMode(GL_FRONT_AND_BACK, GL_FILL);
    }
}

void Shading::set_viewport(const std::array<GLfloat, 4>& box) const {
    if (gl().glViewportIndexedf != nullptr) {
        gl().glViewportIndexedf(0, box[0], box[1], box[2], box[3]);
    } else {
        const auto whole = [&](std::size_t index) { return static_cast<GLint>(box[index]); };
        gl().glViewport(whole(0), whole(1), whole(2), whole(3));
    }
}

void Shading::cover(const Rect& rect) const {
    set_viewport({static_cast<GLfloat>(rect.x), static_cast<GLfloat>(rect.y), static_cast<GLfloat>(rect.width),
                  static_cast<GLfloat>(rect.height)});
    gl().glDrawArrays(GL_TRIANGLES, 0, 3);
}

Shading::~Shading() {
    if (!gl().is_es) {
        gl().glPolygonMode(GL_FRONT_AND_BACK, polygon_modes_[0]);
    }
    // Only a compatibility context has a mode for each face.
    if (gl().is_compatibility) {
        gl().glPolygonMode(GL_BACK, polygon_modes_[1]);
    }
    set_viewport(viewport_);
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
