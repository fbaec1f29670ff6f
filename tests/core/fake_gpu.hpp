// A back end without a GPU, for the logic above the seam. An image holds one byte everywhere, and commands run when
// their fence is first tested, unless the test has stalled the fake.
#pragma once

#include "render/access.hpp"

#include <atomic>
#include <functional>
#include <mutex>
#include <thread>
#include <vector>

namespace test {

namespace sf = stillframe;

struct FakeImage {
    sf::Size size{16, 16};
    std::uint8_t content = 0;
    std::uint32_t view = 0;

    operator sf::ImageRef() const { return {this}; }
};

/// What a test sets and sees of the device. It outlives the Gpu.
struct FakeDevice {
    struct Drawn {
        float progress = 0;
        int from = -1; ///< The content of that end, or -1 for a colour.
    };

    bool unified_memory = false;
    bool transfer_queue = false;
    bool queues_locked = false;
    bool compiles_spirv = true;
    std::atomic<bool> stalled = false;
    std::atomic<bool> lost = false;
    /// Runs on the thread that compiles an effect other than the library's own, and gives its result.
    std::function<sf::Status()> compile_effect{};

    std::atomic<int> live_resources = 0;
    std::atomic<int> submits = 0;
    std::atomic<std::thread::id> readback_allocator{};

    /// The draws that were recorded since the last call.
    std::vector<Drawn> take_draws();

    std::mutex mutex;
    std::vector<Drawn> draws;
};

class FakeWork : public sf::Work {
public:
    sf::Status submitted() { return finish(this); }
};

class FakeGpu : public sf::Gpu {
public:
    FakeGpu() = default;
    explicit FakeGpu(FakeDevice& device, const sf::GpuOptions& options = {});

    FakeWork record(const sf::Frame& frame = {});

    void frame() { record().submitted(); }
    /// Draws `step` in a frame of its own.
    void show(const sf::Step& step, const FakeImage& image = {});
    /// Reads in a frame of its own.
    sf::Result<sf::Read> read(const FakeImage& image, sf::ReadRequest request = {});
};

/// Whether every byte of `pixels` is `content`.
bool holds(const sf::Pixels& pixels, std::uint8_t content);

/// How often this thread has called operator new, outside the fake.
std::uint64_t heap_allocations();

} // namespace test
