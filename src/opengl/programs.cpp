#include "opengl/programs.hpp"

#include "base/text.hpp"
#include "opengl/state.hpp"

#include <array>
#include <bit>

#include "glsl_sources.hpp"

namespace stillframe::opengl {
namespace {

using base::to_text;

template <class Getter>
std::string log_of(Getter get, GLuint object) {
    std::array<char, 2048> text{};
    get(object, static_cast<GLsizei>(text.size()), nullptr, text.data());
    return text.data();
}

} // namespace

Status Program::build(const CompiledEffect& effect, const render::DrawVariant& variant) {
    if (effect.glsl.empty()) {
        return base::make_error(ErrorCode::unsupported, "the effect '", effect.name, "' has no form for OpenGL");
    }
    const auto flag = [](bool on) { return std::string(on ? "true" : "false"); };
    const std::array values{flag(variant.encode_from), flag(variant.encode_to), flag(variant.decode_output),
                            to_text(static_cast<int>(variant.from_shape)), to_text(static_cast<int>(variant.to_shape))};
    std::string constants;
    for (std::size_t i = 0; i < values.size(); ++i) {
        constants += "#define SPIRV_CROSS_CONSTANT_ID_" + to_text(i) + " " + values[i] + "\n";
    }
    return link({constants, effect.glsl}, effect.name);
}

Status Program::build(const render::Conversion& conversion) {
    const std::array names{"kEncoding", "kPixelBytes", "kWholeWords", "kChannels", "kOneChannel", "kDecode", "kGamut",
                           "kRollOff",  "kEncode",     "kAlpha",      "kScaling",  "kDepth",      "kSamples"};
    const auto values = std::bit_cast<std::array<std::uint32_t, sizeof(conversion) / 4>>(conversion);
    std::string constants = "#define INTEGER " + to_text(conversion.integer_source) + "\n";
    for (std::size_t i = 0; i < names.size(); ++i) {
        constants += std::string("const int ") + names[i] + " = " + to_text(values[i]) + ";\n";
    }
    return link({constants, glsl::pack_head, glsl::srgb, glsl::pack, glsl::pack_tail}, "a conversion");
}

/// Gives the compiler's log.
std::string Program::attach(GLenum stage, std::initializer_list<std::string_view> parts) {
    std::string source = gl_.is_es ? "#version 300 es\n" : "#version 330\n";
    source += "precision highp float;\nprecision highp int;\n";
    for (const std::string_view part : parts) {
        source += part;
    }
    const char* text = source.c_str();
    const GLuint shader = gl_.glCreateShader(stage);
    gl_.glShaderSource(shader, 1, &text, nullptr);
    gl_.glCompileShader(shader);
    gl_.glAttachShader(name_, shader);
    gl_.glDeleteShader(shader); // It lives on while it is attached.
    return log_of(gl_.glGetShaderInfoLog, shader);
}

Status Program::link(std::initializer_list<std::string_view> fragment, std::string_view subject) {
    const std::string log = attach(GL_VERTEX_SHADER, {glsl::cover}) + attach(GL_FRAGMENT_SHADER, fragment);
    gl_.glLinkProgram(name_);
    GLint linked = GL_FALSE;
    gl_.glGetProgramiv(name_, GL_LINK_STATUS, &linked);
    if (linked != GL_TRUE) {
        return base::make_error(ErrorCode::shader, "the driver could not compile ", subject, ": ", log,
                                log_of(gl_.glGetProgramInfoLog, name_));
    }
    for (GLuint binding = 0; binding < uniform_bindings; ++binding) {
        const GLuint block = gl_.glGetUniformBlockIndex(name_, ("StillframeBlock" + to_text(binding)).c_str());
        if (block != GL_INVALID_INDEX) {
            gl_.glUniformBlockBinding(name_, block, binding);
        }
    }
    const Shading restored(gl_);
    gl_.glUseProgram(name_);
    for (GLuint unit = 0; unit < texture_units; ++unit) {
        gl_.glUniform1i(gl_.glGetUniformLocation(name_, ("stillframeTexture" + to_text(unit)).c_str()),
                        static_cast<GLint>(unit));
    }
    return {};
}

} // namespace stillframe::opengl
