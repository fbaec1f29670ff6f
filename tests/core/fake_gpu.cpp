#include "core/fake_gpu.hpp"

#include <algorithm>
#include <cstdlib>
#include <cstring>

namespace {

/// Atomic, since the compiler may assume that `new` changes no plain variable.
thread_local std::atomic<std::uint64_t> allocations = 0;

} // namespace

// Not inlined, or the compiler would pair `new` with `free` and object.
[[gnu::noinline]] void* operator new(std::size_t bytes) {
    ++allocations;
    return std::malloc(bytes);
}

[[gnu::noinline]] void* operator new(std::size_t bytes, const std::nothrow_t& /*tag*/) noexcept {
    return operator new(bytes);
}

[[gnu::noinline]] void operator delete(void* block) noexcept {
    std::free(block);
}

[[gnu::noinline]] void operator delete(void* block, std::size_t /*bytes*/) noexcept {
    std::free(block);
}

namespace test {
namespace {

namespace render = sf::render;
using sf::Result;
using sf::Status;

/// A driver's own allocations are not the library's.
class Uncounted {
public:
    ~Uncounted() { allocations = before_; }

private:
    std::uint64_t before_ = allocations;
};

template <class Seam>
struct Counted : Seam {
    explicit Counted(FakeDevice& owner) : device(owner) { ++device.live_resources; }
    ~Counted() override { --device.live_resources; }

    FakeDevice& device;
};

struct Surface final : Counted<render::Surface> {
    using Counted::Counted;
    std::atomic<std::uint8_t> content = 0;
};

struct Buffer final : Counted<render::Buffer> {
    using Counted::Counted;
    Result<std::byte*> map(render::Range range) override { return &bytes.at(range.offset); }

    std::vector<std::byte> bytes;
};

std::byte* bytes_of(render::Buffer& buffer, std::uint64_t offset) {
    return &static_cast<Buffer&>(buffer).bytes.at(offset);
}

int content_of(const render::Image& image) {
    if (image.host != nullptr) {
        return static_cast<const FakeImage*>(image.host)->content;
    }
    return image.surface != nullptr ? static_cast<Surface*>(image.surface)->content.load() : -1;
}

template <class Seam>
struct Commands : Counted<Seam> {
    using Counted<Seam>::Counted;

    Result<bool> test() override {
        if (this->device.lost) {
            return sf::Error::fixed(sf::ErrorCode::device_lost, "lost");
        }
        if (this->device.stalled) {
            return false;
        }
        for (const auto& command : commands) {
            command();
        }
        return true;
    }
    void reset() override { commands.clear(); }

    Status add_command(auto command) {
        const Uncounted uncounted;
        commands.emplace_back(command);
        return {};
    }

    Status count_submit() {
        ++this->device.submits;
        return {};
    }

    std::vector<std::function<void()>> commands;
};

struct Download final : Commands<render::Download> {
    using Commands::Commands;

    Status add(render::Buffer& source, render::Range range, render::Buffer& destination,
               std::uint64_t offset) override {
        return add_command([=, &source, &destination] {
            std::memcpy(bytes_of(destination, offset), bytes_of(source, range.offset), range.bytes);
        });
    }
    Status submit(void* /*queue*/) override { return count_submit(); }
};

struct Recording final : Commands<render::Recording> {
    using Commands::Commands;

    void begin(void* /*commands*/) override {}
    Status reserve(std::uint32_t /*operations*/) override { return {}; }
    Status submitted(void* /*queue*/) override {
        // A download that follows in the same queue may be tested first, so the snapshots are written at once.
        if (!device.transfer_queue && !device.unified_memory) {
            std::ranges::for_each(commands, [](const auto& command) { command(); });
            commands.clear();
        }
        return count_submit();
    }

