// GL has no command buffers: commands are issued at once, and a submission is just the fence behind them.
#pragma once

#include "opengl/commands.hpp"

#include <utility>

namespace stillframe::opengl {

class Fence {
public:
    explicit Fence(const Gl& gl) : gl_(gl) {}
    Fence(const Fence&) = delete;
    Fence& operator=(const Fence&) = delete;
    ~Fence() { reset(); }

    Status place() {
        sync_ = gl_.glFenceSync(GL_SYNC_GPU_COMMANDS_COMPLETE, 0);
        return sync_ != nullptr ? Status() : lost();
    }

    Result<bool> test() const {
        // Without the flush, a host that has stopped swapping would never get there.
        const GLenum result = gl_.glClientWaitSync(sync_, GL_SYNC_FLUSH_COMMANDS_BIT, 0);
        if (result == GL_TIMEOUT_EXPIRED) {
            return false;
        }
        // A context that was reset calls every fence signalled, but answers no other query. Asking for its reset status
        // could take the news away from the host.
        return result != GL_WAIT_FAILED && gl_.integer(GL_MAJOR_VERSION) != 0 ? Result<bool>(true) : lost();
    }

    void reset() {
        if (sync_ != nullptr) {
            gl_.glDeleteSync(std::exchange(sync_, nullptr));
        }
    }

private:
    static Error lost() {
        return Error::fixed(ErrorCode::device_lost, "the OpenGL context is lost, or is not current");
    }

    const Gl& gl_;
    GLsync sync_ = nullptr;
};

class Recording final : public render::Recording {
public:
    Recording(const Gl& gl, Commands& commands) : commands_(commands), fence_(gl) {}

    void begin(void* /*commands*/) override {}
    Status reserve(std::uint32_t /*operations*/) override { return {}; }

    Status snapshot(const render::Image& source, render::Surface& destination) override {
        return commands_.snapshot(source, static_cast<Surface&>(destination));
    }
    Status upload(render::Buffer& tight_rows, render::Surface& destination) override {
        return commands_.upload(static_cast<Buffer&>(tight_rows), static_cast<Surface&>(destination));
    }
    Status draw(const render::Draw& draw) override { return commands_.draw(draw); }
    Status copy_rows(const render::Image& source, render::Aspect /*aspect*/, render::Buffer& destination,
                     std::uint64_t offset, std::uint64_t pitch) override {
        return commands_.copy_rows(source, static_cast<Buffer&>(destination), offset, pitch);
    }
    Status pack(const render::Image& source, render::Aspect aspect, std::span<const render::PackPass> passes,
                render::Buffer& destination) override {
        return commands_.pack(source, aspect, passes, static_cast<Buffer&>(destination));
    }

    Status submitted(void* /*queue*/) override { return fence_.place(); }
    Result<bool> test() override { return fence_.test(); }
    void reset() override { fence_.reset(); }

private:
    Commands& commands_;
    Fence fence_;
};

class Download final : public render::Download {
public:
    explicit Download(const Gl& gl) : gl_(gl), fence_(gl) {}

    Status add(render::Buffer& source, render::Range range, render::Buffer& destination,
               std::uint64_t offset) override {
        const BoundBuffer from(gl_, GL_COPY_READ_BUFFER, static_cast<Buffer&>(source).for_gpu());
        const BoundBuffer to(gl_, GL_COPY_WRITE_BUFFER, static_cast<Buffer&>(destination).for_gpu());
        gl_.glCopyBufferSubData(GL_COPY_READ_BUFFER, GL_COPY_WRITE_BUFFER, static_cast<GLintptr>(range.offset),
                                static_cast<GLintptr>(offset), static_cast<GLsizeiptr>(range.bytes));
        return {};
    }

    Status submit(void* /*queue*/) override { return fence_.place(); }
    Result<bool> test() override { return fence_.test(); }
    void reset() override { fence_.reset(); }

private:
    const Gl& gl_;
    Fence fence_;
};

} // namespace stillframe::opengl
