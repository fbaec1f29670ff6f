// The player keeps the clock of a transition. It has no GPU in it: each tick gives a Step for a Work to draw.
#pragma once

#include <stillframe/callback.hpp>
#include <stillframe/preset.hpp>
#include <stillframe/run.hpp>

#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <string_view>
#include <vector>

namespace stillframe {

namespace play {
class RunLink;
} // namespace play

/// What to capture and draw in one frame. Copy it freely, to a render thread too, and draw it as often as you like.
/// It keeps alive all that it needs, even past its Player.
class Step {
public:
    /// An idle step records nothing.
    bool idle() const { return run_ == nullptr; }
    /// Eased, and kept between 0 and 1.
    float progress() const { return progress_; }
    /// Whether the picture is independent of the live scene, so that the host may skip rendering it.
    /// False while the frame has yet to be captured.
    bool hides_scene() const;
    /// The frame that the run captured, to read or draw like any still. Empty until its capture was submitted.
    Still frozen() const;

private:
    friend class play::Timeline;
    friend struct render::Access;

    std::shared_ptr<play::RunLink> run_;
    /// Nonzero while the player waits to hear that this picture was submitted.
    std::uint64_t request_ = 0;
    float progress_ = 0;
    bool hides_scene_ = false;
};

inline constexpr std::size_t max_thresholds = 64;

/// Callbacks fire inside Player::tick, or else in the Player's destructor. They may call anything on the Player.
struct PlayOptions {
    /// These four vary a preset as those of a SequenceStep do. A sequence refuses them, since its steps have their own.
    bool reverse = false;
    bool invert = false;
    std::optional<double> seconds{};
    std::vector<Setting> settings{};

    /// Multiplies the clock.
    double speed = 1;
    /// Stops at the first covered picture, after `on_covered`, until Player::release.
    bool hold = false;
    /// Values of progress, from 0 to 1, for `on_threshold`.
    std::vector<float> thresholds{};
    /// With several views, the run captures and draws only in images that carry this number.
    std::uint32_t view = 0;

    /// In the run's first tick.
    Callback<void()> on_started{};
    /// As each step begins, with its index in the sequence.
    Callback<void(std::uint32_t)> on_step{};
    /// In each tick in which the step's eased progress is new.
    Callback<void(float)> on_progress{};
    /// Once in each step for each threshold that progress reaches or passes, in the order in which it does.
    Callback<void(float)> on_threshold{};
    /// Once, in the first tick after a frame was submitted that does not depend on the live scene.
    /// The game may now swap or load its scene unseen.
    Callback<void()> on_covered{};
    Callback<void()> on_hold{};
    /// As each step reaches its end, before its delay.
    Callback<void(std::uint32_t)> on_step_done{};
    /// Exactly once.
    Callback<void(Outcome)> on_finished{};
};

struct SoundCue {
    enum class Action : std::uint8_t {
        start, ///< A step with a sound begins.
        stop,  ///< The run ended other than as done: stop what it started.
    };

    Action action = Action::start;
    std::uint64_t run = 0;   ///< The same for all cues of one run.
    std::string_view name{}; ///< Valid during the callback. For `stop`, of the run's latest sound.
    float volume = 1;
    float pitch = 1;
};

/// Values that are not positive mean the default.
struct PlayerOptions {
    /// The most seconds that one tick advances, so that a long load does not skip the effect.
    double max_step = 0.05;
    /// Seconds of capped ticks to wait for a covered frame when nothing renders, as in a minimised window.
    /// The run then moves on, with the preset's colour for the frozen frame. If its draws were refused, it fails.
    double cover_timeout = 1;
    /// For `play_random`. By default it differs each time.
    std::uint32_t seed = 0;
    /// Fires where the callbacks of runs fire.
    Callback<void(const SoundCue&)> on_sound{};
};

/// Plays one run at a time. Use it from one thread at a time, normally the game's.
/// No call blocks, and after construction only playing a sequence allocates.
///
/// Each call that starts a run takes copies of what it is given, and changes nothing if it is refused. The run that was
/// playing ends as replaced, and the new one starts from the picture on screen. A run that finishes on anything but the
/// live scene leaves that picture on screen.
class Player {
public:
    explicit Player(PlayerOptions options = {});
    /// Ends the current run as cancelled and fires the callbacks that are due.
    ~Player();
    Player(Player&& other) noexcept;
    Player& operator=(Player&& other) noexcept;

    Result<Run> play(const Preset& preset, PlayOptions options = {});
    Result<Run> play_sequence(const Sequence& sequence, PlayOptions options = {});
    /// Plays one of `presets`, but not the same place in the list twice running.
    Result<Run> play_random(std::span<const Preset> presets, PlayOptions options = {});

    Result<Run> fade_to_black(double seconds = 0.5, PlayOptions options = {});
    Result<Run> fade_from_black(double seconds = 0.5, PlayOptions options = {});

    /// Covers or freezes the screen with `preset`, fires `on_covered` for the game to load, holds until `release`, and
    /// then reveals the live scene. A preset that ends covered is played a second time for that, with its ends swapped.
    Result<Run> change_scene(const Preset& preset, PlayOptions options = {});

    /// Ends a hold. Before the hold, it cancels it.
    void release();
    /// Turns the current step round, from where it is and out of a hold too. The run is done when it is back at the
    /// start.
    void reverse();
    /// Changes PlayOptions::speed of the current run.
    Status set_speed(double speed);
    /// Tells the player whether the game is paused. See Preset::runs_while_paused.
    void set_paused(bool paused);

    /// Ends the current run as cancelled, along with its pending capture. Does nothing if no run is playing.
    void stop();
    /// Stops, and also removes the picture that a finished run left. Steps already handed out draw nothing more.
    void force_clear();

    /// Advances the clock by `real_seconds`, of which NaN and negative values count as 0, and fires callbacks.
    /// Inside a callback it just repeats the last step.
    Step tick(double real_seconds);

    /// Whether a run has started and not yet ended.
    bool playing() const;
    bool holding() const;
    /// Whether the game should ignore its input now. Never true unless a run is playing.
    bool blocks_input() const;

private:
    std::shared_ptr<play::Timeline> timeline_;
};

} // namespace stillframe
