#include "support/gl_spy.hpp"

#include "opengl/functions.hpp"

#include <gtest/gtest.h>

#include <algorithm>
#include <utility>

namespace test {
namespace {

using host::GlProfile;

template <auto function, class Signature = decltype(function)>
struct GlHook;

template <auto function, class Return, class... Arguments>
struct GlHook<function, Return (*)(Arguments...)> {
    static Return call(Arguments... arguments) {
        ++gl_log().calls[name];
        return function(arguments...);
    }

    static inline std::string_view name;
};

template <auto function>
std::pair<const std::string_view, void*> hook(std::string_view name) {
    GlHook<function>::name = name;
    return {name, reinterpret_cast<void*>(&GlHook<function>::call)};
}

GLenum client_wait_sync(GLsync sync, GLbitfield flags, GLuint64 timeout) {
    gl_log().waits += timeout > 0 ? 1 : 0;
    return gl_log().reset     ? GL_ALREADY_SIGNALED
           : gl_log().stalled ? GL_TIMEOUT_EXPIRED
                              : glClientWaitSync(sync, flags, timeout);
}

void get_integers(GLenum name, GLint* values) {
    if (!gl_log().reset || name != GL_MAJOR_VERSION) {
        glGetIntegerv(name, values);
    }
    // As some drivers do when no version was asked for.
    if (name == GL_CONTEXT_PROFILE_MASK) {
        *values &= ~GL_CONTEXT_COMPATIBILITY_PROFILE_BIT;
    }
    if (name == GL_SAMPLES && gl_log().one_sample) {
        *values = std::min(*values, 1);
    }
}

void get_attachment(GLenum target, GLenum attachment, GLenum name, GLint* value) {
    GLint bound = 0;
    glGetIntegerv(GL_DRAW_FRAMEBUFFER_BINDING, &bound);
    if (attachment == GL_STENCIL_ATTACHMENT && bound != 0 && std::cmp_equal(bound, gl_log().separate_stencil)) {
        constexpr GLint unused_name = 12345;
        *value = name == GL_FRAMEBUFFER_ATTACHMENT_OBJECT_TYPE    ? GL_RENDERBUFFER
                 : name == GL_FRAMEBUFFER_ATTACHMENT_STENCIL_SIZE ? 8
                                                                  : unused_name;
        return;
    }
    glGetFramebufferAttachmentParameteriv(target, attachment, name, value);
    if (name == GL_FRAMEBUFFER_ATTACHMENT_DEPTH_SIZE && gl_log().depth_bits != 0) {
        *value = gl_log().depth_bits;
    }
    if (gl_log().srgb_window_without_alpha && (attachment == GL_BACK || attachment == GL_BACK_LEFT)) {
        *value = name == GL_FRAMEBUFFER_ATTACHMENT_ALPHA_SIZE       ? 0
                 : name == GL_FRAMEBUFFER_ATTACHMENT_COLOR_ENCODING ? GL_SRGB
                                                                    : *value;
    }
}

void renderbuffer_storage(GLenum target, GLenum internal, GLsizei width, GLsizei height) {
    gl_log().renderbuffer_formats.push_back(internal);
    glRenderbufferStorage(target, internal, gl_log().refuses_renderbuffers ? 0 : width, height);
}

GLint stencil_bits_beside_depth(GLenum target) {
    GLint bits = 0;
    glGetFramebufferAttachmentParameteriv(target, GL_DEPTH_ATTACHMENT, GL_FRAMEBUFFER_ATTACHMENT_STENCIL_SIZE, &bits);
    return bits;
}

/// Depth is blitted only within one format, though Mesa lets one side lack the stencil.
void blit(GLint x0, GLint y0, GLint x1, GLint y1, GLint to_x0, GLint to_y0, GLint to_x1, GLint to_y1, GLbitfield mask,
          GLenum filter) {
    GLint source = 0;
    glGetIntegerv(GL_READ_FRAMEBUFFER_BINDING, &source);
    if (source != 0 && (mask & GL_DEPTH_BUFFER_BIT) != 0) {
        EXPECT_EQ(stencil_bits_beside_depth(GL_READ_FRAMEBUFFER), stencil_bits_beside_depth(GL_DRAW_FRAMEBUFFER));
    }
    glBlitFramebuffer(x0, y0, x1, y1, to_x0, to_y0, to_x1, to_y1, mask, filter);
}

void copy_between_buffers(GLenum from, GLenum to, GLintptr from_offset, GLintptr to_offset, GLsizeiptr bytes) {
    gl_log().bytes_between_buffers += bytes;
    glCopyBufferSubData(from, to, from_offset, to_offset, bytes);
}

/// Some drivers drop a read whose last row has no room for its padding.
void read_pixels(GLint x, GLint y, GLsizei width, GLsizei height, GLenum format, GLenum type, void* offset) {
    GLint row_length = 0;
    GLint64 bytes = 0;
    glGetIntegerv(GL_PACK_ROW_LENGTH, &row_length);
    glGetBufferParameteri64v(GL_PIXEL_PACK_BUFFER, GL_BUFFER_SIZE, &bytes);
    if (format == GL_RGBA && type == GL_UNSIGNED_BYTE) {
        EXPECT_LE(reinterpret_cast<std::intptr_t>(offset) + GLint64{4} * row_length * height, bytes);
    }
    glReadPixels(x, y, width, height, format, type, offset);
}

/// A compatibility context may draw nothing without attribute 0.
void draw_arrays(GLenum mode, GLint first, GLsizei count) {
    GLint enabled = GL_FALSE;
    glGetVertexAttribiv(0, GL_VERTEX_ATTRIB_ARRAY_ENABLED, &enabled);
    EXPECT_EQ(enabled, GL_TRUE);
    glDrawArrays(mode, first, count);
}

void on_message(GLenum /*source*/, GLenum type, GLuint /*id*/, GLenum /*severity*/, GLsizei /*length*/,
                const GLchar* message, const void* /*user*/) {
    if (type == GL_DEBUG_TYPE_ERROR || type == GL_DEBUG_TYPE_UNDEFINED_BEHAVIOR) {
        ADD_FAILURE() << message;
    }
}

constexpr GLenum alpha_test = 0x0BC0;
constexpr GLenum polygon_stipple = 0x0B42;
constexpr GLuint units = 8;

std::vector<GLenum> switches(GlProfile profile) {
    std::vector<GLenum> names{GL_BLEND,        GL_SCISSOR_TEST,       GL_CULL_FACE,       GL_DEPTH_TEST,
                              GL_STENCIL_TEST, GL_RASTERIZER_DISCARD, GL_SAMPLE_COVERAGE, GL_SAMPLE_ALPHA_TO_COVERAGE};
    if (profile != GlProfile::es) {
        names.insert(names.end(), {GL_FRAMEBUFFER_SRGB, GL_COLOR_LOGIC_OP, GL_CLIP_DISTANCE0, GL_POLYGON_SMOOTH,
                                   GL_SAMPLE_MASK, GL_SAMPLE_ALPHA_TO_ONE});
    }
    if (profile == GlProfile::compatibility) {
        names.insert(names.end(), {alpha_test, polygon_stipple});
    }
    return names;
}

} // namespace

GLuint program_of(GlProfile profile, const char* vertex, const char* fragment) {
    const GLuint program = glCreateProgram();
    for (const GLenum stage : {GL_VERTEX_SHADER, GL_FRAGMENT_SHADER}) {
        const std::array text{profile == GlProfile::es ? "#version 300 es\n" : "#version 330\n",
                              stage == GL_VERTEX_SHADER ? vertex : fragment};
        const GLuint shader = glCreateShader(stage);
        glShaderSource(shader, 2, text.data(), nullptr);
        glCompileShader(shader);
        glAttachShader(program, shader);
        glDeleteShader(shader);
    }
    glLinkProgram(program);
    return program;
}

GlLog& gl_log() {
    static GlLog log;
    return log;
}

void* watched_loader(const char* name) {
#define STILLFRAME_HOOK(function) hook<gl##function>("gl" #function),
    // The first of each name counts.
    static const std::map<std::string_view, void*> hooks{hook<client_wait_sync>("glClientWaitSync"),
                                                         hook<get_integers>("glGetIntegerv"),
                                                         hook<read_pixels>("glReadPixels"),
                                                         hook<get_attachment>("glGetFramebufferAttachmentParameteriv"),
                                                         hook<renderbuffer_storage>("glRenderbufferStorage"),
                                                         hook<blit>("glBlitFramebuffer"),
                                                         hook<draw_arrays>("glDrawArrays"),
                                                         hook<copy_between_buffers>("glCopyBufferSubData"),
                                                         STILLFRAME_GL_FUNCTIONS(STILLFRAME_HOOK)
                                                             STILLFRAME_DESKTOP_GL_FUNCTIONS(STILLFRAME_HOOK)};
#undef STILLFRAME_HOOK
    return hooks.contains(name) ? hooks.at(name) : host::GlContext::host().get_proc_address(name);
}

CheckedContext::CheckedContext(host::GlOptions options)
    : GlContext((options.debug = true, options)), profile(options.profile) {
    gl_log() = {};
    glEnable(GL_DEBUG_OUTPUT_SYNCHRONOUS);
    glDebugMessageCallback(on_message, nullptr);
}

std::map<std::string, std::vector<GLint>> gl_state(GlProfile profile) {
    std::map<std::string, std::vector<GLint>> state;
    const auto note = [&](GLenum name, const char* label) {
        std::array<GLint, 4> values{};
        glGetIntegerv(name, values.data());
        state[label].insert(state[label].end(), values.begin(), values.end());
    };
#define STILLFRAME_NOTE(name) note(GL_##name, #name);
    // clang-format off
    STILLFRAME_NOTE(READ_FRAMEBUFFER_BINDING) STILLFRAME_NOTE(DRAW_FRAMEBUFFER_BINDING) STILLFRAME_NOTE(READ_BUFFER)
    STILLFRAME_NOTE(DRAW_BUFFER0) STILLFRAME_NOTE(DRAW_BUFFER1) STILLFRAME_NOTE(RENDERBUFFER_BINDING)
    STILLFRAME_NOTE(PIXEL_PACK_BUFFER_BINDING) STILLFRAME_NOTE(PIXEL_UNPACK_BUFFER_BINDING)
    STILLFRAME_NOTE(COPY_READ_BUFFER_BINDING) STILLFRAME_NOTE(COPY_WRITE_BUFFER_BINDING)
    STILLFRAME_NOTE(UNIFORM_BUFFER_BINDING) STILLFRAME_NOTE(ARRAY_BUFFER_BINDING) STILLFRAME_NOTE(VERTEX_ARRAY_BINDING)
    STILLFRAME_NOTE(CURRENT_PROGRAM) STILLFRAME_NOTE(ACTIVE_TEXTURE) STILLFRAME_NOTE(VIEWPORT)
    STILLFRAME_NOTE(SCISSOR_BOX) STILLFRAME_NOTE(COLOR_WRITEMASK) STILLFRAME_NOTE(DEPTH_WRITEMASK)
    STILLFRAME_NOTE(STENCIL_WRITEMASK) STILLFRAME_NOTE(DITHER)
    STILLFRAME_NOTE(PACK_ROW_LENGTH) STILLFRAME_NOTE(PACK_ALIGNMENT) STILLFRAME_NOTE(PACK_SKIP_PIXELS)
    STILLFRAME_NOTE(PACK_SKIP_ROWS) STILLFRAME_NOTE(UNPACK_ROW_LENGTH) STILLFRAME_NOTE(UNPACK_ALIGNMENT)
    STILLFRAME_NOTE(UNPACK_SKIP_PIXELS) STILLFRAME_NOTE(UNPACK_SKIP_ROWS)
    if (profile != GlProfile::es) {
        STILLFRAME_NOTE(CLAMP_READ_COLOR)
        STILLFRAME_NOTE(POLYGON_MODE) STILLFRAME_NOTE(PACK_SWAP_BYTES) STILLFRAME_NOTE(UNPACK_SWAP_BYTES)
    }
    // clang-format on
    for (const GLenum name : switches(profile)) {
        note(name, "switches");
    }
    for (GLuint unit = 0; unit < units; ++unit) {
        glActiveTexture(GL_TEXTURE0 + unit);
        STILLFRAME_NOTE(TEXTURE_BINDING_2D)
        STILLFRAME_NOTE(SAMPLER_BINDING)
        for (const GLenum name : {GL_UNIFORM_BUFFER_BINDING, GL_UNIFORM_BUFFER_START, GL_UNIFORM_BUFFER_SIZE}) {
            glGetIntegeri_v(name, unit, &state["uniform ranges"].emplace_back());
        }
    }
#undef STILLFRAME_NOTE
    glActiveTexture(state["ACTIVE_TEXTURE"][0]);
    return state;
}

AwkwardState::AwkwardState(GlProfile profile)
    : profile_(profile), program_(program_of(profile, "void main() { gl_Position = vec4(0); }", "void main() {}")) {
    glGenFramebuffers(2, framebuffers_.data());
    glGenBuffers(1, &buffer_);
    glGenTextures(1, &texture_);
    glGenSamplers(1, &sampler_);
    glGenRenderbuffers(1, &renderbuffer_);
    glGenVertexArrays(1, &vertices_);
    glBindBuffer(GL_ARRAY_BUFFER, buffer_);
    glBufferData(GL_ARRAY_BUFFER, 1024, nullptr, GL_STATIC_DRAW);
    set(true);
    state_ = gl_state(profile);
}

AwkwardState::~AwkwardState() {
    expect_unchanged();
    set(false);
    glDeleteFramebuffers(2, framebuffers_.data());
    glDeleteBuffers(1, &buffer_);
    glDeleteTextures(1, &texture_);
    glDeleteSamplers(1, &sampler_);
    glDeleteRenderbuffers(1, &renderbuffer_);
    glDeleteVertexArrays(1, &vertices_);
    glDeleteProgram(program_);
}

void AwkwardState::expect_unchanged() const {
    for (const auto& [name, values] : gl_state(profile_)) {
        EXPECT_EQ(values, state_.at(name)) << name;
    }
}

void AwkwardState::set(bool awkward) const {
    const auto either = [&](GLuint value, GLuint usual = 0) { return awkward ? value : usual; };
    for (const GLenum name : switches(profile_)) {
        (awkward ? glEnable : glDisable)(name);
    }
    glBindFramebuffer(GL_READ_FRAMEBUFFER, either(framebuffers_[0]));
    glBindFramebuffer(GL_DRAW_FRAMEBUFFER, either(framebuffers_[1]));
    glBindRenderbuffer(GL_RENDERBUFFER, either(renderbuffer_));
    for (GLuint unit = 0; unit < units; ++unit) {
        glActiveTexture(GL_TEXTURE0 + unit);
        glBindTexture(GL_TEXTURE_2D, either(texture_));
        glBindSampler(unit, either(sampler_));
    }
    glActiveTexture(GL_TEXTURE0 + either(3));
    glBindBufferRange(GL_UNIFORM_BUFFER, 0, buffer_, 256, 512);
    glBindBufferBase(GL_UNIFORM_BUFFER, 1, buffer_);
    glBindBuffer(GL_UNIFORM_BUFFER, 0);
    for (const GLenum target :
         {GL_PIXEL_PACK_BUFFER, GL_PIXEL_UNPACK_BUFFER, GL_COPY_READ_BUFFER, GL_COPY_WRITE_BUFFER}) {
        glBindBuffer(target, either(buffer_));
    }
    for (const GLenum name : {GL_PACK_ROW_LENGTH, GL_PACK_SKIP_PIXELS, GL_PACK_SKIP_ROWS, GL_UNPACK_ROW_LENGTH,
                              GL_UNPACK_SKIP_PIXELS, GL_UNPACK_SKIP_ROWS}) {
        glPixelStorei(name, awkward ? 77 : 0);
    }
    glPixelStorei(GL_PACK_ALIGNMENT, awkward ? 8 : 1);
    glPixelStorei(GL_UNPACK_ALIGNMENT, awkward ? 8 : 1);
    glUseProgram(either(program_));
    glBindVertexArray(either(vertices_));
    glViewport(1, 2, 3, 4);
    glScissor(0, 0, 1, 1);
    const GLboolean writes = awkward ? GL_FALSE : GL_TRUE;
    glColorMask(writes, writes, writes, writes);
    glDepthMask(writes);
    glStencilMask(either(0, ~0U));
    glBlendFunc(GL_ZERO, GL_ONE);
    glCullFace(GL_FRONT_AND_BACK);
    glDepthFunc(GL_NEVER);
    glStencilFunc(GL_NEVER, 0, 0);
    glSampleCoverage(0, GL_FALSE);
    if (profile_ == GlProfile::compatibility) {
        reinterpret_cast<void (*)(GLenum, GLfloat)>(watched_loader("glAlphaFunc"))(GL_NEVER, 0);
    }
    if (profile_ != GlProfile::es) {
        glLogicOp(GL_CLEAR);
        glClampColor(GL_CLAMP_READ_COLOR, either(GL_TRUE, GL_FIXED_ONLY));
        glSampleMaski(0, 0);
        glPolygonMode(GL_FRONT_AND_BACK, either(GL_POINT, GL_FILL));
        glPixelStorei(GL_PACK_SWAP_BYTES, awkward ? GL_TRUE : GL_FALSE);
        glPixelStorei(GL_UNPACK_SWAP_BYTES, awkward ? GL_TRUE : GL_FALSE);
    }
}

} // namespace test
