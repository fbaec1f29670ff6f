// What only OpenGL has: windows, bound framebuffers, pixel store state, and names that may be wrong.
#include "support/gl_spy.hpp"
#include "support/vocabulary.hpp"

#include <algorithm>
#include <thread>
#include <utility>

// Apart from `test`, which has an Image of its own.
namespace test::gl {
namespace {

using host::GlProfile;
using sf::ErrorCode;
using sf::Format;
using sf::opengl::Image;
using sf::opengl::Work;

constexpr sf::Size window_size{64, 48};

struct Flavour {
    const char* name;
    GlProfile profile;
    bool baseline_only;

    friend std::ostream& operator<<(std::ostream& out, const Flavour& flavour) { return out << flavour.name; }
};

class OpenGl : public testing::TestWithParam<Flavour> {
protected:
    OpenGl() { open({}); }

    void open(host::GlOptions options) {
        gpu = {};
        options.profile = GetParam().profile;
        options.size = options.size.width > 1 ? options.size : window_size;
        context.emplace(options);
        window.size = options.size;
        gpu = require(sf::opengl::attach({watched_loader, GetParam().baseline_only}));
    }

    template <class Record>
    void frame(Record record) {
        const auto before = gl_state(GetParam().profile);
        Work work = gpu.record();
        record(work);
        require(work.submitted());
        EXPECT_EQ(gl_state(GetParam().profile), before);
    }

    sf::Pixels read(const sf::Source& source, sf::ReadRequest request = {}) {
        sf::Read pending;
        frame([&](Work& work) { pending = require(work.read(source, std::move(request))); });
        return pixels_of(pending);
    }

    sf::Still freeze(const Image& image) {
        sf::Still still;
        frame([&](Work& work) { still = require(work.freeze(image)); });
        return still;
    }

    /// Binds a new framebuffer with one renderbuffer.
    static GLuint bind_new(sf::Size size, GLenum internal, GLsizei samples = 0) {
        GLuint framebuffer = 0;
        glGenFramebuffers(1, &framebuffer);
        glBindFramebuffer(GL_FRAMEBUFFER, framebuffer);
        attach_new(GL_COLOR_ATTACHMENT0, size, internal, samples);
        return framebuffer;
    }

    static void attach_new(GLenum attachment, sf::Size size, GLenum internal, GLsizei samples = 0) {
        GLuint renderbuffer = 0;
        glGenRenderbuffers(1, &renderbuffer);
        glBindRenderbuffer(GL_RENDERBUFFER, renderbuffer);
        glRenderbufferStorageMultisample(GL_RENDERBUFFER, samples, internal, width(size), height(size));
        glFramebufferRenderbuffer(GL_FRAMEBUFFER, attachment, GL_RENDERBUFFER, renderbuffer);
    }

    /// Binds a new, immutable 2D texture of the window's size.
    static GLuint new_texture(GLenum internal, GLsizei levels = 1) {
        GLuint texture = 0;
        glGenTextures(1, &texture);
        glBindTexture(GL_TEXTURE_2D, texture);
        glTexStorage2D(GL_TEXTURE_2D, levels, internal, width(window_size), height(window_size));
        return texture;
    }

    /// Of `draw_triangle`, whose top edge is level with the upper corners, and whose tip is at the bottom.
    void expect_triangles_depth(const Image& image) {
        const Picture depths = read(image);
        EXPECT_NEAR(std::bit_cast<float>(depths.at(14, 10)), 0.25, 0x1p-15);
        EXPECT_EQ(std::bit_cast<float>(depths.at(14, 38)), 1);
    }

    void expect_refused(const Image& image, sf::Output output, ErrorCode code, std::string_view words) {
        frame([&](Work& work) { EXPECT_TRUE(refused(work.read(image, {.output = output}), code, words)); });
    }

