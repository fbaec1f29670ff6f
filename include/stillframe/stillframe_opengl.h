// The C API in a host's OpenGL 3.3 context, core or compatibility, or its OpenGL ES 3.0 one. It links no GL library.
//
// Every call on a stillframe_gpu or a stillframe_work, and stillframe_read_wait, needs that context to be current.
// All GL state is put back after each call.
#pragma once

#include <stillframe/stillframe.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef struct stillframe_opengl_host {
    size_t struct_size;
    /// Such as SDL_GL_GetProcAddress. It must also give the functions of OpenGL 1.1. Used only while attaching.
    void* (*get_proc_address)(const char* name);
    /// Uses nothing beyond OpenGL 3.3 or ES 3.0, as on macOS, whatever the driver offers.
    bool baseline_only;
} stillframe_opengl_host;

/// A texture or a framebuffer. With neither, it is whichever framebuffer is bound for drawing.
typedef struct stillframe_opengl_image {
    size_t struct_size;
    stillframe_size size; ///< In pixels, of mip level 0.
    /// Default: the colour, in the format that GL reports. Name it for depth or stencil, and in order to warm up before
    /// the texture or framebuffer exists.
    stillframe_format format;

    uint32_t texture;
    /// GL_TEXTURE_2D, the default, GL_TEXTURE_2D_MULTISAMPLE, GL_TEXTURE_2D_ARRAY or GL_TEXTURE_CUBE_MAP.
    uint32_t texture_target;
    uint32_t framebuffer;
    bool default_framebuffer; ///< Framebuffer 0, whichever is bound.

    bool top_row_first; ///< For a texture that was uploaded or drawn that way.
    bool premultiplied;
    uint32_t view;               ///< Tells the host's views apart.
    const stillframe_rect* rect; ///< The part to use. Default: all of it.
    stillframe_color_space color_space;
    uint32_t mip_level;
    uint32_t array_layer; ///< Or cube face.
} stillframe_opengl_image;

/// A still, for the host's own shaders. The library owns it. It holds encoded values, with no sRGB decoding.
typedef struct stillframe_opengl_texture {
    size_t struct_size;
    uint32_t name; ///< A GL_TEXTURE_2D.
    stillframe_size size;
    bool top_row_first;
} stillframe_opengl_texture;

/// Attaches to the context that is current. Blocks while it creates a few small objects.
STILLFRAME_API stillframe_gpu* stillframe_opengl_attach(const stillframe_opengl_host* host,
                                                        const stillframe_gpu_options* options, stillframe_error* error);

/// Starts a work, whose calls issue their GL commands at once. Make them outside glBegin, transform feedback, queries
/// and conditional rendering.
STILLFRAME_API stillframe_work* stillframe_opengl_record(stillframe_gpu* gpu, const stillframe_frame* frame,
                                                         stillframe_error* error);

/// Lends `still` to the host's shaders until the work is submitted.
STILLFRAME_API stillframe_code stillframe_opengl_lend(stillframe_work* work, const stillframe_still* still,
                                                      stillframe_opengl_texture* texture, stillframe_error* error);

/// Call it once the frame's commands have been issued, before or after swapping buffers. Fires the callbacks of
/// finished reads, and never waits for the GPU. Frees the work, unless the argument is invalid.
STILLFRAME_API stillframe_code stillframe_opengl_submitted(stillframe_work* work, stillframe_error* error);

#ifdef __cplusplus
}
#endif
