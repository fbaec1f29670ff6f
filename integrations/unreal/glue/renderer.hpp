#pragma once

#include "glue/graph_backend.hpp"
#include "glue/orders.hpp"

#include <stillframe/gpu.hpp>

#include <functional>

namespace stillframe::unreal {

/// Refuses a read that is empty or too large, before its memory is allocated. Any thread.
Status validate_read(const ReadOrder& order, std::uint32_t max_side);

/// The plugin's render thread. It may be made on any thread; all else, destroying it included, is for that one.
/// No call waits for the GPU. All but `collect` and `show` add passes to the Device's graph.
class Renderer {
public:
    struct Options {
        /// The most bytes that reads bring to the CPU between two calls of `advance`.
        std::uint64_t frame_budget = 8ULL << 20;
        /// Hears why a transition could not be drawn, but not of the same cause twice running.
        std::function<void(const Error&)> on_error{};
    };

    /// `device` outlives it.
    Renderer(Device& device, Options options);
    Renderer(const Renderer&) = delete;
    Renderer& operator=(const Renderer&) = delete;
    /// Ends all orders as cancelled.
    ~Renderer();

    /// Call these two once for each tick of the game thread: `collect` between graphs, and `advance` in a graph of its
    /// own. Only then does anything that was added to earlier graphs count as submitted.
    void collect() { downloads_.collect(); }
    void advance();

    /// It stays until the next, however many frames are rendered meanwhile.
    void show(Packet next) { packet_ = std::move(next); }
    const Packet& packet() const { return packet_; }

    /// Captures `scene` and plays the step over it, if they are for this layer. Returns whether `output`, which may be
    /// `scene` itself, now holds the frame. `output` is not used unless Packet::draws.
    bool present(Layer layer, const Image& scene, const Image& output);

    /// Snapshots `source` now, and sends it in slices from the next `advance` on.
    void read(const Image& source, const std::shared_ptr<ReadOrder>& order);

    /// Draws one pixel with `effect` in each format of screens, so that the engine has made those pipelines.
    void preload(const CompiledEffect& effect);

private:
    struct GraphWork : Work {
        Status submitted() { return finish(this); }
    };

    /// What is in a graph that may not have run yet.
    struct Recorded {
        GraphWork work;
        std::vector<std::shared_ptr<CaptureOrder>> captures;
        /// A step that a material draws, and the frame that was captured for it.
        Step material_step;
        Still material_frame;
    };

    GraphWork begin_work();
    /// Fills the order's target with the scene, and returns that as a still; or else with the picture of `start`.
    Still capture(Recorded& recorded, const Image& scene, const std::shared_ptr<CaptureOrder>& order,
                  const Step& start = {});
    void present_material(Recorded& recorded, const Image& scene);
    void report(const Status& status);

    Device& device_;
    Options options_;
    Downloads downloads_{device_};
    /// Attached on first use, since that starts a thread.
    std::unique_ptr<Gpu> gpu_;
    std::uint64_t frame_ = 0;
    Packet packet_;
    std::list<Recorded> recorded_;
    std::vector<std::pair<std::shared_ptr<ReadOrder>, Read>> reads_;
    std::string last_error_;
};

} // namespace stillframe::unreal
