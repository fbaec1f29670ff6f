#include "common/gl_context.hpp"

#include <EGL/egl.h>
#include <EGL/eglext.h>

#include <array>
#include <string>
#include <vector>

namespace host {
namespace {

void require_egl(bool succeeded, const char* what) {
    if (!succeeded) {
        throw std::runtime_error(std::string(what) + " (EGL error " + std::to_string(eglGetError()) + ")");
    }
}

/// EGL lists GPUs before its software device.
EGLDisplay open_display() {
    const auto query = reinterpret_cast<PFNEGLQUERYDEVICESEXTPROC>(eglGetProcAddress("eglQueryDevicesEXT"));
    std::array<EGLDeviceEXT, 16> devices{};
    EGLint count = 0;
    if (query != nullptr) {
        query(devices.size(), devices.data(), &count);
    }
    for (EGLint i = 0; i < count; ++i) {
        EGLDisplay display = eglGetPlatformDisplay(EGL_PLATFORM_DEVICE_EXT, devices[i], nullptr);
        if (eglInitialize(display, nullptr, nullptr) == EGL_TRUE) {
            return display;
        }
    }
    throw std::runtime_error(
        "no EGL device was found; Debian's libegl-mesa0 and libgl1-mesa-dri give one that needs no GPU");
}

} // namespace

GlContext::GlContext(const GlOptions& options) : display_(open_display()) {
    const bool es = options.profile == GlProfile::es;
    // clang-format off
    const auto wanted = std::to_array<EGLint>({
        EGL_SURFACE_TYPE, EGL_PBUFFER_BIT, EGL_RENDERABLE_TYPE, es ? EGL_OPENGL_ES3_BIT : EGL_OPENGL_BIT,
        EGL_RED_SIZE, 8, EGL_GREEN_SIZE, 8, EGL_BLUE_SIZE, 8, EGL_ALPHA_SIZE, 8, EGL_DEPTH_SIZE, 24, EGL_STENCIL_SIZE, 8,
        EGL_SAMPLES, options.samples, EGL_NONE});
    // clang-format on
    EGLConfig config = nullptr;
    EGLint count = 0;
    require_egl(eglChooseConfig(display_, wanted.data(), &config, 1, &count) == EGL_TRUE && count == 1,
                "EGL has no suitable framebuffer");
    const auto size = std::to_array<EGLint>({EGL_WIDTH, static_cast<EGLint>(options.size.width), EGL_HEIGHT,
                                             static_cast<EGLint>(options.size.height), EGL_NONE});
    surface_ = eglCreatePbufferSurface(display_, config, size.data());

    std::vector<EGLint> version{EGL_CONTEXT_MAJOR_VERSION, 3,
                                EGL_CONTEXT_MINOR_VERSION, es ? 0 : 3,
                                EGL_CONTEXT_OPENGL_DEBUG,  options.debug ? EGL_TRUE : EGL_FALSE};
    if (!es) {
        version.push_back(EGL_CONTEXT_OPENGL_PROFILE_MASK);
        version.push_back(options.profile == GlProfile::core ? EGL_CONTEXT_OPENGL_CORE_PROFILE_BIT
                                                             : EGL_CONTEXT_OPENGL_COMPATIBILITY_PROFILE_BIT);
    }
    version.push_back(EGL_NONE);
    eglBindAPI(es ? EGL_OPENGL_ES_API : EGL_OPENGL_API);
    context_ = eglCreateContext(display_, config, EGL_NO_CONTEXT, version.data());
    require_egl(context_ != EGL_NO_CONTEXT && eglMakeCurrent(display_, surface_, surface_, context_) == EGL_TRUE,
                "no OpenGL 3.3 or ES 3.0 context could be made");
}

GlContext::~GlContext() {
    eglMakeCurrent(display_, EGL_NO_SURFACE, EGL_NO_SURFACE, EGL_NO_CONTEXT);
    eglDestroyContext(display_, context_);
    eglDestroySurface(display_, surface_);
}

stillframe::opengl::Host GlContext::host() {
    return {.get_proc_address = [](const char* name) { return reinterpret_cast<void*>(eglGetProcAddress(name)); }};
}

} // namespace host
