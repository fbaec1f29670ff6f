#pragma once

#include "core/fake_gpu.hpp"

#include <gmock/gmock.h>

#include <string>

namespace test {

inline constexpr double sixtieth = 1.0 / 60;

/// A player, a warm fake Gpu to answer it, and a list of what happened.
class Playing : public testing::Test {
protected:
    Playing() {
        for (const sf::Preset& preset : {sf::presets::cross_fade(), sf::presets::fade_out(), sf::presets::fade_in()}) {
            EXPECT_TRUE(gpu.warm_up(preset, FakeImage{}));
        }
    }

    sf::PlayOptions noted(const std::string& run) {
        return {.on_covered = [this, run] { events.push_back(run + " covered"); },
                .on_finished = [this, run](sf::Outcome outcome) { events.push_back(run + " " + name(outcome)); }};
    }

    sf::Step frame(double seconds = sixtieth) {
        sf::Step step = player.tick(seconds);
        gpu.show(step);
        return step;
    }

    FakeDevice device;
    FakeGpu gpu{device};
    std::vector<std::string> events;
    sf::Player player{{.max_step = 1.0 / 30}};
};

} // namespace test
