#pragma once

#include "base/recycler.hpp"
#include "play/run_link.hpp"

#include <stillframe/player.hpp>

#include <atomic>
#include <optional>
#include <vector>

namespace stillframe::play {

/// What a Run handle sees. `outcome` and `error` are written once, before `ended`.
struct RunEnding {
    Outcome outcome = Outcome::done;
    Error error;
    std::atomic<bool> ended = false;
};

/// The state behind a Player.
class Timeline {
public:
    explicit Timeline(const PlayerOptions& options);

    Result<Run> play(const Preset& preset, PlayOptions options);
    void stop();
    void force_clear();
    Step tick(double real_seconds);
    /// Ends everything and refuses further runs.
    void close();

    bool playing() const { return run_.has_value(); }
    bool idle() const { return !run_ && !parked_ && due_.empty(); }

private:
    /// A run holds at either end until the renderer has submitted that picture, if it must capture or cover there.
    enum class Phase : std::uint8_t { opening, moving, closing };

    struct Playing {
        std::shared_ptr<RunLink> link;
        std::shared_ptr<RunEnding> ending;
        PlayOptions options;
        double seconds = 0;
        double progress = 0;
        Phase phase = Phase::moving;
        std::uint64_t request = 0;
        /// Empty until a step with the request has been handed out.
        std::optional<double> waited;
    };

    struct Due {
        Callback<void(Outcome)> on_finished;
        Outcome outcome = Outcome::done;
    };

    void advance(double seconds);
    void hold(Playing& run, Phase phase);
    bool hold_is_over(Playing& run, double seconds) const;
    bool announce_cover(Playing& run);
    void move(Playing& run, double seconds);
    void finish(Playing& run);
    void end(Outcome outcome, const Error& error = {});
    void fire_due();
    Step make_step();

    PlayerOptions options_;
    base::Recycler<RunLink> links_;
    base::Recycler<RunEnding> endings_;
    std::shared_ptr<ClearCount> clears_ = std::make_shared<ClearCount>(0);

    std::optional<Playing> run_;
    /// The last picture of a finished run that does not end on the live scene.
    std::shared_ptr<RunLink> parked_;
    std::vector<Due> due_;
    std::uint64_t requests_ = 0;
    bool closed_ = false;
};

} // namespace stillframe::play
