#include "opengl/functions.hpp"

#include "base/text.hpp"

#include <algorithm>
#include <string_view>

namespace stillframe::opengl {
namespace {

std::string_view text_of(const GLubyte* text) {
    return text != nullptr ? reinterpret_cast<const char*>(text) : "";
}

/// 33 for "3.3 Mesa" and 30 for "OpenGL ES 3.0".
int version_number(std::string_view version) {
    version.remove_prefix(std::min(version.find_first_of("0123456789"), version.size()));
    return version.size() >= 3 ? (version[0] - '0') * 10 + (version[2] - '0') : 0;
}

bool has_extension(const Gl& gl, std::string_view name) {
    for (GLint index = gl.integer(GL_NUM_EXTENSIONS); index-- > 0;) {
        if (text_of(gl.glGetStringi(GL_EXTENSIONS, index)) == name) {
            return true;
        }
    }
    return false;
}

struct Fetcher {
    template <class Function>
    void operator()(Function& function, const char* name) {
        function = reinterpret_cast<Function>(host.get_proc_address(name));
        missing = function == nullptr && missing == nullptr ? name : missing;
    }

    const Host& host;
    const char* missing = nullptr;
};

constexpr int never = 99;

struct Features {
    /// Whether the context has reached the version for its kind, or has the extension.
    bool operator()(int desktop, int es, std::string_view extension = {}) const {
        return version >= (gl.is_es ? es : desktop) || (!extension.empty() && has_extension(gl, extension));
    }

    const Gl& gl;
    int version;
};

/// The host can set this state whatever Host::baseline_only says.
void learn_state(Gl& gl, const Features& has, Fetcher& fetch) {
    gl.switches = {GL_CULL_FACE,
                   GL_DEPTH_TEST,
                   GL_STENCIL_TEST,
                   GL_DITHER,
                   GL_RASTERIZER_DISCARD,
                   GL_SAMPLE_COVERAGE,
                   GL_SAMPLE_ALPHA_TO_COVERAGE};
    if (has(33, 31)) {
        gl.switches.push_back(GL_SAMPLE_MASK);
    }
    for (GLenum plane = has(33, never, "GL_EXT_clip_cull_distance") ? 8 : 0; plane-- > 0;) {
        gl.switches.push_back(GL_CLIP_DISTANCE0 + plane);
    }
    if (!gl.is_es) {
        gl.switches.insert(gl.switches.end(), {GL_SAMPLE_ALPHA_TO_ONE, GL_COLOR_LOGIC_OP, GL_POLYGON_SMOOTH});
    }
    if (gl.is_compatibility) {
        gl.switches.insert(gl.switches.end(), {0x0BC0 /* GL_ALPHA_TEST */, 0x0B42 /* GL_POLYGON_STIPPLE */});
    }
    if (has(never, never, gl.is_es ? "GL_ANGLE_pack_reverse_row_order" : "GL_MESA_pack_invert")) {
        gl.reverse_rows = gl.is_es ? 0x93A4 : 0x8758;
    }
    gl.has_srgb_switch = has(33, never, "GL_EXT_sRGB_write_control");
    gl.has_stencil_mode = has(43, 31, "GL_ARB_stencil_texturing");
    const bool in_core = has(33, 32);
    if (in_core || has(never, never, "GL_EXT_draw_buffers_indexed")) {
        fetch(gl.glColorMaski, in_core ? "glColorMaski" : "glColorMaskiEXT");
        fetch(gl.glEnablei, in_core ? "glEnablei" : "glEnableiEXT");
        fetch(gl.glDisablei, in_core ? "glDisablei" : "glDisableiEXT");
    }
    if (has(41, never, "GL_ARB_viewport_array")) {
        fetch(gl.glViewportIndexedf, "glViewportIndexedf");
    }
}

void learn_abilities(Gl& gl, const Features& has, Fetcher& fetch) {
    const bool extended = !fetch.host.baseline_only;
    gl.draws_floats = !gl.is_es || (extended && has(never, 32, "GL_EXT_color_buffer_float"));
    gl.filters_floats = !gl.is_es || (extended && has(never, never, "GL_OES_texture_float_linear"));
    if (extended && has(44, never, gl.is_es ? "GL_EXT_buffer_storage" : "GL_ARB_buffer_storage")) {
        fetch(gl.glBufferStorage, gl.is_es ? "glBufferStorageEXT" : "glBufferStorage");
    }
    if (has(33, extended ? 31 : never)) {
        fetch(gl.glGetTexLevelParameteriv, "glGetTexLevelParameteriv");
    }
    if (extended && has(45, never)) {
        fetch(gl.glGetTextureLevelParameteriv, "glGetTextureLevelParameteriv");
    }
}

} // namespace

Status Gl::load(const Host& host) {
    if (!host.get_proc_address) {
        return Error::fixed(ErrorCode::invalid_argument, "host.get_proc_address is empty");
    }
    Fetcher fetch{host};
    fetch(glGetString, "glGetString");
    const std::string_view version = glGetString != nullptr ? text_of(glGetString(GL_VERSION)) : "";
    if (glGetString != nullptr && version.empty()) {
        return Error::fixed(ErrorCode::invalid_argument, "no OpenGL context is current on this thread");
    }
    is_es = version.starts_with("OpenGL ES");
    const int number = version_number(version);
    if (glGetString != nullptr && number < (is_es ? 30 : 33)) {
        return base::make_error(ErrorCode::unsupported, "the context is '", version,
                                "', but OpenGL 3.3 or ES 3.0 is needed");
    }
#define STILLFRAME_FETCH(name) fetch(gl##name, "gl" #name);
    STILLFRAME_GL_FUNCTIONS(STILLFRAME_FETCH)
    if (!is_es) {
        STILLFRAME_DESKTOP_GL_FUNCTIONS(STILLFRAME_FETCH)
    }
#undef STILLFRAME_FETCH
    if (fetch.missing != nullptr) {
        return base::make_error(ErrorCode::unsupported, "host.get_proc_address does not give ", fetch.missing);
    }

    max_draw_buffers = integer(GL_MAX_DRAW_BUFFERS);
    // A context that was made without asking for a version may report neither profile.
    is_compatibility = !is_es && (integer(GL_CONTEXT_PROFILE_MASK) & GL_CONTEXT_CORE_PROFILE_BIT) == 0;
    const Features features{*this, number};
    learn_state(*this, features, fetch);
    learn_abilities(*this, features, fetch);
    return {};
}

} // namespace stillframe::opengl
