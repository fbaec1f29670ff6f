#pragma once

#include "play/playback.hpp"

#include <random>
#include <vector>

namespace stillframe::play {

/// The state behind a Player: which run is playing, what is on screen, and which outcomes are due.
class Timeline {
public:
    explicit Timeline(PlayerOptions options);

    Result<Run> play(Route route, PlayOptions options);
    /// An index below `count`, other than the last one that it gave.
    std::size_t pick(std::size_t count);
    void stop();
    void force_clear();
    void set_paused(bool paused) { stage_.paused = paused; }
    Step tick(double real_seconds);
    /// Ends everything and refuses further runs.
    void close();

    /// Null unless a run is playing.
    Playback* current() const { return run_.get(); }
    bool idle() const { return !run_ && !on_screen_.link && due_.empty(); }

private:
    void advance(double seconds);
    void end(Outcome outcome, const Error& error = {});
    void fire_due();

    Stage stage_;
    base::Recycler<Playback> playbacks_;
    base::Recycler<RunEnding> endings_;
    std::minstd_rand random_;
    std::size_t last_pick_ = SIZE_MAX;

    std::shared_ptr<Playback> run_;
    std::vector<std::shared_ptr<Playback>> due_;
    /// The picture of the last step, or the one that a finished run left.
    Shown on_screen_;
    bool on_screen_is_final_ = true;
    std::uint64_t runs_ = 0;
    bool ticking_ = false;
    bool closed_ = false;
};

/// Refuses a speed that is not positive and finite.
Status validate_speed(double speed);

} // namespace stillframe::play
