#pragma once

#include "common/failure.hpp"
#include "core/fake_gpu.hpp"
#include "stress/stage.hpp"

#include <gtest/gtest.h>

namespace test {

class FakeStage final : public Stage {
public:
    FakeStage(sf::ReadPath path, bool transfer_queue, bool queues_locked)
        : Stage({.submits_on_any_thread = queues_locked, .has_pixels = false}), path_(path) {
        device_.transfer_queue = transfer_queue;
        device_.queues_locked = queues_locked;
    }
    ~FakeStage() override {
        gpu_ = {};
        EXPECT_EQ(device_.live_resources, 0);
    }

    void attach(sf::GpuOptions options) override {
        options.read_path = path_;
        gpu_ = FakeGpu(device_, options);
    }
    sf::Gpu& gpu() override { return gpu_; }
    std::unique_ptr<Lane> make_lane(std::uint32_t view) override { return std::make_unique<Loop>(*this, view); }

    void stumble() override {
        device_.stalled = true;
        std::this_thread::sleep_for(std::chrono::microseconds(200));
        device_.stalled = false;
        device_.stalled.notify_all();
    }
    void rest() override { device_.take_draws(); }

private:
    class Loop final : public Lane {
    public:
        Loop(FakeStage& stage, std::uint32_t view) : stage_(stage), image_{.view = view} {}

        void resize(sf::Size size) override { image_.size = size; }
        sf::ImageRef image() const override { return image_; }
        sf::Work& begin(std::uint64_t frame) override {
            // No host runs far ahead of its GPU.
            frames_ahead_ = stage_.device_.stalled ? frames_ahead_ + 1 : 0;
            if (frames_ahead_ > 3) {
                stage_.device_.stalled.wait(true);
            }
            return work_ = stage_.gpu_.record({.number = frame});
        }
        void paint(Rgb color) override { image_.content = color[0]; }
        sf::Status submit() override { return work_.submitted(); }
        void throw_away() override { work_ = {}; }

    private:
        FakeStage& stage_;
        std::uint32_t frames_ahead_ = 0;
        FakeImage image_;
        FakeWork work_;
    };

    sf::ReadPath path_;
    FakeDevice device_;
    FakeGpu gpu_;
};

} // namespace test
