// The headless OpenGL context that the command line, the tests and the benchmark share.
#pragma once

#include "common/failure.hpp"

#include <stillframe/opengl.hpp>

#include <cstdint>

namespace host {

enum class GlProfile : std::uint8_t { core, compatibility, es };

struct GlOptions {
    GlProfile profile = GlProfile::core;
    /// Of the default framebuffer, which has RGBA8 and D24S8.
    stillframe::Size size{1, 1};
    int samples = 0;
    bool debug = false;
};

/// An EGL context of OpenGL 3.3 or ES 3.0 at least. It needs no display, and is current on the thread that made it.
class GlContext {
public:
    explicit GlContext(const GlOptions& options = {});
    GlContext(const GlContext&) = delete;
    GlContext& operator=(const GlContext&) = delete;
    ~GlContext();

    /// What stillframe::opengl::attach needs.
    static stillframe::opengl::Host host();

private:
    void* display_ = nullptr;
    void* surface_ = nullptr;
    void* context_ = nullptr;
};

} // namespace host
