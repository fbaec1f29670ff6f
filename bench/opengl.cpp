// A host's side of OpenGL. The baselines use buffer storage and image copies where the driver has them.
#include "probes.hpp"
#include "readers.hpp"

#include "common/gl_context.hpp"

#include <stillframe/stillframe_opengl.h>

#define GL_GLEXT_PROTOTYPES
#include <GL/glcorearb.h>

#include <algorithm>
#include <array>
#include <bit>
#include <map>
#include <string_view>
#include <utility>

namespace bench {
namespace {

constexpr const char* cover_shader = R"(#version 330
out vec2 uv;
void main() {
    uv = vec2(gl_VertexID & 1, gl_VertexID >> 1) * 2.0;
    gl_Position = vec4(uv * 2.0 - 1.0, 0.0, 1.0);
})";

constexpr const char* mix_shader = R"(#version 330
uniform float progress;
uniform sampler2D from;
uniform sampler2D to;
in vec2 uv;
out vec4 color;
void main() {
    color = mix(textureLod(from, uv, 0.0), textureLod(to, uv, 0.0), progress);
})";

constexpr const char* load_shader = R"(#version 330
uniform uint rounds;
out vec4 color;
void main() {
    uint state = uint(gl_FragCoord.x + 1024.0 * gl_FragCoord.y);
    for (uint i = 0u; i < rounds; ++i) {
        state = (state ^ state >> 15) * 0x2c1b3c6du + i;
    }
    color = vec4(float(state >> 24) / 255.0);
})";

GLint as_int(std::uint32_t number) {
    return static_cast<GLint>(number);
}

std::string text_of(const GLubyte* text) {
    return reinterpret_cast<const char*>(text);
}

bool has_extension(std::string_view name) {
    GLint count = 0;
    glGetIntegerv(GL_NUM_EXTENSIONS, &count);
    while (count-- > 0) {
        if (text_of(glGetStringi(GL_EXTENSIONS, count)) == name) {
            return true;
        }
    }
    return false;
}

void* proc_address(const char* name) {
    return host::GlContext::host().get_proc_address(name);
}

