#pragma once

#include "base/recycler.hpp"
#include "play/leg.hpp"
#include "play/run_ending.hpp"
#include "play/run_link.hpp"

#include <bitset>
#include <optional>

namespace stillframe::play {

/// What all runs of one player share.
struct Stage {
    PlayerOptions options;
    base::Recycler<RunLink> links;
    std::shared_ptr<ClearCount> clears = std::make_shared<ClearCount>(0);
    std::uint64_t requests = 0;
    bool paused = false;
};

/// One run on its way through its legs. Any callback may end it, so each is followed by a look at `ended`.
class Playback {
public:
    Playback(Stage& stage, Route route, PlayOptions options, std::shared_ptr<RunEnding> ending, std::uint64_t number);

    /// `interrupted` says that `on_screen` is of a run that had not finished.
    void begin(const Shown& on_screen, bool interrupted) { begin_leg(on_screen, interrupted); }

    /// Returns whether the run has reached its end.
    bool advance(double seconds);

    void release() { hold_wanted_ = false; }
    void reverse();
    void set_speed(double speed) { options_.speed = speed; }

    /// What to draw now. From here on, the renderer can answer the request.
    Shown hand_out();
    std::uint64_t request() const { return request_; }
    bool hides_scene() const;
    /// The picture that stays once the leg is over.
    Shown last_picture() const;

    /// Gives the run its outcome, and cancels a pending capture.
    void end(Outcome outcome, const Error& error);
    /// Fires what is due after `end`.
    void announce_end();

    Status health() const { return link_->health(); }
    bool ended() const { return ending_->ended; }
    bool holding() const { return phase_ == Phase::holding; }
    bool blocks_input() const { return leg().blocks_input; }

private:
    enum class Phase : std::uint8_t {
        waiting, ///< For the renderer to submit the picture at one end, to capture it or to be sure that it covers.
        holding,
        moving,
        resting, ///< In the delay after the leg.
    };

    const Leg& leg() const { return route_.legs()[index_]; }
    float progress() const;
    double destination() const { return leg().look.reverse != turned_ ? 0 : 1; }
    bool covers_here() const;

    void begin_leg(const Shown& before, bool interrupted);
    void announce_leg();
    void wait();
    void end_wait(double seconds);
    void move(double seconds);
    void report_progress();
    bool next_leg();

    Stage& stage_;
    const Route route_;
    PlayOptions options_;
    const std::shared_ptr<RunEnding> ending_;
    const std::uint64_t number_;

    std::uint32_t index_ = 0;
    std::uint32_t loop_ = 0;
    std::shared_ptr<RunLink> link_;
    Phase phase_ = Phase::moving;
    double time_ = 0; ///< Progress before easing.
    double rest_left_ = 0;
    bool turned_ = false;
    bool interrupted_ = false;

    std::uint64_t request_ = 0;
    /// Empty until a step with the request has been handed out.
    std::optional<double> waited_;

    bool hold_wanted_;
    bool started_ = false;
    bool covered_ = false;
    bool leg_announced_ = false;
    std::optional<float> reported_;
    std::bitset<max_thresholds> crossed_;
    const SoundCopy* sounding_ = nullptr;
};

} // namespace stillframe::play
