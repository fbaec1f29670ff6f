#pragma once

#include "common/gl_context.hpp"
#include "stress/stage.hpp"

#include <gtest/gtest.h>

#define GL_GLEXT_PROTOTYPES
#include <GL/glcorearb.h>

namespace test {

class OpenGlStage final : public Stage {
public:
    OpenGlStage(host::GlProfile profile, sf::ReadPath path, bool baseline_only)
        : Stage({.calls_on_any_thread = false, .submits_on_any_thread = false}), context_({.profile = profile}),
          path_(path), baseline_only_(baseline_only) {}

    void attach(sf::GpuOptions options) override {
        sf::opengl::Host lent = host::GlContext::host();
        lent.baseline_only = baseline_only_;
        options.read_path = path_;
        gpu_ = host::require(sf::opengl::attach(lent, options));
    }
    sf::Gpu& gpu() override { return gpu_; }
    std::unique_ptr<Lane> make_lane(std::uint32_t view) override { return std::make_unique<Loop>(gpu_, view); }
    void rest() override { glFinish(); }

private:
    class Loop final : public Lane {
    public:
        Loop(sf::opengl::Gpu& gpu, std::uint32_t view) : gpu_(gpu), image_{.view = view} {
            glGenFramebuffers(1, &framebuffer_);
        }
        ~Loop() override {
            glDeleteFramebuffers(1, &framebuffer_);
            glDeleteTextures(1, &image_.texture);
        }

        void resize(sf::Size size) override {
            glBindFramebuffer(GL_FRAMEBUFFER, framebuffer_);
            glDeleteTextures(1, &image_.texture);
            glGenTextures(1, &image_.texture);
            glBindTexture(GL_TEXTURE_2D, image_.texture);
            glTexImage2D(GL_TEXTURE_2D, 0, GL_RGBA8, static_cast<GLsizei>(size.width),
                         static_cast<GLsizei>(size.height), 0, GL_RGBA, GL_UNSIGNED_BYTE, nullptr);
            glFramebufferTexture2D(GL_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, GL_TEXTURE_2D, image_.texture, 0);
            image_.size = size;
        }
        sf::ImageRef image() const override { return image_; }

        sf::Work& begin(std::uint64_t frame) override { return work_ = gpu_.record({.number = frame}); }
        void paint(Rgb color) override {
            const auto unit = [&](std::size_t channel) { return static_cast<float>(color[channel]) / 255; };
            glBindFramebuffer(GL_FRAMEBUFFER, framebuffer_);
            glClearColor(unit(0), unit(1), unit(2), 1);
            glClear(GL_COLOR_BUFFER_BIT);
        }
        sf::Status submit() override {
            sf::Status status = work_.submitted();
            EXPECT_EQ(glGetError(), GL_NO_ERROR);
            return status;
        }
        void throw_away() override { work_ = {}; }

    private:
        sf::opengl::Gpu& gpu_;
        sf::opengl::Image image_;
        GLuint framebuffer_ = 0;
        sf::opengl::Work work_;
    };

    host::GlContext context_;
    sf::ReadPath path_;
    bool baseline_only_;
    sf::opengl::Gpu gpu_;
};

} // namespace test