void* counting_proc_address(const char* name) {
#define COUNTED(function, counter)                                                                                     \
    {#function, reinterpret_cast<void*>(counting<function, &ApiCalls::counter>(function))}
    // Queries and bindings count too, since a driver's thread may have to catch up for them.
    static const std::map<std::string_view, void*> wrappers{COUNTED(glBindBuffer, commands),
                                                            COUNTED(glBindFramebuffer, commands),
                                                            COUNTED(glBindTexture, commands),
                                                            COUNTED(glBlitFramebuffer, commands),
                                                            COUNTED(glCopyBufferSubData, commands),
                                                            COUNTED(glCopyImageSubData, commands),
                                                            COUNTED(glDrawArrays, commands),
                                                            COUNTED(glDrawBuffers, commands),
                                                            COUNTED(glGetIntegerv, commands),
                                                            COUNTED(glReadPixels, commands),
                                                            COUNTED(glTexSubImage2D, commands),
                                                            COUNTED(glClientWaitSync, submits),
                                                            COUNTED(glFenceSync, submits),
                                                            COUNTED(glFinish, submits),
                                                            COUNTED(glFlush, submits)};
#undef COUNTED
    const std::string_view wanted = name;
    if (const auto found = wrappers.find(wanted); found != wrappers.end()) {
        return found->second;
    }
    for (const char* verb : {"glBlit", "glClear", "glCopy", "glDispatch", "glDraw"}) {
        if (wanted.starts_with(verb)) {
            api_calls().uncounted = name;
        }
    }
    return proc_address(name);
}

/// A texture, and a framebuffer for it.
class GlImage final : public Image {
public:
    GlImage(Size size, Bytes pixels) : description_{.size = size, .format = sf::Format::rgba8} {
        glGenTextures(1, &description_.texture);
        glBindTexture(GL_TEXTURE_2D, texture());
        glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, GL_LINEAR);
        glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_WRAP_S, GL_CLAMP_TO_EDGE);
        glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_WRAP_T, GL_CLAMP_TO_EDGE);
        glTexImage2D(GL_TEXTURE_2D, 0, GL_RGBA8, width(), height(), 0, GL_RGBA, GL_UNSIGNED_BYTE, nullptr);
        for (GLint y = 0; !pixels.empty() && y < height(); ++y) {
            glTexSubImage2D(GL_TEXTURE_2D, 0, 0, height() - 1 - y, width(), 1, GL_RGBA, GL_UNSIGNED_BYTE,
                            &pixels[y * rgba_bytes({size.width, 1})]);
        }
        glGenFramebuffers(1, &framebuffer_);
        bind(GL_FRAMEBUFFER);
        glFramebufferTexture2D(GL_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, GL_TEXTURE_2D, texture(), 0);
    }
    ~GlImage() override {
        glDeleteFramebuffers(1, &framebuffer_);
        glDeleteTextures(1, &description_.texture);
    }

    static const GlImage& of(const Image& image) { return static_cast<const GlImage&>(image); }

    GLuint texture() const { return description_.texture; }
    GLint width() const { return as_int(description_.size.width); }
    GLint height() const { return as_int(description_.size.height); }
    void bind(GLenum target) const { glBindFramebuffer(target, framebuffer_); }

    /// To the pack buffer that is bound, if any.
    void read_rows(std::uint32_t first, std::uint32_t count, void* destination) const {
        bind(GL_READ_FRAMEBUFFER);
        glReadPixels(0, as_int(first), width(), as_int(count), GL_RGBA, GL_UNSIGNED_BYTE, destination);
    }

    Size size() const override { return description_.size; }
    void crop(std::optional<sf::Rect> rect) override { description_.rect = rect; }
    sf::ImageRef ref() const override { return description_; }

    stillframe_image c_description() override {
        c_image_ = {.struct_size = sizeof(c_image_),
                    .size = {size().width, size().height},
                    .format = STILLFRAME_FORMAT_RGBA8,
                    .texture = texture()};
        if (const auto& rect = description_.rect) {
            c_rect_ = {rect->x, rect->y, rect->width, rect->height};
            c_image_.rect = &c_rect_;
        }
        return &c_image_;
    }

private:
    sf::opengl::Image description_;
    GLuint framebuffer_ = 0;
    stillframe_rect c_rect_{};
    stillframe_opengl_image c_image_{};
};

/// A pixel pack buffer, which stays mapped if it can.
class GlStaging final : public Staging {
public:
    GlStaging(Size size, bool persistent) : size_(static_cast<GLsizeiptr>(rgba_bytes(size))), persistent_(persistent) {
        glGenBuffers(1, &buffer_);
        glBindBuffer(GL_COPY_READ_BUFFER, buffer_);
        if (persistent) {
            access_ |= GL_MAP_PERSISTENT_BIT | GL_MAP_COHERENT_BIT;
            glBufferStorage(GL_COPY_READ_BUFFER, size_, nullptr, access_ | GL_CLIENT_STORAGE_BIT);
            map();
        } else {
            glBufferData(GL_COPY_READ_BUFFER, size_, nullptr, GL_STREAM_READ);
        }
    }
    ~GlStaging() override { glDeleteBuffers(1, &buffer_); }

    void copy_rows(const Image& from, std::uint32_t first, std::uint32_t count) override {
        glBindBuffer(GL_PIXEL_PACK_BUFFER, buffer_);
        if (!persistent_ && std::exchange(mapped_, nullptr) != nullptr) {
            glUnmapBuffer(GL_PIXEL_PACK_BUFFER);
        }
        GlImage::of(from).read_rows(first, count, std::bit_cast<void*>(rgba_bytes({from.size().width, first})));
        glBindBuffer(GL_PIXEL_PACK_BUFFER, 0);
    }

