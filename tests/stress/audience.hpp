// The soak's two threads that receive reads: one borrows pixels, and one meddles with the handles and the Gpu.
#pragma once

#include "stress/channel.hpp"
#include "stress/dice.hpp"
#include "stress/ledger.hpp"

#include <shared_mutex>
#include <thread>

namespace test {

class Audience {
public:
    /// Whoever destroys the stage's Gpu holds `gpu_mutex` alone.
    Audience(Stage& stage, std::shared_mutex& gpu_mutex, Ledger& ledger)
        : stage_(stage), gpu_mutex_(gpu_mutex), ledger_(ledger),
          consumer_([this](const std::stop_token& stop) { consume(stop); }),
          meddler_([this](const std::stop_token& stop) { meddle(stop); }) {}

    sf::Callback<void(sf::ReadResult)> callback() {
        return [this](sf::ReadResult result) { arrivals_.send({ledger_.close(result), std::move(result.pixels)}); };
    }

    /// The read may be cancelled, waited for, and taken if it is polled.
    void hand_over(sf::Read read) { handles_.send(std::move(read)); }

    /// Takes a polled read's result, if it has ended.
    void collect(sf::Read& read) {
        if (const auto result = read.take()) {
            verify(result->pixels, ledger_.close(*result));
        }
    }

private:
    struct Arrival {
        Expected expected;
        sf::Pixels pixels;
    };

    static constexpr std::chrono::milliseconds a_moment{1};

    /// Looks again before it lets go, since borrowed memory must not be reused.
    void consume(const std::stop_token& stop) {
        Dice dice(1);
        std::vector<Arrival> hoard;
        for (bool more = true; more || !stop.stop_requested();) {
            auto arrival = arrivals_.receive(a_moment);
            more = arrival.has_value();
            if (more) {
                verify(arrival->pixels, arrival->expected);
                hoard.push_back(std::move(*arrival));
            }
            if (!more || dice.one_in(12)) {
                for (const Arrival& held : hoard) {
                    verify(held.pixels, held.expected);
                }
                hoard.clear();
            }
        }
    }

    void meddle(const std::stop_token& stop) {
        Dice dice(2);
        std::vector<sf::Read> reads;
        while (!stop.stop_requested()) {
            if (auto read = handles_.receive(a_moment)) {
                if (dice.one_in(4) && read->cancel()) {
                    EXPECT_EQ(read->outcome(), sf::Outcome::cancelled);
                }
                reads.push_back(std::move(*read));
            }
            if (!reads.empty() && dice.one_in(4)) {
                reads.front().wait(std::chrono::milliseconds(dice.one_in(10) ? 1 : 0));
            }
            std::erase_if(reads, [this](sf::Read& read) {
                const bool ended = read.outcome().has_value();
                collect(read);
                return ended;
            });
            if (stage_.abilities.calls_on_any_thread) {
                use_gpu(dice);
            }
        }
    }

    void use_gpu(Dice& dice) {
        const std::shared_lock lock(gpu_mutex_, std::try_to_lock);
        if (!lock) {
            return;
        }
        if (dice.one_in(3)) {
            EXPECT_TRUE(succeeds(stage_.gpu().poll()));
        } else if (dice.one_in(300)) {
            stage_.gpu().trim();
        } else if (dice.one_in(30)) {
            stage_.stumble();
        }
    }

    Stage& stage_;
    std::shared_mutex& gpu_mutex_;
    Ledger& ledger_;
    Channel<Arrival> arrivals_;
    Channel<sf::Read> handles_;
    std::jthread consumer_;
    std::jthread meddler_;
};

} // namespace test
