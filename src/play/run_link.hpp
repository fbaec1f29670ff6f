#pragma once

#include "play/look.hpp"

#include <atomic>
#include <cstdint>
#include <memory>
#include <mutex>

namespace stillframe::play {

/// Counts a player's force-clears.
using ClearCount = std::atomic<std::uint64_t>;

enum class CaptureState : std::uint8_t {
    unneeded,
    pending,
    taken,
    missed,    ///< Nothing rendered in time: the preset's colour stands in.
    cancelled, ///< The run ended first: its steps show the picture from before it.
};

class RunLink;

/// One picture of a run. Without a link, the live scene.
struct Shown {
    std::shared_ptr<RunLink> link;
    float progress = 0;
};

struct Capture {
    CaptureState state = CaptureState::unneeded;
    Still still;
    /// What was on screen when the run began, which is what it captures.
    Shown underlay;
};

/// All that a player and a renderer share about one leg of a run. Each step holds it, so neither needs to know the
/// other. Any thread.
class RunLink {
public:
    RunLink(Look look, std::uint32_t view, std::shared_ptr<const ClearCount> clears, Shown underlay);

    const Look& look() const { return look_; }
    std::uint32_t view() const { return view_; }
    bool cleared() const { return *clears_ != clears_at_start_; }

    Capture capture() const;
    /// Settles a pending capture. The first to settle it wins.
    void settle_capture(CaptureState state, Still still = {});

    /// The renderer has submitted the picture of `request`.
    void answer(std::uint64_t request);
    bool answered(std::uint64_t request) const { return answered_ >= request; }

    /// While the renderer compiles the effect, the clock holds. Returns false if that was asked for before.
    bool begin_compiling() { return !compiled_once_.exchange(true) && !compiling_.exchange(true); }
    void end_compiling() { compiling_ = false; }
    bool compiling() const { return compiling_; }

    /// The renderer cannot draw this run. The first cause is kept.
    void fail(const Error& cause);
    Status health() const;

    /// The draw of `request` was refused for a reason other than an empty window. If that request is not answered in
    /// time, the run fails with the cause.
    void note_refusal(std::uint64_t request, const Error& cause);
    Status refusal(std::uint64_t request) const;

private:
    const Look look_;
    const std::uint32_t view_;
    const std::shared_ptr<const ClearCount> clears_;
    const std::uint64_t clears_at_start_;

    std::atomic<std::uint64_t> answered_ = 0;
    std::atomic<bool> compiling_ = false;
    std::atomic<bool> compiled_once_ = false;

    mutable std::mutex mutex_;
    Capture capture_;
    Status health_;
    std::uint64_t refused_ = 0;
    Status refusal_;
};

} // namespace stillframe::play