    Bytes map() override {
        if (mapped_ == nullptr) {
            glBindBuffer(GL_COPY_READ_BUFFER, buffer_);
            mapped_ = static_cast<const std::byte*>(glMapBufferRange(GL_COPY_READ_BUFFER, 0, size_, access_));
        }
        if (mapped_ == nullptr) {
            throw std::runtime_error("glMapBufferRange failed");
        }
        return {mapped_, static_cast<std::size_t>(size_)};
    }

private:
    GLsizeiptr size_;
    bool persistent_;
    GLbitfield access_ = GL_MAP_READ_BIT;
    GLuint buffer_ = 0;
    const std::byte* mapped_ = nullptr;
};

/// glReadPixels straight to the caller's memory, which leaves the driver to choose its fastest way.
class GlBlocking final : public Reader {
public:
    explicit GlBlocking(Scene& scene) : Reader("blocking", scene), pixels_(rgba_bytes(scene.size())) {}

    void record(std::uint64_t frame, bool wanted) override {
        if (wanted) {
            GlImage::of(target()).read_rows(0, scene_.size().height, pixels_.data());
            arrived_ = deliver(frame, pixels_);
        }
    }
    std::optional<Delivery> next() override { return std::exchange(arrived_, std::nullopt); }

private:
    std::vector<std::byte> pixels_;
    std::optional<Delivery> arrived_;
};

class GlFence final : public Fence {
public:
    ~GlFence() override { glDeleteSync(sync_); }

    void place() override {
        glDeleteSync(sync_);
        sync_ = glFenceSync(GL_SYNC_GPU_COMMANDS_COMPLETE, 0);
    }
    bool pending() override { return pending_after(0); }

    bool pending_after(GLuint64 nanoseconds) const {
        return sync_ != nullptr &&
               glClientWaitSync(sync_, GL_SYNC_FLUSH_COMMANDS_BIT, nanoseconds) == GL_TIMEOUT_EXPIRED;
    }

private:
    GLsync sync_ = nullptr;
};

class GlClock final : public Clock {
public:
    explicit GlClock(std::uint32_t capacity) : queries_(capacity) { glGenQueries(as_int(capacity), queries_.data()); }
    ~GlClock() override { glDeleteQueries(static_cast<GLsizei>(queries_.size()), queries_.data()); }

    void restart() override { used_ = 0; }
    void stamp() override { glQueryCounter(queries_.at(used_++), GL_TIMESTAMP); }

    std::vector<double> intervals_ms() override {
        std::vector<double> intervals;
        GLuint64 last = 0;
        for (std::size_t i = 0; i < used_; ++i) {
            GLuint64 nanoseconds = 0;
            glGetQueryObjectui64v(queries_[i], GL_QUERY_RESULT, &nanoseconds);
            if (i > 0) {
                intervals.push_back(static_cast<double>(static_cast<std::int64_t>(nanoseconds - last)) * 1e-6);
            }
            last = nanoseconds;
        }
        return intervals;
    }

private:
    std::vector<GLuint> queries_;
    std::size_t used_ = 0;
};

/// A fragment shader that covers its target.
class GlPass {
public:
    explicit GlPass(const char* fragment_shader) : program_(glCreateProgram()) {
        for (const auto& [stage, source] :
             {std::pair<GLenum, const char*>{GL_VERTEX_SHADER, cover_shader}, {GL_FRAGMENT_SHADER, fragment_shader}}) {
            const GLuint shader = glCreateShader(stage);
            glShaderSource(shader, 1, &source, nullptr);
            glCompileShader(shader);
            glAttachShader(program_, shader);
            glDeleteShader(shader);
        }
        glLinkProgram(program_);
        glGenVertexArrays(1, &no_vertices_);
    }
    GlPass(const GlPass&) = delete;
    GlPass& operator=(const GlPass&) = delete;
    ~GlPass() {
        glUseProgram(0);
        glDeleteProgram(program_);
        glDeleteVertexArrays(1, &no_vertices_);
    }

