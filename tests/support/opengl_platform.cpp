#include "support/gl_spy.hpp"
#include "support/host.hpp"

#include <algorithm>
#include <cstring>

namespace test {
namespace {

using sf::Format;

struct Transfer {
    GLenum internal;
    GLenum channels;
    GLenum type;
    std::uint32_t bytes;
    GLenum attachment = GL_COLOR_ATTACHMENT0;
};

const std::map<Format, Transfer>& transfers() {
    using enum Format;
    constexpr GLenum depth = GL_DEPTH_ATTACHMENT;
    constexpr GLenum both = GL_DEPTH_STENCIL_ATTACHMENT;
    static const std::map<Format, Transfer> table{
        {rgba8, {GL_RGBA8, GL_RGBA, GL_UNSIGNED_BYTE, 4}},
        {rgba8_srgb, {GL_SRGB8_ALPHA8, GL_RGBA, GL_UNSIGNED_BYTE, 4}},
        {rgb10a2, {GL_RGB10_A2, GL_RGBA, GL_UNSIGNED_INT_2_10_10_10_REV, 4}},
        {rg11b10f, {GL_R11F_G11F_B10F, GL_RGB, GL_UNSIGNED_INT_10F_11F_11F_REV, 4}},
        {rgba16, {GL_RGBA16, GL_RGBA, GL_UNSIGNED_SHORT, 8}},
        {rgba16f, {GL_RGBA16F, GL_RGBA, GL_HALF_FLOAT, 8}},
        {rgba32f, {GL_RGBA32F, GL_RGBA, GL_FLOAT, 16}},
        {r8, {GL_R8, GL_RED, GL_UNSIGNED_BYTE, 1}},
        {rg8, {GL_RG8, GL_RG, GL_UNSIGNED_BYTE, 2}},
        {r16, {GL_R16, GL_RED, GL_UNSIGNED_SHORT, 2}},
        {rg16, {GL_RG16, GL_RG, GL_UNSIGNED_SHORT, 4}},
        {r16f, {GL_R16F, GL_RED, GL_HALF_FLOAT, 2}},
        {rg16f, {GL_RG16F, GL_RG, GL_HALF_FLOAT, 4}},
        {r32f, {GL_R32F, GL_RED, GL_FLOAT, 4}},
        {rg32f, {GL_RG32F, GL_RG, GL_FLOAT, 8}},
        {r32ui, {GL_R32UI, GL_RED_INTEGER, GL_UNSIGNED_INT, 4}},
        {d16, {GL_DEPTH_COMPONENT16, GL_DEPTH_COMPONENT, GL_UNSIGNED_SHORT, 2, depth}},
        {d24, {GL_DEPTH_COMPONENT24, GL_DEPTH_COMPONENT, GL_UNSIGNED_INT, 4, depth}},
        {d32f, {GL_DEPTH_COMPONENT32F, GL_DEPTH_COMPONENT, GL_FLOAT, 4, depth}},
        {d24s8, {GL_DEPTH24_STENCIL8, GL_DEPTH_STENCIL, GL_UNSIGNED_INT_24_8, 4, both}},
        {d32fs8, {GL_DEPTH32F_STENCIL8, GL_DEPTH_STENCIL, GL_FLOAT_32_UNSIGNED_INT_24_8_REV, 8, both}}};
    return table;
}

/// OpenGL keeps 24-bit depth in the high bits, and the stencil beside the depth.
std::vector<std::uint32_t> interleaved(Format format, const Picture& depth, const Picture& stencil) {
    std::vector<std::uint32_t> words;
    for (std::size_t index = 0; index < depth.bytes.size() / 4; ++index) {
        std::uint32_t word = 0;
        std::memcpy(&word, &depth.bytes[index * 4], 4);
        const auto low = format == Format::d24 ? word >> 16 & 0xff : static_cast<std::uint32_t>(stencil.bytes[index]);
        if (format == Format::d32fs8) {
            words.insert(words.end(), {word, low});
        } else {
            words.push_back(word << 8 | low);
        }
    }
    return words;
}

GLsizei side_at(std::uint32_t side, std::uint32_t level) {
    return static_cast<GLsizei>(std::max(side >> level, 1U));
}

class GlStorage final : public Image::Storage {
public:
    explicit GlStorage(const ImageOptions& options)
        : transfer(transfers().at(options.format)), target(options.cube               ? GL_TEXTURE_CUBE_MAP
                                                           : options.array_layers > 1 ? GL_TEXTURE_2D_ARRAY
                                                                                      : GL_TEXTURE_2D),
          as_framebuffer_((options.usage & can_sample) == 0 && target == GL_TEXTURE_2D) {
        glGenTextures(1, &texture);
        glBindTexture(target, texture);
        const auto levels = static_cast<GLsizei>(options.mip_levels);
        const GLsizei width = side_at(options.size.width, 0);
        const GLsizei height = side_at(options.size.height, 0);
        if (target == GL_TEXTURE_2D_ARRAY) {
            glTexStorage3D(target, levels, transfer.internal, width, height, side_at(options.array_layers, 0));
        } else {
            glTexStorage2D(target, levels, transfer.internal, width, height);
        }
        glGenFramebuffers(1, &framebuffer);
        glBindFramebuffer(GL_FRAMEBUFFER, framebuffer);
        if (target == GL_TEXTURE_2D) {
            glFramebufferTexture2D(GL_FRAMEBUFFER, transfer.attachment, target, texture, 0);
        }
    }
    GlStorage(const GlStorage&) = delete;
    GlStorage& operator=(const GlStorage&) = delete;
    ~GlStorage() override {
        glDeleteFramebuffers(1, &framebuffer);
        glDeleteTextures(1, &texture);
    }

