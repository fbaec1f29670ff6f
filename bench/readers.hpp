// The ways of reading a target back that are compared: the library's, and the baselines.
#pragma once

#include "scene.hpp"

#include <memory>
#include <optional>
#include <string>

namespace bench {

/// The frame loop waits rather than have more reads under way. It is what Gpu::warm_up_read prepares by default.
inline constexpr std::size_t most_pending = 4;

struct Delivery {
    std::uint64_t frame = 0;
    Bytes pixels{};
    /// Why there are no pixels.
    const char* failure = nullptr;
};

/// In each frame, the loop makes these calls in the order of their declaration.
class Reader {
public:
    Reader(std::string name, Scene& scene) : scene_(scene), name_(std::move(name)) {}
    Reader(const Reader&) = delete;
    Reader& operator=(const Reader&) = delete;
    virtual ~Reader() = default;

    const std::string& name() const { return name_; }
    Scene& scene() const { return scene_; }
    virtual Target& target() { return scene_.target(); }

    /// Comes as late as it can before the target is written. Gives a semaphore for those commands to wait on, or null.
    virtual VkSemaphore give_back_target() { return VK_NULL_HANDLE; }
    /// Comes after the target was drawn, if this frame is `wanted` or not. Gives a semaphore to signal, or null.
    virtual VkSemaphore record(VkCommandBuffer commands, std::uint64_t frame, bool wanted) = 0;
    virtual void submitted() {}
    /// The loop's fences have shown that the frames before `first_unfinished` are finished.
    virtual void poll(std::uint64_t first_unfinished) = 0;
    /// Lets go of the previous delivery, and gives the next that has arrived.
    virtual std::optional<Delivery> next() = 0;

protected:
    Scene& scene_;

private:
    std::string name_;
};

using Readers = std::vector<std::unique_ptr<Reader>>;

/// Copies to a host buffer, waits, and copies out of it.
std::unique_ptr<Reader> make_blocking(Scene& scene);
/// Copies to three host-cached buffers in turn, and copies out of one when its frame's fence has been waited for.
std::unique_ptr<Reader> make_ring(Scene& scene);
/// A ring that hands out its buffers.
std::unique_ptr<Reader> make_mapped_ring(Scene& scene);
/// Copies 8 rows at a time, on a 10 ms timer that the frame loop serves. It takes one read at a time.
std::unique_ptr<Reader> make_sliced(Scene& scene);

struct Route {
    stillframe::ReadPath path = stillframe::ReadPath::automatic;
    bool transfer_queue = false;
};

/// The automatic path, with the transfer queue if the device has one.
Route default_route(const host::Device& device);
/// Each path with and without a transfer queue, the default first. A device without one lends its graphics queue.
std::vector<Route> all_routes(const host::Device& device);

class LibraryReader : public Reader {
public:
    LibraryReader(Scene& scene, Route route);

    stillframe::vulkan::Gpu& gpu() { return gpu_; }

    VkSemaphore record(VkCommandBuffer commands, std::uint64_t frame, bool wanted) override;
    void submitted() override;
    void poll(std::uint64_t first_unfinished) override;
    std::optional<Delivery> next() override;

private:
    std::vector<stillframe::ReadResult> arrived_;
    stillframe::vulkan::Gpu gpu_;
    stillframe::vulkan::Work work_;
    stillframe::ReadResult borrowed_;
};

} // namespace bench