    GLint uniform(const char* name) const { return glGetUniformLocation(program_, name); }
    void use() const { glUseProgram(program_); }

    void draw(const GlImage& target) const {
        target.bind(GL_DRAW_FRAMEBUFFER);
        glViewport(0, 0, target.width(), target.height());
        glBindVertexArray(no_vertices_);
        glDrawArrays(GL_TRIANGLES, 0, 3);
    }

private:
    GLuint program_;
    GLuint no_vertices_ = 0;
};

/// OpenGL runs commands as if in order, so it needs no barriers.
class GlLoad final : public Load {
public:
    explicit GlLoad(std::uint32_t side) : results_({side, side}, {}) {}

    void record() override {
        pass_.use();
        glUniform1ui(rounds_, rounds);
        pass_.draw(results_);
    }
    void submit_apart() override {
        record();
        glFlush();
    }
    void follow_writes() override {}

private:
    GlImage results_;
    GlPass pass_{load_shader};
    GLint rounds_ = pass_.uniform("rounds");
};

class GlMix final : public Mix {
public:
    GlMix(const GlImage& from, const GlImage& to, const GlImage& target) : from_(from), to_(to), target_(target) {
        pass_.use();
        glUniform1i(pass_.uniform("to"), 1);
    }

    void record(float progress) override {
        glActiveTexture(GL_TEXTURE1);
        glBindTexture(GL_TEXTURE_2D, to_.texture());
        glActiveTexture(GL_TEXTURE0);
        glBindTexture(GL_TEXTURE_2D, from_.texture());
        pass_.use();
        glUniform1f(progress_, progress);
        pass_.draw(target_);
    }

private:
    const GlImage& from_;
    const GlImage& to_;
    const GlImage& target_;
    GlPass pass_{mix_shader};
    GLint progress_ = pass_.uniform("progress");
};

class GlLibrary final : public Library {
public:
    explicit GlLibrary(sf::opengl::Gpu gpu) : gpu_(std::move(gpu)) {}

    sf::Gpu& gpu() override { return gpu_; }
    sf::Work& record(const sf::Frame& frame) override { return work_ = gpu_.record(frame); }
    void submitted() override { host::require(work_.submitted()); }

private:
    sf::opengl::Gpu gpu_;
    sf::opengl::Work work_;
};

class GlApi final : public Api {
public:
    GlApi()
        : device_{"OpenGL", text_of(glGetString(GL_RENDERER)), false, "version " + text_of(glGetString(GL_VERSION))} {
        // OpenGL has no query for it.
        device_.software = std::ranges::any_of(std::array{"llvmpipe", "softpipe", "SwiftShader"},
                                               [&](const char* name) { return device_.name.contains(name); });
    }

    const Device& device() const override { return device_; }
    sf::Origin origin() const override { return sf::Origin::bottom_left; }

