// Stillframe in a host's OpenGL 3.3 context, core or compatibility, or its OpenGL ES 3.0 one. It links no GL library.
//
// Where the other headers allow any thread, here every call on a Gpu or a Work, and destroying the Gpu, needs that
// context to be current. So does Read::wait on the thread that last submitted or polled. Otherwise reads, pixels,
// stills and steps suit any thread. All GL state is put back after each call.
#pragma once

#include <stillframe/gpu.hpp>

#include <cstdint>
#include <functional>
#include <optional>

namespace stillframe::opengl {

struct Host {
    /// Such as SDL_GL_GetProcAddress or glfwGetProcAddress. It must also give the functions of OpenGL 1.1.
    /// Used only during `attach`.
    std::function<void*(const char*)> get_proc_address{};
    /// Uses nothing beyond OpenGL 3.3 or ES 3.0, as on macOS, whatever the driver offers.
    bool baseline_only = false;
};

/// Describes a texture or a framebuffer. With neither, it is whichever framebuffer is bound for drawing.
struct Image {
    Size size{}; ///< In pixels, of mip level 0.
    /// `unknown` takes the colour in the format that GL reports, where three channels count as four. For depth or
    /// stencil, name the format. Name it too in order to warm up before the texture or framebuffer exists.
    Format format = Format::unknown;

    std::uint32_t texture = 0;
    /// GL_TEXTURE_2D, which 0 also means, GL_TEXTURE_2D_MULTISAMPLE, GL_TEXTURE_2D_ARRAY or GL_TEXTURE_CUBE_MAP.
    std::uint32_t texture_target = 0;
    /// 0 is the default framebuffer. Its colour is that of its first draw buffer.
    std::optional<std::uint32_t> framebuffer{};

    /// The part to use, from the top left of the picture. Absent means all of it.
    std::optional<Rect> rect{};
    /// Tells the host's views apart: see PlayOptions::view. Pooled stills follow the size of each view.
    std::uint32_t view = 0;
    ColorSpace color_space = ColorSpace::automatic;
    /// `top_left` is for a texture that was uploaded or drawn top row first.
    Origin origin = Origin::bottom_left;
    bool premultiplied = false;
    std::uint32_t mip_level = 0;
    std::uint32_t array_layer = 0; ///< Or cube face.

    operator ImageRef() const { return {this}; }
};

/// A still, for the host's own shaders. The library owns it. It holds encoded values, with no sRGB decoding, and its
/// alpha is the source's.
struct Texture {
    std::uint32_t name = 0; ///< A GL_TEXTURE_2D.
    Size size{};
    Origin origin = Origin::bottom_left;
};

/// Its calls issue their GL commands at once. Make them outside glBegin, transform feedback, queries and conditional
/// rendering.
class Work : public stillframe::Work {
public:
    /// Lends `still` to the host's shaders until `submitted`.
    Result<Texture> texture(const Still& still);

    /// Call it once the frame's commands have been issued, before or after swapping buffers. Fires the callbacks of
    /// finished reads. Never waits for the GPU.
    Status submitted() { return finish(this); }
};

class Gpu : public stillframe::Gpu {
public:
    /// Starts a Work. Costs nothing until it is used.
    Work record(const Frame& frame = {});
};

/// Attaches to the context that is current. Blocks while it creates a few small objects.
Result<Gpu> attach(const Host& host, const GpuOptions& options = {});

} // namespace stillframe::opengl