    /// Clears each pixel of the bound framebuffer on its own, so that it shows `picture` upright.
    static void paint(const Picture& picture) {
        glEnable(GL_SCISSOR_TEST);
        for (std::uint32_t y = 0; y < picture.size.height; ++y) {
            for (std::uint32_t x = 0; x < picture.size.width; ++x) {
                glScissor(static_cast<GLint>(x), static_cast<GLint>(picture.size.height - 1 - y), 1, 1);
                const auto unit = [&](int channel) { return static_cast<float>(picture.at(x, y)[channel]) / 255; };
                glClearColor(unit(0), unit(1), unit(2), unit(3));
                glClear(GL_COLOR_BUFFER_BIT);
            }
        }
        glDisable(GL_SCISSOR_TEST);
    }

    /// White on black, at depth 0.25 and with stencil 0xAA.
    void draw_triangle(sf::Size size) const {
        const GLuint program = program_of(GetParam().profile,
                                          "void main() { gl_Position = vec4(vec2[](vec2(-.9, .8), vec2(.1, -.9), "
                                          "vec2(.8, .6))[gl_VertexID], -.5, 1); }",
                                          "out lowp vec4 color; void main() { color = vec4(1); }");
        GLuint vertices = 0;
        glGenVertexArrays(1, &vertices);
        glBindVertexArray(vertices);
        glUseProgram(program);
        glViewport(0, 0, width(size), height(size));
        glClearColor(0, 0, 0, 1);
        glClear(GL_COLOR_BUFFER_BIT | GL_DEPTH_BUFFER_BIT | GL_STENCIL_BUFFER_BIT);
        glEnable(GL_DEPTH_TEST);
        glEnable(GL_STENCIL_TEST);
        glStencilFunc(GL_ALWAYS, 0xAA, 0xFF);
        glStencilOp(GL_KEEP, GL_KEEP, GL_REPLACE);
        glDrawArrays(GL_TRIANGLES, 0, 3);
    }

    /// The picture in a framebuffer, by the driver's own resolve.
    static Picture shown(GLuint framebuffer, sf::Size size, GLenum internal = GL_RGBA8) {
        bind_new(size, internal);
        glBindFramebuffer(GL_READ_FRAMEBUFFER, framebuffer);
        glBlitFramebuffer(0, 0, width(size), height(size), 0, 0, width(size), height(size), GL_COLOR_BUFFER_BIT,
                          GL_NEAREST);
        GLint resolved = 0;
        glGetIntegerv(GL_DRAW_FRAMEBUFFER_BINDING, &resolved);
        glBindFramebuffer(GL_READ_FRAMEBUFFER, resolved);
        Picture picture(size);
        glReadPixels(0, 0, width(size), height(size), GL_RGBA, GL_UNSIGNED_BYTE, picture.bytes.data());
        glBindFramebuffer(GL_FRAMEBUFFER, framebuffer);
        return upside_down(picture);
    }

    static GLsizei width(sf::Size size) { return static_cast<GLsizei>(size.width); }
    static GLsizei height(sf::Size size) { return static_cast<GLsizei>(size.height); }
    static bool is_es() { return GetParam().profile == GlProfile::es; }