    void begin() override {
        slot_ = (slot_ + 1) % finished_.size();
        if (finished_[slot_].pending_after(60'000'000'000)) {
            throw std::runtime_error("a frame did not finish");
        }
    }
    /// As swapping buffers would.
    void submit() override {
        finished_[slot_].place();
        glFlush();
    }
    void wait() noexcept override { glFinish(); }
    void check() override {
        if (const GLenum error = glGetError(); error != GL_NO_ERROR) {
            throw std::runtime_error("OpenGL has error " + std::to_string(error));
        }
    }

    std::unique_ptr<Image> make_image(Size size, sf::Format format, Bytes pixels) override {
        if (format != sf::Format::rgba8) {
            throw std::logic_error("OpenGL's hosts draw to rgba8");
        }
        return std::make_unique<GlImage>(size, pixels);
    }
    std::unique_ptr<Staging> make_staging(Size size) override {
        return std::make_unique<GlStaging>(size, has_buffer_storage_);
    }
    std::unique_ptr<Fence> make_fence() override { return std::make_unique<GlFence>(); }
    std::unique_ptr<Clock> make_clock(std::uint32_t stamps) override { return std::make_unique<GlClock>(stamps); }
    std::unique_ptr<Load> make_load() override { return std::make_unique<GlLoad>(device_.software ? 128 : 1024); }
    std::unique_ptr<Mix> make_mix(const Image& from, const Image& to, const Image& target) override {
        return std::make_unique<GlMix>(GlImage::of(from), GlImage::of(to), GlImage::of(target));
    }
    std::unique_ptr<Reader> make_blocking(Scene& scene) override { return std::make_unique<GlBlocking>(scene); }

    void copy(const Image& from, std::uint32_t x, std::uint32_t y, Image& to, Use /*next*/) override {
        const GlImage& source = GlImage::of(from);
        const GlImage& target = GlImage::of(to);
        const GLint left = as_int(x);
        const GLint bottom = source.height() - target.height() - as_int(y);
        if (has_copy_image_) {
            glCopyImageSubData(source.texture(), GL_TEXTURE_2D, 0, left, bottom, 0, target.texture(), GL_TEXTURE_2D, 0,
                               0, 0, 0, target.width(), target.height(), 1);
            return;
        }
        source.bind(GL_READ_FRAMEBUFFER);
        target.bind(GL_DRAW_FRAMEBUFFER);
        glBlitFramebuffer(left, bottom, left + target.width(), bottom + target.height(), 0, 0, target.width(),
                          target.height(), GL_COLOR_BUFFER_BIT, GL_NEAREST);
    }
    void clear(Image& image) override {
        GlImage::of(image).bind(GL_DRAW_FRAMEBUFFER);
        glClear(GL_COLOR_BUFFER_BIT);
    }
    void prepare(Image& /*image*/, Use /*next*/) override {}
    /// A software driver copies on this thread, ahead of the timestamps that wait for its other threads. On a GPU,
    /// waiting would add the time that the next commands take to get there.
    void hold_back() override {
        if (device_.software) {
            glFinish();
        }
    }

    std::vector<Route> routes() const override {
        return {{},
                {.name = "stillframe, bottom row first", .as_stored = true},
                {.name = "stillframe staged", .path = sf::ReadPath::staged},
                {.name = "stillframe, OpenGL 3.3 only", .baseline_only = true}};
    }

    std::unique_ptr<Library> attach(const Route& route) override {
        return std::make_unique<GlLibrary>(host::require(
            sf::opengl::attach({route.counted ? counting_proc_address : proc_address, route.baseline_only},
                               {.memory_cap = route.memory_cap, .read_path = route.path})));
    }
    stillframe_gpu* attach_c(const stillframe_gpu_options& options, stillframe_error& error) override {
        const stillframe_opengl_host lent{.struct_size = sizeof(lent), .get_proc_address = proc_address};
        return stillframe_opengl_attach(&lent, &options, &error);
    }
    stillframe_work* record_c(stillframe_gpu* gpu, const stillframe_frame& frame, stillframe_error& error) override {
        return stillframe_opengl_record(gpu, &frame, &error);
    }
    stillframe_code submitted_c(stillframe_work* work, stillframe_error& error) override {
        return stillframe_opengl_submitted(work, &error);
    }

private:
    host::GlContext context_;
    Device device_;
    bool has_buffer_storage_ = has_extension("GL_ARB_buffer_storage");
    bool has_copy_image_ = has_extension("GL_ARB_copy_image");
    std::array<GlFence, 2> finished_;
    std::size_t slot_ = 0;
};

} // namespace

std::unique_ptr<Api> open_opengl() {
    return std::make_unique<GlApi>();
}

} // namespace bench
