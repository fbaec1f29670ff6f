#include "graphics/gl_graphics.hpp"
#include "painter.hpp"

#include <spirv_glsl.hpp>

#include <bit>
#include <deque>

namespace demo {
namespace {

using stillframe::Size;
using Buffer = cli::GlObject<glGenBuffers, glDeleteBuffers>;
using Renderbuffer = cli::GlObject<glGenRenderbuffers, glDeleteRenderbuffers>;

constexpr GLenum gl_light_format = GL_RGBA16F;
constexpr GLenum gl_depth_format = GL_DEPTH_COMPONENT16;
constexpr GLuint most_attributes = Recipe::vectors_in<Vertex> + Recipe::vectors_in<Instance>;

void enable(GLenum feature, bool on) {
    (on ? glEnable : glDisable)(feature);
}

void fill(GLenum target, GLuint buffer, std::span<const std::byte> bytes, GLenum usage = GL_STREAM_DRAW) {
    glBindBuffer(target, buffer);
    glBufferData(target, static_cast<GLsizeiptr>(bytes.size()), bytes.data(), usage);
}

/// The shaders of a recipe, translated to GLSL 3.30. Unless `flipped`, it stores the top row first, as Vulkan does.
class GlProgram {
public:
    GlProgram(const Recipe& recipe, bool flipped) {
        add(GL_VERTEX_SHADER, recipe.vertex_shader, flipped);
        if (!recipe.fragment_shader.empty()) {
            add(GL_FRAGMENT_SHADER, recipe.fragment_shader, false);
        }
        glLinkProgram(name_);
        GLint linked = GL_FALSE;
        glGetProgramiv(name_, GL_LINK_STATUS, &linked);
        if (linked != GL_TRUE) {
            throw std::runtime_error("the driver could not compile the demo's shaders: " + log_ +
                                     log_of(glGetProgramInfoLog, name_));
        }
        glUseProgram(name_);
        for (const GLint binding : {1, 2}) {
            glUniform1i(glGetUniformLocation(name_, texture_name(binding).c_str()), binding);
        }
    }
    GlProgram(const GlProgram&) = delete;
    GlProgram& operator=(const GlProgram&) = delete;
    ~GlProgram() { glDeleteProgram(name_); }

    void use() const { glUseProgram(name_); }

private:
    static std::string texture_name(std::uint32_t binding) { return "source" + std::to_string(binding); }

    static std::string log_of(PFNGLGETSHADERINFOLOGPROC get, GLuint object) {
        std::array<char, 2048> text{};
        get(object, text.size(), nullptr, text.data());
        return text.data();
    }

    void add(GLenum stage, std::span<const std::uint32_t> spirv, bool flipped) {
        spirv_cross::CompilerGLSL compiler(spirv.data(), spirv.size());
        spirv_cross::CompilerGLSL::Options options;
        options.version = 330;
        options.enable_420pack_extension = false;
        options.vertex.fixup_clipspace = true;
        options.vertex.flip_vert_y = flipped;
        compiler.set_common_options(options);
        // That version matches both of these by name.
        const spirv_cross::ShaderResources resources = compiler.get_shader_resources();
        for (const auto& varying : stage == GL_VERTEX_SHADER ? resources.stage_outputs : resources.stage_inputs) {
            compiler.set_name(varying.id,
                              "passed" + std::to_string(compiler.get_decoration(varying.id, spv::DecorationLocation)));
        }
        for (const auto& texture : resources.sampled_images) {
            compiler.set_name(texture.id, texture_name(compiler.get_decoration(texture.id, spv::DecorationBinding)));
        }

        const std::string source = compiler.compile();
        const char* text = source.c_str();
        const GLuint shader = glCreateShader(stage);
        glShaderSource(shader, 1, &text, nullptr);
        glCompileShader(shader);
        log_ += log_of(glGetShaderInfoLog, shader);
        glAttachShader(name_, shader);
        glDeleteShader(shader);
    }

