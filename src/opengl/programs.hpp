#pragma once

#include "opengl/functions.hpp"
#include "render/seam.hpp"

#include <initializer_list>
#include <string_view>

namespace stillframe::opengl {

/// Its blocks are at uniform bindings 0 and 1, and its textures on units 0, 1, 2 and so on.
class Program final : public render::Pipeline {
public:
    explicit Program(const Gl& gl) : gl_(gl), name_(gl.glCreateProgram()) {}
    ~Program() override { gl_.glDeleteProgram(name_); }

    Status build(const CompiledEffect& effect, const render::DrawVariant& variant);
    Status build(const render::Conversion& conversion);

    GLuint name() const { return name_; }

private:
    Status link(std::initializer_list<std::string_view> fragment, std::string_view subject);
    std::string attach(GLenum stage, std::initializer_list<std::string_view> parts);

    const Gl& gl_;
    GLuint name_;
};

} // namespace stillframe::opengl
