// An OpenGL loader that watches the library's calls, and a host's state that is as awkward as it can be.
#pragma once

#include "common/gl_context.hpp"

#define GL_GLEXT_PROTOTYPES
#include <GL/glcorearb.h>

#include <array>
#include <map>
#include <string>
#include <vector>

namespace test {

/// What the library called through `watched_loader`. Function pointers carry no context, so there is only one.
struct GlLog {
    std::map<std::string_view, std::uint64_t> calls;
    std::uint64_t waits = 0;
    std::uint64_t bytes_between_buffers = 0;
    std::vector<GLenum> renderbuffer_formats; ///< Of each allocation.

    bool stalled = false; ///< Fences then look unfinished.
    bool reset = false;   ///< Fences then look finished and queries say nothing, as after a GPU reset.

    bool srgb_window_without_alpha = false; ///< What the window then claims to be.
    bool one_sample = false;                ///< What multisampled images then claim to have.
    bool refuses_renderbuffers = false;     ///< They are then left without storage.
    GLint depth_bits = 0;                   ///< If not 0, what every depth image claims to have.
    GLuint separate_stencil = 0;            ///< A framebuffer that claims a stencil image of its own.
};

GlLog& gl_log();
void* watched_loader(const char* name);

/// A debug context whose every error fails the current test.
class CheckedContext : public host::GlContext {
public:
    explicit CheckedContext(host::GlOptions options);

    const host::GlProfile profile;
};

GLuint program_of(host::GlProfile profile, const char* vertex, const char* fragment);

/// Every piece of state that a draw or a pixel transfer depends on or could change, by name.
std::map<std::string, std::vector<GLint>> gl_state(host::GlProfile profile);

/// Sets all such state to values that would spoil the library's work, until it is destroyed. Then it fails the current
/// test if any has changed, and returns to OpenGL's defaults.
class AwkwardState {
public:
    explicit AwkwardState(host::GlProfile profile);
    AwkwardState(const AwkwardState&) = delete;
    AwkwardState& operator=(const AwkwardState&) = delete;
    ~AwkwardState();

    void expect_unchanged() const;

    /// Returns to the defaults for a while, for the host's own work.
    class Pause {
    public:
        explicit Pause(const AwkwardState& state) : state_(state) {
            state.expect_unchanged();
            state.set(false);
        }
        Pause(const Pause&) = delete;
        Pause& operator=(const Pause&) = delete;
        ~Pause() { state_.set(true); }

    private:
        const AwkwardState& state_;
    };

private:
    void set(bool awkward) const;

    host::GlProfile profile_;
    std::array<GLuint, 2> framebuffers_{};
    GLuint buffer_ = 0;
    GLuint texture_ = 0;
    GLuint sampler_ = 0;
    GLuint renderbuffer_ = 0;
    GLuint vertices_ = 0;
    GLuint program_ = 0;
    std::map<std::string, std::vector<GLint>> state_;
};

} // namespace test
