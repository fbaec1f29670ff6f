// Recording into the host's commands: the part of the API that is the same for every graphics API.
#pragma once

#include <stillframe/player.hpp>
#include <stillframe/read.hpp>
#include <stillframe/still.hpp>

#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <variant>

namespace stillframe {

namespace render {
class Context;
struct Batch;
} // namespace render

/// Refers to a back end's description of a host image, such as a vulkan::Image, which converts to it.
/// The description must outlive the call that it is passed to; the library keeps nothing of it.
struct ImageRef {
    const void* description = nullptr;
};

/// Anything with pixels on the GPU.
using Source = std::variant<ImageRef, Still>;

/// One picture of an effect, without a player.
struct Blend {
    using Side = std::variant<Color, ImageRef, Still>;

    Effect effect = effects::fade();
    float progress = 0;
    Side from{};
    Side to{};
    std::span<const Setting> settings{};
    Fit fit = Fit::cover;
    Color bars{};
    /// For offline rendering, where only progress changes between draws: compiles the settings, the sizes and the fit
    /// into the pipeline. Each combination keeps a pipeline for as long as its effect lives.
    bool specialize = false;
};

/// One member of a group of reads.
struct GroupRead {
    Source source{};
    ReadRequest request{};
    Read read{}; ///< Set when the group is accepted.
};

/// Which frame a Work belongs to. It is stamped on the pixels, and Works of one frame share its byte budget.
struct Frame {
    std::optional<std::uint64_t> number{}; ///< By default each Work is a frame, counted from 0.
    std::optional<double> seconds{};       ///< By default, steady time since the Gpu was attached.
};

/// What the library records into one of the host's command buffers.
///
/// A Work belongs to one thread at a time; different Works may be recorded in parallel and submitted in any order.
/// Works that draw or freeze the same view, or use the same still, must not run at the same time on different queues.
/// Once warmed up, no call blocks or allocates, except where it says so. A call that is refused records nothing.
///
/// Tell a Work that its commands were submitted, or destroy it if they never will be, which cancels its reads and
/// captures. The commands must run at most once.
class Work {
public:
    Work() = default;
    Work(Work&& other) noexcept;
    Work& operator=(Work&& other) noexcept;
    ~Work();

    /// Plays `step` over `image`, which holds the finished scene. Records nothing for an idle step or another view's.
    Status draw(const Step& step, ImageRef image);
    /// The same with the scene in `source`, which is stretched to `target`. It fills the target unless the step is
    /// idle, so it can replace the host's final blit whenever Step::idle is false.
    Status draw(const Step& step, ImageRef source, ImageRef target);

    /// Draws a still.
    Status draw(const Still& still, ImageRef target, Fit fit = Fit::cover, Color bars = {});

    /// Draws one picture of an effect. An effect that was not warmed up is compiled here.
    Status draw(const Blend& blend, ImageRef target);

    /// Snapshots `source` into a pooled texture. The host may overwrite the source at once.
    Result<Still> freeze(const Source& source, const FreezeOptions& options = {});

    /// Makes a still, alpha included, of a copy of `pixels`. Allocates and copies, so it is for loading screens.
    Result<Still> upload(const PixelView& pixels);

    /// Snapshots `source` and starts bringing it to the CPU. The host may overwrite the source at once.
    /// Blocks only under Overflow::wait.
    Result<Read> read(const Source& source, ReadRequest request = {});

    /// Accepts all of the reads or none. Their callbacks fire in order, after those of groups submitted earlier.
    /// The first member's `overflow` serves for all, and `stream` is ignored. Accepted requests are moved from.
    Status read(std::span<GroupRead> group);

protected:
    Status finish(void* queue);

private:
    friend struct render::Access;

    template <class Operation>
    auto with_batch(Operation operation);
    Status read_all(std::span<GroupRead> group, std::uint64_t stream);

    std::shared_ptr<render::Context> context_;
    render::Batch* batch_ = nullptr; ///< Null until something is recorded.
    void* commands_ = nullptr;
    std::uint64_t frame_ = 0;
    std::optional<double> seconds_;
};

} // namespace stillframe