    Status snapshot(const render::Image& source, render::Surface& destination) override {
        static_cast<Surface&>(destination).content = static_cast<std::uint8_t>(content_of(source));
        return {};
    }
    Status upload(render::Buffer& rows, render::Surface& destination) override {
        static_cast<Surface&>(destination).content = std::to_integer<std::uint8_t>(*bytes_of(rows, 0));
        return {};
    }
    Status draw(const render::Draw& draw) override {
        const Uncounted uncounted;
        const std::lock_guard lock(device.mutex);
        device.draws.push_back({draw.uniforms.frame[0], content_of(draw.inputs[0].image)});
        return {};
    }
    Status copy_rows(const render::Image& source, render::Aspect /*aspect*/, render::Buffer& destination,
                     std::uint64_t offset, std::uint64_t pitch) override {
        return add_command([&destination, offset, content = content_of(source), bytes = pitch * source.rect.height] {
            std::memset(bytes_of(destination, offset), content, bytes);
        });
    }
    Status pack(const render::Image& source, render::Aspect /*aspect*/, std::span<const render::PackPass> passes,
                render::Buffer& destination) override {
        for (const render::PackPass& pass : passes) {
            add_command([&destination, range = pass.range, content = content_of(source)] {
                std::memset(bytes_of(destination, range.offset), content, range.bytes);
            });
        }
        return {};
    }
};

struct Backend final : Counted<render::Backend> {
    using Counted::Counted;

    const render::Capabilities& capabilities() const override { return abilities; }
    render::FormatSupport support(sf::Format /*format*/) const override { return {true, true, true}; }

    Result<render::Image> adopt(const void* description, const char* /*argument*/,
                                render::Purpose /*purpose*/) const override {
        const auto& image = *static_cast<const FakeImage*>(description);
        return render::Image{.host = description,
                             .identity = reinterpret_cast<std::uintptr_t>(description),
                             .size = image.size,
                             .rect = {0, 0, image.size.width, image.size.height},
                             .format = sf::Format::rgba8,
                             .view = image.view,
                             .usage = {true, true, true}};
    }

    Result<std::unique_ptr<render::Surface>> make_surface(sf::Size /*size*/, sf::Format /*format*/) override {
        return std::make_unique<Surface>(device);
    }
    Result<std::unique_ptr<render::Buffer>> make_buffer(render::Memory memory, std::uint64_t bytes) override {
        if (memory == render::Memory::readback) {
            device.readback_allocator = std::this_thread::get_id();
        }
        auto buffer = std::make_unique<Buffer>(device);
        buffer->bytes.resize(bytes, std::byte{0xee});
        return buffer;
    }
    Result<std::unique_ptr<render::Pipeline>> make_pipeline(const sf::CompiledEffect& effect,
                                                            const render::DrawVariant& /*variant*/) override {
        if (const Status compiled = device.compile_effect && effect.name != "show" ? device.compile_effect() : Status();
            !compiled) {
            return compiled.error();
        }
        return std::make_unique<Counted<render::Pipeline>>(device);
    }
    Result<std::unique_ptr<render::Pipeline>> make_pipeline(const render::Conversion& /*conversion*/) override {
        return std::make_unique<Counted<render::Pipeline>>(device);
    }
    Result<std::unique_ptr<render::Recording>> make_recording() override { return std::make_unique<Recording>(device); }
    Result<std::unique_ptr<render::Download>> make_download() override { return std::make_unique<Download>(device); }

    render::Capabilities abilities{.max_side = 16384,
                                   .max_buffer_bytes = 1U << 30,
                                   .max_pack_bytes = 1U << 20,
                                   .unified_memory = device.unified_memory,
                                   .transfer_queue = device.transfer_queue,
                                   .queues_locked = device.queues_locked,
                                   .compiles_spirv = device.compiles_spirv};
};

} // namespace

std::vector<FakeDevice::Drawn> FakeDevice::take_draws() {
    const std::lock_guard lock(mutex);
    return std::exchange(draws, {});
}

FakeGpu::FakeGpu(FakeDevice& device, const sf::GpuOptions& options) {
    render::Access::attach(*this, std::make_unique<Backend>(device), options);
}

FakeWork FakeGpu::record(const sf::Frame& frame) {
    FakeWork work;
    render::Access::begin(work, *this, this, frame);
    return work;
}

void FakeGpu::show(const sf::Step& step, const FakeImage& image) {
    FakeWork work = record();
    work.draw(step, image);
    work.submitted();
}

Result<sf::Read> FakeGpu::read(const FakeImage& image, sf::ReadRequest request) {
    FakeWork work = record();
    auto read = work.read(image, std::move(request));
    work.submitted();
    return read;
}

bool holds(const sf::Pixels& pixels, std::uint8_t content) {
    const auto bytes = pixels.view().bytes;
    // Equal to itself shifted by one, so all the same; memcmp keeps this quick under the sanitizers.
    return !bytes.empty() && bytes[0] == std::byte{content} &&
           std::memcmp(bytes.data(), bytes.data() + 1, bytes.size() - 1) == 0;
}

std::uint64_t heap_allocations() {
    return allocations;
}

} // namespace test
