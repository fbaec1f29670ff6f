#include "opengl/functions.hpp"

#include "base/text.hpp"

#include <algorithm>
#include <string_view>
#include <type_traits>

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

} // namespace

Status Gl::load(const Host& host) {
    if (!host.get_proc_address) {
        return Error::fixed(ErrorCode::invalid_argument, "host.get_proc_address is empty");
    }
    const char* missing = nullptr;
    const auto fetch = [&](auto& function, const char* name) {
        function = reinterpret_cast<std::remove_reference_t<decltype(function)>>(host.get_proc_address(name));
        missing = function == nullptr && missing == nullptr ? name : missing;
    };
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
    if (missing != nullptr) {
        return base::make_error(ErrorCode::unsupported, "host.get_proc_address does not give ", missing);
    }

    max_draw_buffers = integer(GL_MAX_DRAW_BUFFERS);
    const auto offers = [&](std::string_view extension) {
        return !host.baseline_only && has_extension(*this, extension);
    };
    if (is_es) {
        draws_floats = offers("GL_EXT_color_buffer_float");
        filters_floats = offers("GL_OES_texture_float_linear");
    } else {
        is_compatibility = (integer(GL_CONTEXT_PROFILE_MASK) & GL_CONTEXT_COMPATIBILITY_PROFILE_BIT) != 0;
    }
    if (is_es ? offers("GL_EXT_buffer_storage")
              : (number >= 44 && !host.baseline_only) || offers("GL_ARB_buffer_storage")) {
        fetch(glBufferStorage, is_es ? "glBufferStorageEXT" : "glBufferStorage");
    }
    return {};
}

} // namespace stillframe::opengl
