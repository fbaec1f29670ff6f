#include "opengl/formats.hpp"

#include "base/format.hpp"

#include <algorithm>
#include <array>

namespace stillframe::opengl {

const GlFormat& gl_format(Format format) {
    static constexpr auto table = std::to_array<GlFormat>({
        {Format::rgba8, GL_RGBA8, GL_RGBA, GL_UNSIGNED_BYTE},
        {Format::rgba8_srgb, GL_SRGB8_ALPHA8, GL_RGBA, GL_UNSIGNED_BYTE},
        {Format::rgb10a2, GL_RGB10_A2, GL_RGBA, GL_UNSIGNED_INT_2_10_10_10_REV},
        {Format::rg11b10f, GL_R11F_G11F_B10F, GL_RGB, GL_UNSIGNED_INT_10F_11F_11F_REV},
        {Format::rgba16, GL_RGBA16, GL_RGBA, GL_UNSIGNED_SHORT},
        {Format::rgba16f, GL_RGBA16F, GL_RGBA, GL_HALF_FLOAT},
        {Format::rgba32f, GL_RGBA32F, GL_RGBA, GL_FLOAT},
        {Format::r8, GL_R8, GL_RED, GL_UNSIGNED_BYTE},
        {Format::rg8, GL_RG8, GL_RG, GL_UNSIGNED_BYTE},
        {Format::r16, GL_R16, GL_RED, GL_UNSIGNED_SHORT},
        {Format::rg16, GL_RG16, GL_RG, GL_UNSIGNED_SHORT},
        {Format::r16f, GL_R16F, GL_RED, GL_HALF_FLOAT},
        {Format::rg16f, GL_RG16F, GL_RG, GL_HALF_FLOAT},
        {Format::r32f, GL_R32F, GL_RED, GL_FLOAT},
        {Format::rg32f, GL_RG32F, GL_RG, GL_FLOAT},
        {Format::r32ui, GL_R32UI, GL_RED_INTEGER, GL_UNSIGNED_INT},
        {Format::d16, GL_DEPTH_COMPONENT16, GL_DEPTH_COMPONENT, GL_UNSIGNED_SHORT, GL_DEPTH_ATTACHMENT},
        {Format::d24, GL_DEPTH_COMPONENT24, GL_DEPTH_COMPONENT, GL_UNSIGNED_INT, GL_DEPTH_ATTACHMENT},
        {Format::d32f, GL_DEPTH_COMPONENT32F, GL_DEPTH_COMPONENT, GL_FLOAT, GL_DEPTH_ATTACHMENT},
        {Format::d24s8, GL_DEPTH24_STENCIL8, GL_DEPTH_STENCIL, GL_UNSIGNED_INT_24_8, GL_DEPTH_STENCIL_ATTACHMENT},
        {Format::d32fs8, GL_DEPTH32F_STENCIL8, GL_DEPTH_STENCIL, GL_FLOAT_32_UNSIGNED_INT_24_8_REV,
         GL_DEPTH_STENCIL_ATTACHMENT},
        {Format::s8, GL_R8UI, GL_RED_INTEGER, GL_UNSIGNED_BYTE},
        {},
    });
    return *std::find_if(table.begin(), table.end() - 1, [&](const GlFormat& entry) { return entry.format == format; });
}

Format color_format(GLenum component_type, std::uint32_t channels, GLint bits) {
    using enum Format;
    const auto by_channels = [&](Format one, Format two, Format four) {
        return channels == 1 ? one : channels == 2 ? two : four;
    };
    switch (component_type) {
    case GL_UNSIGNED_NORMALIZED:
        return bits == 8 ? by_channels(r8, rg8, rgba8) : bits == 10 ? rgb10a2 : by_channels(r16, rg16, rgba16);
    case GL_FLOAT:
        return bits == 11   ? rg11b10f
               : bits == 16 ? by_channels(r16f, rg16f, rgba16f)
                            : by_channels(r32f, rg32f, rgba32f);
    case GL_UNSIGNED_INT: return bits == 32 ? by_channels(r32ui, unknown, unknown) : unknown;
    default: return unknown;
    }
}

GLenum internal_format(Format format, GLint red, GLint alpha) {
    if (format == Format::rgba8 && red < 8) {
        return red == 4 ? GL_RGBA4 : alpha > 0 ? GL_RGB5_A1 : GL_RGB565;
    }
    switch (alpha == 0 ? format : Format::unknown) {
    case Format::rgba8: return GL_RGB8;
    case Format::rgba8_srgb: return GL_SRGB8;
    case Format::rgb10a2: return GL_RGB10;
    case Format::rgba16: return GL_RGB16;
    case Format::rgba16f: return GL_RGB16F;
    case Format::rgba32f: return GL_RGB32F;
    default: return gl_format(format).internal;
    }
}

render::FormatSupport support_of(const Gl& gl, Format format) {
    const GlFormat& entry = gl_format(format);
    const bool color = base::is_color(format);
    if (entry.format == Format::unknown || format == Format::s8 ||
        (gl.is_es && color && entry.type == GL_UNSIGNED_SHORT)) {
        return {};
    }
    const bool floating = base::facts(format).numeric == base::Numeric::floating;
    return {.sample = true,
            .filter = color && (entry.type != GL_FLOAT || gl.filters_floats),
            .draw = color && (!floating || gl.draws_floats),
            // The rest go through a shader: ES promises no other transfers, and GL would rescale depth.
            .copy_rows = gl.is_es ? base::without_srgb(format) == Format::rgba8 || format == Format::rgb10a2
                                  : base::facts(format).numeric != base::Numeric::depth};
}

} // namespace stillframe::opengl
