// The player keeps the clock of a transition. It has no GPU in it: each tick gives a Step for a Work to draw.
#pragma once

#include <stillframe/callback.hpp>
#include <stillframe/preset.hpp>
#include <stillframe/result.hpp>

#include <cstdint>
#include <memory>
#include <optional>

namespace stillframe {

namespace play {
class RunLink;
class Timeline;
struct RunEnding;
} // namespace play

/// What to capture and draw in one frame. Copy it freely, to a render thread too, and draw it as often as you like.
/// It keeps alive all that it needs, even past its Player.
class Step {
public:
    /// An idle step records nothing.
    bool idle() const { return run_ == nullptr; }
    float progress() const { return progress_; }
    /// Whether the picture is independent of the live scene, so that the host may skip rendering it.
    /// False while the frame has yet to be captured.
    bool hides_scene() const { return hides_scene_; }

private:
    friend class play::Timeline;
    friend struct render::Access;

    std::shared_ptr<play::RunLink> run_;
    /// Nonzero while the player waits to hear that this picture was submitted.
    std::uint64_t request_ = 0;
    float progress_ = 0;
    bool hides_scene_ = false;
};

/// A handle on one run, for polling from any thread. Dropping it does not stop the run.
class Run {
public:
    /// Empty until the run has ended.
    std::optional<Outcome> outcome() const;
    /// The cause, after Outcome::failed or Outcome::device_lost.
    Error error() const;

private:
    friend class play::Timeline;
    std::shared_ptr<play::RunEnding> ending_;
};

/// Callbacks fire inside Player::tick, or else in the Player's destructor. They may play, stop and clear.
struct PlayOptions {
    /// Fires in the first tick after a frame was submitted that does not depend on the live scene.
    /// The game may now swap or load its scene unseen.
    Callback<void()> on_covered{};
    /// Fires exactly once.
    Callback<void(Outcome)> on_finished{};
    /// With several views, the run captures and draws only in images that carry this number.
    std::uint32_t view = 0;
};

/// Values that are not positive mean the default.
struct PlayerOptions {
    /// The most seconds that one tick advances, so that a long load does not skip the effect.
    double max_step = 0.05;
    /// Seconds of capped ticks to wait for a covered frame when nothing renders, as in a minimised window.
    /// The run then moves on, with the preset's colour for the frozen frame.
    double cover_timeout = 1;
};

/// Plays one transition at a time. Use it from one thread at a time, normally the game's.
/// No call blocks, and none allocates after construction.
class Player {
public:
    explicit Player(const PlayerOptions& options = {});
    /// Ends the current run as cancelled and fires the callbacks that are due.
    ~Player();
    Player(Player&& other) noexcept;
    Player& operator=(Player&& other) noexcept;

    /// Starts `preset`, of which it takes a copy; the current run ends as replaced. A refused call changes nothing.
    /// A run that finishes on anything but the live scene leaves that picture on screen.
    Result<Run> play(const Preset& preset, PlayOptions options = {});

    /// Ends the current run as cancelled, along with its pending capture. Does nothing if no run is playing.
    void stop();

    /// Stops, and also removes the picture that a finished run left. Steps already handed out draw nothing more.
    void force_clear();

    /// Advances the clock by `real_seconds`, of which NaN and negative values count as 0, and fires callbacks.
    Step tick(double real_seconds);

    /// Whether a run has started and not yet ended.
    bool playing() const;

private:
    std::shared_ptr<play::Timeline> timeline_;
};

} // namespace stillframe
