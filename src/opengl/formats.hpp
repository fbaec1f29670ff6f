#pragma once

#include "opengl/functions.hpp"
#include "render/seam.hpp"

namespace stillframe::opengl {

struct GlFormat {
    Format format = Format::unknown;
    GLenum internal = GL_NONE;
    /// How its bits are named in a pixel transfer.
    GLenum channels = GL_NONE;
    GLenum type = GL_NONE;
    GLenum attachment = GL_COLOR_ATTACHMENT0;
};

/// With an unknown format if GL has no such thing. `s8` is a stencil that was moved to an integer texture.
const GlFormat& gl_format(Format format);

/// The format with that component type, channel count and bits of red, or `unknown`. Three channels count as four.
Format color_format(GLenum component_type, std::uint32_t channels, GLint bits);

/// The internal format that counts as `format` and has these bits of red and alpha.
GLenum internal_format(Format format, GLint red, GLint alpha);

render::FormatSupport support_of(const Gl& gl, Format format);

} // namespace stillframe::opengl