    std::optional<CheckedContext> context;
    sf::opengl::Gpu gpu;
    Image window{.framebuffer = 0};
};

INSTANTIATE_TEST_SUITE_P(, OpenGl,
                         testing::Values(Flavour{"core", GlProfile::core, false},
                                         Flavour{"baseline", GlProfile::core, true},
                                         Flavour{"compatibility", GlProfile::compatibility, false},
                                         Flavour{"es_baseline", GlProfile::es, true}),
                         testing::PrintToStringParamName());

TEST_P(OpenGl, AWindowIsReadFrozenAndDrawnUpright) {
    for (const int samples : {0, 4}) {
        open({.samples = samples});
        const Picture picture = opaque(pattern(window_size));
        paint(picture);
        Image part = window;
        part.rect = {3, 5, 17, 9};
        EXPECT_TRUE(same_picture(read(window), picture));
        EXPECT_TRUE(same_picture(read(part), cropped(picture, *part.rect)));
        EXPECT_TRUE(same_picture(read(freeze(part)), cropped(picture, *part.rect)));

        sf::Player player;
        require(player.play(sf::presets::cross_fade(0.1)));
        frame([&](Work& work) { require(work.draw(player.tick(0), window)); });
        paint(solid(window_size, magenta));
        frame([&](Work& work) { require(work.draw(player.tick(0), window)); });
        EXPECT_TRUE(same_picture(shown(0, window_size), picture));
    }
}

TEST_P(OpenGl, SamplesAreResolvedAsTheDriverDoesWhateverTheFormat) {
    for (const auto& [internal, size] :
         {std::pair<GLenum, sf::Size>{GL_RGBA8, {1920, 1080}}, {GL_RGB8, {201, 99}}, {GL_SRGB8_ALPHA8, {201, 99}}}) {
        const GLuint framebuffer = bind_new(size, internal, 4);
        draw_triangle(size);
        if (!is_es()) {
            glEnable(GL_FRAMEBUFFER_SRGB);
        }
        const Picture expected = shown(framebuffer, size, internal);
        const auto is_grey = [](std::byte level) { return level != std::byte{0} && level != std::byte{255}; };
        EXPECT_GT(std::ranges::count_if(expected.bytes, is_grey), 300);
        const Image bound{.size = size, .rect = sf::Rect{7, 3, size.width - 9, size.height - 8}};
        EXPECT_TRUE(same_picture(read(bound), cropped(expected, *bound.rect), 1)) << internal;
        EXPECT_TRUE(same_picture(read(freeze(bound)), cropped(expected, *bound.rect), 1)) << internal;
    }
}

TEST_P(OpenGl, AWindowsDepthAndStencilAreReadInTheFrameThatDrewThem) {
    for (const int samples : {0, 4}) {
        open({.size = {96, 96}, .samples = samples});
        draw_triangle(window.size);
        window.format = Format::d24s8;
        const Picture depths = read(window);
        // The triangle's top edge is level with the upper corners, and its tip is at the bottom.
        EXPECT_NEAR(std::bit_cast<float>(depths.at(20, 20)), 0.25, 0x1p-22);
        EXPECT_EQ(std::bit_cast<float>(depths.at(20, 76)), 1);
        if (is_es()) {
            EXPECT_TRUE(
                refused(gpu.layout_of(window, {.output = sf::Output::stencil}), ErrorCode::unsupported, "stencil"));
        } else {
            const Picture stencil = read(window, {.output = sf::Output::stencil});
            EXPECT_EQ(stencil.pixel(20, 20)[0], std::byte{0xAA});
            EXPECT_EQ(stencil.pixel(20, 76)[0], std::byte{0});
        }
        window.format = Format::unknown;
    }
}

TEST_P(OpenGl, AMultisampledSrgbWindowWithoutAlphaNeedsNoRenderbufferOfThatFormat) {
    open({.samples = 4});
    // Reading an ES window may take just one sample of each pixel.
    is_es() ? paint(opaque(pattern(window_size))) : draw_triangle(window_size);
    const Picture expected = shown(0, window_size);
    gl_log().srgb_window_without_alpha = true;
    window.rect = {3, 5, 50, 40};
    require(gpu.warm_up_freeze(window));
    gl_log().calls = {};
    const sf::Still still = freeze(window);
    EXPECT_EQ(gl_log().calls["glBufferData"], 0);
    EXPECT_TRUE(same_picture(read(still), cropped(expected, *window.rect), 1));
    EXPECT_TRUE(same_picture(read(window), cropped(expected, *window.rect), 1));
    EXPECT_EQ(gl_log().renderbuffer_formats, std::vector<GLenum>(is_es() ? 0 : 1, GL_RGB8));
}

TEST_P(OpenGl, SamplesThatCannotBeResolvedAreRefusedUntilTheyCan) {
    bind_new(window_size, GL_RGB8, 4);
    const Image bound{window_size};
    gl_log().refuses_renderbuffers = true;
    frame([&](Work& work) {
        require(work.draw(sf::Blend{.from = sf::Color{0, 0, 1, 1}}, bound));
        EXPECT_THAT(gl_log().renderbuffer_formats, testing::IsEmpty());
        EXPECT_TRUE(refused(work.read(bound), ErrorCode::unsupported, "resolve"));
        EXPECT_TRUE(refused(work.freeze(bound), ErrorCode::unsupported, "resolve"));
    });
    gl_log().refuses_renderbuffers = false;
    EXPECT_TRUE(same_picture(read(bound), solid(window_size, blue)));
}

TEST_P(OpenGl, ASingleSampleIsResolvedToo) {
    bind_new(window_size, GL_RGBA8, 4);
    paint(solid(window_size, blue));
    gl_log().one_sample = true;
    EXPECT_TRUE(same_picture(read(Image{window_size}), solid(window_size, blue)));
}

TEST_P(OpenGl, EachFormatIsResolvedThroughARenderbufferThatIsMadeOnce) {
    // The bits of the last do not tell its name.
    const auto formats = std::to_array<GLenum>({GL_RGB8, GL_SRGB8_ALPHA8, GLenum(is_es() ? GL_RGB565 : GL_RGB5)});
    std::vector<Image> images;
    for (const GLenum internal : formats) {
        images.push_back({.size = window_size, .framebuffer = bind_new(window_size, internal, 4)});
        paint(solid(window_size, blue));
        require(gpu.layout_of(images.back()));
        EXPECT_EQ(gl_log().renderbuffer_formats.size(), images.size() - 1) << "asking for a layout allocates nothing";
        require(gpu.warm_up_read(images.back(), {}));
    }
    EXPECT_THAT(std::exchange(gl_log().renderbuffer_formats, {}), testing::ElementsAreArray(formats));
    for (const Image& image : images) {
        EXPECT_TRUE(same_picture(read(image), solid(window_size, blue)));
    }
    EXPECT_THAT(gl_log().renderbuffer_formats, testing::IsEmpty());
}

TEST_P(OpenGl, DepthHasTheFormatOfItsOwnImageAndAStencilMustBePartOfIt) {
    for (const auto& [internal, format] :
         {std::pair<GLenum, Format>{GL_DEPTH24_STENCIL8, Format::d24s8}, {GL_DEPTH32F_STENCIL8, Format::d32fs8}}) {
        for (const GLsizei samples : {0, 4}) {
            const Image bound{window_size, format};
            bind_new(window_size, GL_RGBA8, samples);
            attach_new(GL_DEPTH_STENCIL_ATTACHMENT, window_size, internal, samples);
            draw_triangle(window_size);
            if (!is_es()) {
                EXPECT_EQ(Picture(read(bound, {.output = sf::Output::stencil})).pixel(14, 10)[0], std::byte{0xAA});
            }
            glFramebufferRenderbuffer(GL_FRAMEBUFFER, GL_STENCIL_ATTACHMENT, GL_RENDERBUFFER, 0);
            expect_refused(bound, sf::Output::stencil, ErrorCode::unsupported, "stencil");
            expect_triangles_depth(bound);
        }
    }
}

TEST_P(OpenGl, AStencilBesideTheDepthImageIsNotTakenForPartOfIt) {
    for (const auto& [internal, format] : {std::pair<GLenum, Format>{GL_DEPTH_COMPONENT16, Format::d16},
                                           {GL_DEPTH_COMPONENT24, Format::d24},
                                           {GL_DEPTH24_STENCIL8, Format::d24s8}}) {
        const GLuint framebuffer = bind_new(window_size, GL_RGBA8);
        attach_new(GL_DEPTH_ATTACHMENT, window_size, internal);
        draw_triangle(window_size);
        gl_log().separate_stencil = framebuffer;
        expect_triangles_depth({window_size, format});
        expect_refused({window_size, format}, sf::Output::stencil, ErrorCode::unsupported, "stencil");
    }
}

TEST_P(OpenGl, ADepthTextureGivesDepthWhateverItShowsToShaders) {
    std::vector<std::pair<GLenum, GLint>> modes{{GL_DEPTH_STENCIL_TEXTURE_MODE, GL_STENCIL_INDEX}};
    if (GetParam().profile == GlProfile::compatibility) {
        modes.emplace_back(0x884B /* GL_DEPTH_TEXTURE_MODE */, GL_ALPHA);
    }
    for (const auto& [name, mode] : modes) {
        bind_new(window_size, GL_RGBA8);
        const GLuint texture = new_texture(GL_DEPTH24_STENCIL8);
        glFramebufferTexture2D(GL_FRAMEBUFFER, GL_DEPTH_STENCIL_ATTACHMENT, GL_TEXTURE_2D, texture, 0);
        draw_triangle(window_size);
        glTexParameteri(GL_TEXTURE_2D, name, mode);
        expect_triangles_depth({.size = window_size, .format = Format::d24s8, .texture = texture});
    }
}

TEST_P(OpenGl, OnlyTheFirstDrawBufferIsReadOrDrawnTo) {
    const GLuint framebuffer = bind_new(window_size, GL_RGBA8);
    attach_new(GL_COLOR_ATTACHMENT1, window_size, GL_RGBA8);
    const std::array<GLenum, 2> both{GL_COLOR_ATTACHMENT0, GL_COLOR_ATTACHMENT1};
    glDrawBuffers(2, both.data());
    glReadBuffer(GL_COLOR_ATTACHMENT1);
    paint(solid(window_size, red));
    const Image bound{.size = window_size};
    frame([&](Work& work) { require(work.draw(sf::Blend{.from = sf::Color{0, 0, 1, 1}}, bound)); });
    EXPECT_TRUE(same_picture(read(bound), solid(window_size, blue)));
    EXPECT_TRUE(same_picture(shown(framebuffer, window_size), solid(window_size, red)));
}

TEST_P(OpenGl, TightRgbRowsIgnoreTheHostsPackAlignment) {
    open({.size = {1366, 768}});
    draw_triangle(window.size);
    const Picture whole = shown(0, window.size);
    Picture expected(window.size, 3);
    for (std::size_t index = 0; index < expected.bytes.size(); ++index) {
        expected.bytes[index] = whole.bytes[index / 3 * 4 + index % 3];
    }
    for (const GLint alignment : {1, 4, 8}) {
        glPixelStorei(GL_PACK_ALIGNMENT, alignment);
        const sf::Pixels pixels = read(window, {.output = sf::Output::rgb8});
        EXPECT_EQ(pixels.layout().pitch, 4098);
        EXPECT_TRUE(same_picture(pixels, expected));
    }
}

TEST_P(OpenGl, AnSrgbFramebufferKeepsItsBytesWithEncodingSwitchedOff) {
    const GLuint framebuffer = bind_new(window_size, GL_SRGB8_ALPHA8);
    paint(opaque(pattern(window_size)));
    const Picture stored = shown(framebuffer, window_size, GL_SRGB8_ALPHA8);
    const Image bound{.size = window_size};
    EXPECT_TRUE(same_picture(read(bound), stored));
    const sf::Still still = freeze(bound);
    paint(solid(window_size, magenta));
    frame([&](Work& work) { require(work.draw(still, bound)); });
    EXPECT_TRUE(same_picture(shown(framebuffer, window_size, GL_SRGB8_ALPHA8), stored));
}

TEST_P(OpenGl, NarrowSamplesAreResolvedAndNothingIsAllocatedTwiceOrPastTheLimit) {
    for (const GLenum internal : {GL_RGBA4, GL_RGB5_A1, GL_RGB565}) {
        bind_new(window_size, internal, 4);
        attach_new(GL_DEPTH_ATTACHMENT, window_size, GL_DEPTH_COMPONENT16, 4);
        paint(solid(window_size, blue));
        gl_log() = {};
        for (int repeat = 0; repeat < 3; ++repeat) {
            EXPECT_TRUE(same_picture(read(Image{window_size}), solid(window_size, blue))) << internal;
            read(Image{window_size, Format::d16});
        }
        EXPECT_TRUE(refused(gpu.layout_of(Image{{65500, 65500}}), ErrorCode::too_large, "65500"));
        EXPECT_LE(gl_log().renderbuffer_formats.size(), 2);
    }
}

TEST_P(OpenGl, ATexturesSwizzleAndBaseLevelAreIgnored) {
    const Picture picture = pattern(window_size);
    for (const auto& [name, value] :
         {std::pair<GLenum, GLint>{GL_TEXTURE_SWIZZLE_R, GL_ZERO}, {GL_TEXTURE_BASE_LEVEL, 1}}) {
        const GLuint texture = new_texture(GL_RGBA8, 2);
        glTexSubImage2D(GL_TEXTURE_2D, 0, 0, 0, 64, 48, GL_RGBA, GL_UNSIGNED_BYTE, picture.bytes.data());
        glTexParameteri(GL_TEXTURE_2D, name, value);
        EXPECT_TRUE(same_picture(read(Image{.size = window_size, .texture = texture}), upside_down(picture)));
        if (is_es()) {
            // This one cannot be copied, so there is no way round its state.
            const Image floats{.size = window_size, .format = Format::rgba16f, .texture = new_texture(GL_RGBA16F, 2)};
            glTexParameteri(GL_TEXTURE_2D, name, value);
            expect_refused(floats, sf::Output::rgba8, ErrorCode::missing_usage, "swizzle");
        }
    }
}

/// The test's contexts are of later versions than they ask for.
TEST_P(OpenGl, StateFromLaterVersionsNeitherSpoilsADrawNorChanges) {
    const GLuint framebuffer = bind_new(window_size, GL_SRGB8_ALPHA8, 4);
    glDisable(GL_FRAMEBUFFER_SRGB);
    glEnable(GL_SAMPLE_MASK);
    glSampleMaski(0, 1);
    glEnablei(GL_BLEND, 1);
    if (!is_es()) {
        glViewportIndexedf(1, 5, 5, 7, 7);
        glEnablei(GL_SCISSOR_TEST, 1);
    }
    frame(
        [&](Work& work) { require(work.draw(sf::Blend{.from = sf::Color{0.4F, 0.4F, 0.4F, 1}}, Image{window_size})); });
    EXPECT_TRUE(glIsEnabledi(GL_BLEND, 1));
    if (!is_es()) {
        std::array<GLint, 4> viewport{};
        glGetIntegeri_v(GL_VIEWPORT, 1, viewport.data());
        EXPECT_THAT(viewport, testing::ElementsAre(5, 5, 7, 7));
        EXPECT_TRUE(glIsEnabledi(GL_SCISSOR_TEST, 1));
    }
    EXPECT_TRUE(
        same_picture(shown(framebuffer, window_size, GL_SRGB8_ALPHA8), solid(window_size, {102, 102, 102, 255}), 1));
}

TEST_P(OpenGl, AStillIsLentAsATexture) {
    const Picture picture = opaque(pattern(window_size));
    paint(picture);
    const sf::Still still = freeze(window);
    const GLuint framebuffer = bind_new(window_size, GL_RGBA8);
    frame([&](Work& work) {
        const sf::opengl::Texture texture = require(work.texture(still));
        EXPECT_EQ(texture.size, window_size);
        EXPECT_EQ(texture.origin, sf::Origin::bottom_left);
        glFramebufferTexture2D(GL_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, GL_TEXTURE_2D, texture.name, 0);
    });
    EXPECT_TRUE(same_picture(shown(framebuffer, window_size), picture));
}

TEST_P(OpenGl, ABadDescriptionIsRefusedByName) {
    bind_new(window_size, GL_RGB10_A2);
    gl_log() = {};
    frame([&](Work& work) {
        const auto refuses = [&](Image image, ErrorCode code, std::string_view words) {
            image.size = window_size;
            EXPECT_TRUE(refused(work.read(image), code, words));
        };
        refuses({.texture = 12345}, ErrorCode::invalid_argument, "12345, is not a texture");
        refuses({.framebuffer = 12345}, ErrorCode::invalid_argument, "12345, is not a framebuffer");
        refuses({.texture = 1, .framebuffer = 1}, ErrorCode::invalid_argument, "both");
        refuses({.texture = 1, .texture_target = GL_TEXTURE_3D}, ErrorCode::unsupported, "texture_target");
        refuses({.mip_level = 1}, ErrorCode::out_of_range, "mip_level");
        refuses({.format = Format::bgra8}, ErrorCode::unsupported, "bgra8");
        refuses({.format = Format::rgba8}, ErrorCode::invalid_argument, "says that it is rgb10a2");
        EXPECT_TRUE(refused(work.read(Image{.size = {65, 48}}), ErrorCode::out_of_range, "says that it is 64x48"));
        refuses({.format = Format::d32f}, ErrorCode::unsupported, "no such attachment");
        refuses({.format = Format::d16, .framebuffer = 0}, ErrorCode::invalid_argument, "says that it is d24s8");
        gl_log().depth_bits = 32;
        refuses({.format = Format::d32f, .framebuffer = 0}, ErrorCode::unsupported, "32-bit fixed-point depth");
    });
    EXPECT_EQ(gl_log().calls["glReadPixels"] + gl_log().calls["glBlitFramebuffer"], 0);
}

TEST_P(OpenGl, ABadHostIsRefusedByName) {
    EXPECT_TRUE(refused(sf::opengl::attach({}), ErrorCode::invalid_argument, "get_proc_address"));
    const auto lacking = [](const char* name) {
        return std::string_view(name) == "glFenceSync" ? nullptr : watched_loader(name);
    };
    EXPECT_TRUE(refused(sf::opengl::attach({lacking}), ErrorCode::unsupported, "glFenceSync"));
    const auto old = [](const char* name) {
        const auto version = +[](GLenum) { return "2.1 Metal"; };
        return std::string_view(name) == "glGetString" ? reinterpret_cast<void*>(version) : watched_loader(name);
    };
    EXPECT_TRUE(refused(sf::opengl::attach({old}), ErrorCode::unsupported, "2.1 Metal"));
    std::jthread([] {
        EXPECT_TRUE(refused(sf::opengl::attach({watched_loader}), ErrorCode::invalid_argument, "is current"));
    }).join();
}

TEST_P(OpenGl, EveryObjectIsDeletedWithTheGpu) {
    open({.samples = 4});
    read(freeze(window), {.output = sf::Output::nv12});
    read(Image{.size = window_size, .framebuffer = bind_new(window_size, GL_RGB8, 4)});
    frame([&](Work& work) { require(work.draw({.effect = sf::effects::iris(), .progress = 0.5F}, window)); });
    gpu = {};
    for (const std::string kind :
         {"Buffers", "Textures", "Framebuffers", "Renderbuffers", "Samplers", "VertexArrays"}) {
        EXPECT_EQ(gl_log().calls.at("glGen" + kind), gl_log().calls.at("glDelete" + kind)) << kind;
    }
    EXPECT_EQ(gl_log().calls.at("glCreateProgram"), gl_log().calls.at("glDeleteProgram"));
    EXPECT_EQ(gl_log().calls.at("glFenceSync"), gl_log().calls.at("glDeleteSync"));
}

} // namespace
} // namespace test::gl
