// A Director and a Renderer, ticked in the plugin's order, with a log of what the Director asked for.
#pragma once

#include "glue/director.hpp"
#include "glue/renderer.hpp"

#include <string>
#include <vector>

namespace test {

namespace unreal = stillframe::unreal;

/// Eight ticks long.
inline unreal::Leg leg_of(bool captures, const stillframe::Effect& effect = stillframe::effects::fade()) {
    unreal::Leg leg{.step = {unreal::preset_for(effect, captures, {0, 0, 1})},
                    .props = std::make_shared<unreal::Props>()};
    leg.step.preset.seconds = 0.25;
    return leg;
}

class Theatre : public unreal::Stagehand {
public:
    explicit Theatre(unreal::Device& device)
        : renderer(device,
                   {.on_error = [this](const stillframe::Error& error) { errors.emplace_back(error.message()); }}) {}
    ~Theatre() override { director.close(); }

    void tick(bool paused = false) {
        renderer.show(director.tick(1.0 / 32, paused));
        renderer.collect();
        renderer.advance();
    }

    /// Logs `node:pin`.
    unreal::Waiter waiter(const std::string& node) {
        return [this, node](unreal::Pin pin) {
            log.push_back(node + std::array{":covered", ":completed", ":cancelled"}[static_cast<std::size_t>(pin)]);
        };
    }

    void announce(unreal::Event event, float value) override {
        events.emplace_back(event, value);
        if (on_event) {
            on_event(event);
        }
    }
    void report(const stillframe::Error& error) override { errors.emplace_back(error.message()); }
    void open_level(const std::string& level) override { log.push_back("open " + level); }
    void start_sound(const unreal::Props& props, float /*volume*/, float /*pitch*/) override { sounding = &props; }
    void stop_sound() override { sounding = nullptr; }
    std::shared_ptr<unreal::CaptureOrder> order_material_frame(const unreal::Leg& /*leg*/) override {
        return material_frames.emplace_back(order_frame());
    }

    std::function<std::shared_ptr<unreal::CaptureOrder>()> order_frame;
    std::function<void(unreal::Event)> on_event;
    std::vector<std::shared_ptr<unreal::CaptureOrder>> material_frames;
    std::vector<std::string> log;
    std::vector<std::string> errors;
    std::vector<std::pair<unreal::Event, float>> events;
    const unreal::Props* sounding = nullptr;
    unreal::Renderer renderer;
    unreal::Director director{*this};
};

} // namespace test