    sf::ImageRef describe(const Image& from) const override {
        // The library finds out a colour format for itself.
        return from.for_opengl = {.size = from.size,
                                  .format = transfer.attachment == GL_COLOR_ATTACHMENT0 ? Format::unknown : from.format,
                                  .texture = as_framebuffer_ ? 0 : texture,
                                  .texture_target = target,
                                  .framebuffer = as_framebuffer_ ? std::optional(framebuffer) : std::nullopt,
                                  .rect = from.rect,
                                  .view = from.view,
                                  .color_space = from.color_space,
                                  .origin = from.origin,
                                  .premultiplied = from.premultiplied,
                                  .mip_level = from.mip_level,
                                  .array_layer = from.array_layer};
    }

    const Transfer transfer;
    const GLenum target;
    GLuint texture = 0;
    GLuint framebuffer = 0;

private:
    bool as_framebuffer_;
};

/// The library always finds the state awkward. Only the host's own chores get the defaults.
class OpenGlPlatform final : public Platform {
public:
    explicit OpenGlPlatform(Driver driver)
        : driver_(driver), context_({.profile = driver == Driver::es              ? host::GlProfile::es
                                                : driver == Driver::compatibility ? host::GlProfile::compatibility
                                                                                  : host::GlProfile::core}) {}

    sf::Gpu& gpu() override { return gpu_; }

    void attach(const sf::GpuOptions& options) override {
        gpu_ = require(sf::opengl::attach({watched_loader, driver_ == Driver::opengl33}, options));
    }

    void frame(const std::function<void(sf::Work&)>& record, const sf::Frame& stamp) override {
        sf::opengl::Work work = gpu_.record(stamp);
        record(work);
        require(work.submitted());
        awkward_.expect_unchanged();
    }

    void wait_idle() override { glFinish(); }

    bool has(Format format) const override {
        const bool sixteen_bits = format == Format::r16 || format == Format::rg16 || format == Format::rgba16;
        return transfers().contains(format) && (driver_ != Driver::es || !sixteen_bits);
    }

    std::shared_ptr<Image::Storage> make(const ImageOptions& options) override {
        const AwkwardState::Pause pause(awkward_);
        return std::make_shared<GlStorage>(options);
    }