    GLuint name_ = glCreateProgram();
    std::string log_;
};

class GlPainter final : public Painter {
public:
    GlPainter(cli::GlGraphics& graphics, stillframe::Origin screen_origin, std::span<const Vertex> vertices)
        : graphics_(graphics) {
        for (const Recipe& recipe : recipes()) {
            programs_.emplace_back(recipe,
                                   recipe.target == Layer::screen && screen_origin == stillframe::Origin::bottom_left);
        }
        fill(GL_ARRAY_BUFFER, vertices_, std::as_bytes(vertices), GL_STATIC_DRAW);

        allocate(Layer::shadow_map, gl_depth_format, shadow_size);
        glDrawBuffer(GL_NONE);
        glReadBuffer(GL_NONE);
        // All that lies outside the map is lit.
        constexpr std::array<float, 4> far{1, 1, 1, 1};
        glTexParameterfv(GL_TEXTURE_2D, GL_TEXTURE_BORDER_COLOR, far.data());
        glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_WRAP_S, GL_CLAMP_TO_BORDER);
        glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_WRAP_T, GL_CLAMP_TO_BORDER);
        glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_COMPARE_MODE, GL_COMPARE_REF_TO_TEXTURE);
    }

    void resize(Size light, Size bloom) override {
        allocate(Layer::light, gl_light_format, light);
        allocate(Layer::bloom, gl_light_format, bloom);
        allocate(Layer::half_blurred, gl_light_format, bloom);
        glBindFramebuffer(GL_FRAMEBUFFER, multisampled_);
        const auto attach = [&](GLuint renderbuffer, GLenum format, GLenum attachment) {
            glBindRenderbuffer(GL_RENDERBUFFER, renderbuffer);
            glRenderbufferStorageMultisample(GL_RENDERBUFFER, scene_samples, format, static_cast<GLsizei>(light.width),
                                             static_cast<GLsizei>(light.height));
            glFramebufferRenderbuffer(GL_FRAMEBUFFER, attachment, GL_RENDERBUFFER, renderbuffer);
        };
        attach(samples_, gl_light_format, GL_COLOR_ATTACHMENT0);
        attach(depth_, gl_depth_format, GL_DEPTH_ATTACHMENT);
    }

    void upload(const Scene& scene) override {
        fill(GL_UNIFORM_BUFFER, stage_, std::as_bytes(std::span(&scene.stage, 1)));
        glBindBufferBase(GL_UNIFORM_BUFFER, 0, stage_);
        fill(GL_ARRAY_BUFFER, instances_, std::as_bytes(std::span(scene.instances)));
    }

    void upload(std::span<const Stroke> hud) override { fill(GL_ARRAY_BUFFER, strokes_, std::as_bytes(hud)); }

    void begin_pass(Layer target, Layer source, const cli::Canvas& screen) override {
        target_ = target;
        if (target == Layer::screen) {
            graphics_.draw_to(screen);
        } else {
            cli::bind_framebuffer(target == Layer::light ? multisampled_ : layer(target).framebuffer,
                                  layer(target).size);
        }
        if (target == Layer::shadow_map || target == Layer::light) {
            glEnable(GL_DEPTH_TEST);
            glDepthFunc(GL_LEQUAL);
            glClear(GL_DEPTH_BUFFER_BIT);
        }
        glActiveTexture(GL_TEXTURE1);
        glBindTexture(GL_TEXTURE_2D, layer(source).texture);
        glActiveTexture(GL_TEXTURE2);
        glBindTexture(GL_TEXTURE_2D, layer(Layer::bloom).texture);
        glActiveTexture(GL_TEXTURE0);
        glBindVertexArray(attributes_);
        // Meshes are drawn upside down, as OpenGL sees it.
        glFrontFace(GL_CW);
        glBlendFunc(GL_ONE, GL_ONE_MINUS_SRC_ALPHA);
    }

    void draw(Program program, Mesh mesh, std::uint32_t first_instance, std::uint32_t instance_count) override {
        const Recipe& recipe = recipes()[static_cast<std::size_t>(program)];
        programs_.at(static_cast<std::size_t>(program)).use();
        enable(GL_CULL_FACE, recipe.geometry == Geometry::meshes);
        enable(GL_BLEND, recipe.geometry == Geometry::strokes);

        GLuint location = 0;
        const auto feed = [&](GLuint buffer, std::uint32_t vectors, std::size_t first_row, GLuint divisor) {
            glBindBuffer(GL_ARRAY_BUFFER, buffer);
            for (std::uint32_t i = 0; i < vectors; ++i, ++location) {
                glEnableVertexAttribArray(location);
                glVertexAttribDivisor(location, divisor);
                glVertexAttribPointer(location, 4, GL_FLOAT, GL_FALSE,
                                      static_cast<GLsizei>(vectors * sizeof(glm::vec4)),
                                      std::bit_cast<const void*>((first_row * vectors + i) * sizeof(glm::vec4)));
            }
        };
        feed(vertices_, recipe.vertex_vectors(), 0, 0);
        feed(recipe.geometry == Geometry::strokes ? strokes_ : instances_, recipe.instance_vectors(), first_instance,
             1);
        while (location < most_attributes) {
            glDisableVertexAttribArray(location++);
        }
        glDrawArraysInstanced(GL_TRIANGLES, static_cast<GLint>(mesh.first), static_cast<GLsizei>(mesh.count),
                              static_cast<GLsizei>(instance_count));
    }

    void end_pass() override {
        glDisable(GL_DEPTH_TEST);
        if (target_ == Layer::light) {
            cli::copy_framebuffer(multisampled_, layer(target_).framebuffer, layer(target_).size);
        }
    }

private:
    struct Storage {
        cli::GlTexture texture;
        cli::GlFramebuffer framebuffer;
        Size size;
    };

    Storage& layer(Layer which) { return layers_.at(static_cast<std::size_t>(which)); }

    /// Leaves its texture and its framebuffer bound.
    void allocate(Layer which, GLenum format, Size size) {
        Storage& storage = layer(which);
        storage.size = size;
        cli::allocate_texture(storage.texture, format, size);
        glBindFramebuffer(GL_FRAMEBUFFER, storage.framebuffer);
        glFramebufferTexture(GL_FRAMEBUFFER, format == gl_depth_format ? GL_DEPTH_ATTACHMENT : GL_COLOR_ATTACHMENT0,
                             storage.texture, 0);
    }

    cli::GlGraphics& graphics_;
    std::deque<GlProgram> programs_;
    cli::GlObject<glGenVertexArrays, glDeleteVertexArrays> attributes_;
    Buffer vertices_, stage_, instances_, strokes_;
    std::array<Storage, own_layers> layers_;
    Renderbuffer samples_, depth_;
    cli::GlFramebuffer multisampled_;
    Layer target_ = Layer::screen;
};

} // namespace

std::unique_ptr<Painter> make_painter(cli::GlGraphics& graphics, const cli::Canvas& screen,
                                      std::span<const Vertex> vertices) {
    return std::make_unique<GlPainter>(graphics, std::get<stillframe::opengl::Image>(screen.description).origin,
                                       vertices);
}

} // namespace demo
