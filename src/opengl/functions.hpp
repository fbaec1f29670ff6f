// The GL functions that the back end calls, taken from the host's loader, and what the context can do.
#pragma once

#include <stillframe/opengl.hpp>

#include <GL/glcorearb.h>

#include <vector>

// clang-format off
#define STILLFRAME_GL_FUNCTIONS(X) \
    X(ActiveTexture) X(AttachShader) X(BindBuffer) X(BindBufferBase) X(BindBufferRange) X(BindFramebuffer) \
    X(BindRenderbuffer) X(BindSampler) X(BindTexture) X(BindVertexArray) X(BlitFramebuffer) X(BufferData) \
    X(BufferSubData) X(CheckFramebufferStatus) X(ClientWaitSync) X(ColorMask) X(CompileShader) X(CopyBufferSubData) \
    X(CreateProgram) X(CreateShader) X(DeleteBuffers) X(DeleteFramebuffers) X(DeleteProgram) X(DeleteRenderbuffers) \
    X(DeleteSamplers) X(DeleteShader) X(DeleteSync) X(DeleteTextures) X(DeleteVertexArrays) X(Disable) X(DrawArrays) \
    X(DrawBuffers) X(Enable) X(EnableVertexAttribArray) X(FenceSync) X(FramebufferRenderbuffer) \
    X(FramebufferTexture2D) X(FramebufferTextureLayer) X(GenBuffers) X(GenFramebuffers) X(GenRenderbuffers) \
    X(GenSamplers) X(GenTextures) X(GenVertexArrays) X(GetBooleanv) X(GetBufferParameteri64v) X(GetFloatv) \
    X(GetFramebufferAttachmentParameteriv) X(GetInteger64i_v) X(GetIntegeri_v) X(GetIntegerv) X(GetProgramInfoLog) \
    X(GetProgramiv) X(GetRenderbufferParameteriv) X(GetShaderInfoLog) X(GetString) X(GetStringi) X(GetTexParameteriv) \
    X(GetUniformBlockIndex) X(GetUniformLocation) X(IsEnabled) X(IsFramebuffer) X(IsProgram) X(IsTexture) \
    X(LinkProgram) X(MapBufferRange) X(PixelStorei) X(ReadBuffer) X(ReadPixels) X(RenderbufferStorage) \
    X(SamplerParameteri) X(ShaderSource) X(TexImage2D) X(TexParameteri) X(TexSubImage2D) X(Uniform1i) \
    X(UniformBlockBinding) X(UnmapBuffer) X(UseProgram) X(VertexAttribPointer) X(Viewport)

#define STILLFRAME_DESKTOP_GL_FUNCTIONS(X) X(ClampColor) X(PolygonMode)

/// Null unless the version or an extension promises them, since some loaders give a pointer for any name.
#define STILLFRAME_OPTIONAL_GL_FUNCTIONS(X) \
    X(BufferStorage) X(ColorMaski) X(Disablei) X(Enablei) X(GetTexLevelParameteriv) X(GetTextureLevelParameteriv) \
    X(ViewportIndexedf)
// clang-format on

namespace stillframe::opengl {

struct Gl {
// The header's own prototypes give the types; none of them is linked.
#define STILLFRAME_MEMBER(name) decltype(&::gl##name) gl##name = nullptr;
    STILLFRAME_GL_FUNCTIONS(STILLFRAME_MEMBER)
    STILLFRAME_DESKTOP_GL_FUNCTIONS(STILLFRAME_MEMBER)
    STILLFRAME_OPTIONAL_GL_FUNCTIONS(STILLFRAME_MEMBER)
#undef STILLFRAME_MEMBER

    Status load(const Host& host);

    GLint integer(GLenum name) const {
        GLint value = 0;
        glGetIntegerv(name, &value);
        return value;
    }

    /// All that this context can enable between a vertex and its pixel, but for blending, scissoring and sRGB.
    std::vector<GLenum> switches;
    /// The pack setting that reverses the order of rows, if there is one.
    GLenum reverse_rows = GL_NONE;
    GLint max_draw_buffers = 1;
    bool is_es = false;
    bool is_compatibility = false;
    bool has_srgb_switch = true;
    bool has_stencil_mode = false; ///< Whether a depth texture can be set to show its stencil to shaders.
    bool draws_floats = true;
    bool filters_floats = true;
};

} // namespace stillframe::opengl