    void upload(const Image& image, const Picture& picture, const Picture& stencil) override {
        const AwkwardState::Pause pause(awkward_);
        const GlStorage& storage = storage_of(image);
        const bool rearranged = image.format == Format::d24 || !stencil.bytes.empty();
        const auto words = rearranged ? interleaved(image.format, picture, stencil) : std::vector<std::uint32_t>();
        const void* texels = rearranged ? static_cast<const void*>(words.data()) : picture.bytes.data();
        const auto level = static_cast<GLint>(image.mip_level);
        const GLsizei width = side_at(image.size.width, level);
        const GLsizei height = side_at(image.size.height, level);
        glBindTexture(storage.target, storage.texture);
        if (storage.target == GL_TEXTURE_2D_ARRAY) {
            glTexSubImage3D(storage.target, level, 0, 0, static_cast<GLint>(image.array_layer), width, height, 1,
                            storage.transfer.channels, storage.transfer.type, texels);
        } else {
            glTexSubImage2D(storage.target == GL_TEXTURE_2D ? GL_TEXTURE_2D
                                                            : GL_TEXTURE_CUBE_MAP_POSITIVE_X + image.array_layer,
                            level, 0, 0, width, height, storage.transfer.channels, storage.transfer.type, texels);
        }
    }

    void fill(const Image& image, const std::array<float, 4>& color) override {
        const AwkwardState::Pause pause(awkward_);
        glBindFramebuffer(GL_FRAMEBUFFER, storage_of(image).framebuffer);
        glClearBufferfv(GL_COLOR, 0, color.data());
    }

    Picture download(const Image& image) override {
        const AwkwardState::Pause pause(awkward_);
        const GlStorage& storage = storage_of(image);
        Picture picture(image.size, storage.transfer.bytes);
        glBindFramebuffer(GL_FRAMEBUFFER, storage.framebuffer);
        glReadPixels(0, 0, side_at(image.size.width, 0), side_at(image.size.height, 0), storage.transfer.channels,
                     storage.transfer.type, picture.bytes.data());
        return picture;
    }

    std::uint64_t calls(Call kind) const override {
        static const std::map<Call, std::vector<std::string_view>> functions{
            {Call::any, {}},
            {Call::command,
             {"glDrawArrays", "glBlitFramebuffer", "glReadPixels", "glCopyBufferSubData", "glTexSubImage2D",
              "glFenceSync"}},
            {Call::draw, {"glDrawArrays"}},
            {Call::image_copy, {"glBlitFramebuffer"}},
            {Call::copy_to_buffer, {"glReadPixels", "glCopyBufferSubData"}},
            {Call::pack, {"glDrawArrays"}},
            {Call::pipeline, {"glLinkProgram"}},
            {Call::allocation, {"glTexImage2D", "glGenBuffers", "glRenderbufferStorage"}},
            {Call::wait, {}}};
        std::uint64_t count = kind == Call::wait ? gl_log().waits : 0;
        for (const auto& [name, times] : gl_log().calls) {
            count += kind == Call::any || std::ranges::contains(functions.at(kind), name) ? times : 0;
        }
        return count;
    }

    std::uint64_t bytes_between_buffers() const override { return gl_log().bytes_between_buffers; }
    void forget_calls() override { gl_log() = {.stalled = gl_log().stalled, .reset = gl_log().reset}; }
    void stall(bool stalled) override { gl_log().stalled = stalled; }
    void lose_device() override { gl_log().reset = true; }

private:
    static const GlStorage& storage_of(const Image& image) { return dynamic_cast<const GlStorage&>(*image.storage); }

    Driver driver_;
    CheckedContext context_;
    AwkwardState awkward_{context_.profile};
    sf::opengl::Gpu gpu_;
};

} // namespace

std::unique_ptr<Platform> make_opengl_platform(Driver driver) {
    return std::make_unique<OpenGlPlatform>(driver);
}

} // namespace test
