// The soak's game thread, which plays, stops and turns runs at random, a few frames ahead of the renderer.
#pragma once

#include "stress/channel.hpp"
#include "stress/dice.hpp"
#include "stress/ledger.hpp"

#include <atomic>
#include <thread>

namespace test {

class Game {
public:
    struct Cue {
        sf::Step step;
        /// Numbers the cross-fades that began on the live scene, whose pictures are easy to foresee. 0 for the rest.
        std::uint64_t cross_fade = 0;
        std::uint64_t clears = 0;
    };

    using Totals = std::map<sf::Outcome, std::uint64_t>;

    Game() : thread_([this] { play_until_closed(); }) {}
    ~Game() { cues_.close(); }

    Cue next_cue() { return cues_.receive(std::chrono::minutes(1)).value(); }
    /// Whether the step may draw nothing by now.
    bool cleared_since(const Cue& cue) const { return clears_ != cue.clears; }

    Totals finish() {
        cues_.close();
        thread_.join();
        EXPECT_TRUE(running_.empty()) << running_.size() << " runs never ended";
        return totals_;
    }

private:
    void play_until_closed() {
        sf::Player player({.cover_timeout = 0.2, .seed = 1});
        for (Cue cue; cues_.send(cue);) {
            if (dice_.one_in(10)) {
                act(player, cue.step.idle());
            }
            cue.step = player.tick(dice_.pick({0.0, 0.016, 0.016, 0.033, 5.0}));
            cue.cross_fade = player.playing() ? cross_fade_ : 0;
            cue.clears = clears_;
        }
    }

    void act(sf::Player& player, bool shows_live_scene) {
        const double seconds = dice_.pick({0.0, 0.1, 0.3});
        const std::uint64_t id = ++plays_;
        const std::uint32_t choice = dice_.below(shows_live_scene ? 16 : 12);
        cross_fade_ = choice < 3 ? cross_fade_ : 0;
        switch (choice) {
        case 0:
        case 1: player.release(); break;
        case 2: player.reverse(); break;
        case 3: player.stop(); break;
        case 4:
            ++clears_;
            player.force_clear();
            break;
        case 5: note(id, player.play(sf::presets::iris(seconds), watching(id, player))); break;
        case 6: note(id, player.fade_to_black(seconds, watching(id, player))); break;
        case 7: note(id, player.fade_from_black(seconds, watching(id, player))); break;
        case 8: note(id, player.change_scene(sf::presets::cross_fade(seconds), watching(id, player))); break;
        case 9: {
            const sf::Sequence blink{{{sf::presets::fade_out(seconds)}, {sf::presets::cross_fade(seconds)}}, 2};
            note(id, player.play_sequence(blink, watching(id, player)));
            break;
        }
        default:
            note(id, player.play(sf::presets::cross_fade(0.3), watching(id, player)));
            cross_fade_ = shows_live_scene ? id : 0;
        }
    }

    sf::PlayOptions watching(std::uint64_t id, sf::Player& player) {
        return {.on_covered =
                    [this, &player, covered = false]() mutable {
                        EXPECT_FALSE(std::exchange(covered, true)) << "a run was covered twice";
                        if (dice_.one_in(10)) {
                            player.stop();
                        }
                    },
                .on_finished =
                    [this, id](sf::Outcome outcome) {
                        const auto entry = running_.extract(id);
                        ASSERT_TRUE(entry) << "a run has ended twice";
                        EXPECT_EQ(entry.mapped().outcome(), outcome);
                        EXPECT_TRUE(succeeds(entry.mapped().error()));
                        ++totals_[outcome];
                    }};
    }

    void note(std::uint64_t id, const sf::Result<sf::Run>& run) {
        ASSERT_TRUE(succeeds(run));
        running_[id] = *run;
    }

    Dice dice_{0};
    Channel<Cue> cues_{2};
    std::atomic<std::uint64_t> clears_ = 0;
    std::uint64_t plays_ = 0;
    std::uint64_t cross_fade_ = 0;
    std::map<std::uint64_t, sf::Run> running_;
    Totals totals_;
    std::jthread thread_;
};

} // namespace test
