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

/// With an unknown format if GL has no such thing.
const GlFormat& gl_format(Format format);

render::FormatSupport support_of(const Gl& gl, Format format);

} // namespace stillframe::opengl
