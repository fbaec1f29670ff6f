// Plays, cancels, resizes, reads, recordings and teardowns, mixed at random on five threads.
#include "stress/clip.hpp"
#include "stress/game.hpp"

#include <malloc.h>

#include <cmath>
#include <iostream>

// NOLINTNEXTLINE(readability-identifier-naming): the sanitizers' name
extern "C" [[gnu::weak]] std::size_t __sanitizer_get_current_allocated_bytes();

namespace test {
namespace {

constexpr std::uint64_t memory_cap = 384 << 10;
/// Small, so that stills that were never given back would soon have draws refused.
constexpr std::uint64_t still_memory_cap = 512 << 10;
constexpr std::uint32_t laps = 8;

/// Of the whole process, so with the driver and its validation.
std::size_t heap_bytes() {
    if (__sanitizer_get_current_allocated_bytes != nullptr) {
        return __sanitizer_get_current_allocated_bytes();
    }
    const struct mallinfo2 heap = mallinfo2();
    return heap.uordblks + heap.hblkhd;
}

class Soak {
public:
    explicit Soak(Stage& stage) : stage_(stage) {
        attach();
        gpu_lock_.unlock();
        if (stage.abilities.submits_on_any_thread) {
            side_thread_ = std::jthread([this](const std::stop_token& stop) { run_side_camera(stop); });
        }
    }

    Soak(const Soak&) = delete;
    Soak& operator=(const Soak&) = delete;

    /// The stage's Gpu outlives the buffers and callbacks of the reads, so none may still be on its way.
    ~Soak() {
        side_thread_ = {};
        take_stock();
    }

    void play(std::uint32_t frames) {
        for (std::uint32_t i = 0; i < frames && !testing::Test::HasFailure(); ++i) {
            end_frame(record_frame(!dice_.one_in(25)));
        }
    }

    /// Destroys the Gpu with reads on their way, pixels borrowed, a Work open and the game going on.
    void replace_gpu() {
        const std::lock_guard lock(gpu_lock_);
        const Frame open = record_frame(false);
        stage_.gpu() = {};
        end_frame(open);
        await_all_reads();
        attach();
    }

    /// Brings all to rest, checks that it adds up, and gives the size of the heap.
    std::size_t take_stock() {
        const std::lock_guard lock(gpu_lock_);
        sf::Gpu& gpu = stage_.gpu();
        EXPECT_TRUE(succeeds(gpu.drain()));
        await_all_reads();
        review_clip();
        ledger_.audit(gpu.counters(), totals_at_attach_);
        EXPECT_LE(gpu.counters().peak_read_memory, memory_cap);
        EXPECT_EQ(preloads_, 0) << "on_ready has not fired";
        EXPECT_TRUE(sf::test::eventually([&] { return gpu.counters().read_memory_in_use == 0; }));
        gpu.trim();
        EXPECT_EQ(gpu.counters().read_memory, 0);
        stage_.rest();
        return heap_bytes();
    }

    /// Fails unless all that was meant to happen did.
    void report(std::ostream& out) {
        Game::Totals runs = game_.finish();
        const Ledger::Totals reads = ledger_.totals();
        const auto tell = [&](std::uint64_t count, const char* what) {
            EXPECT_GT(count, 0) << what;
            out << count << ' ' << what << ", ";
        };
        tell(frame_, "frames");
        tell(reads.done, "reads done");
        tell(reads.cancelled, "cancelled");
        tell(reads.refused, "refused");
        out << reads.dropped << " dropped, "; // Whether any is depends on how the threads interleave.
        tell(runs[sf::Outcome::done], "runs done");
        tell(runs[sf::Outcome::cancelled], "cancelled");
        tell(runs[sf::Outcome::replaced], "replaced");
        tell(cross_fades_checked_, "frames of cross-fades checked");
        tell(pictures_, "pictures recorded");
    }

private:
    struct Frame {
        bool submits = true;
        std::uint64_t cross_fade = 0;
    };

    void attach() {
        stage_.attach({.memory_cap = memory_cap,
                       .still_memory_cap = still_memory_cap,
                       .frame_budget = dice_.pick<std::uint64_t>({8192, 8192, 16384, 0}),
                       .works_in_flight = dice_.pick({1U, 0U})});
        totals_at_attach_ = ledger_.totals();
    }

    Frame record_frame(bool submits) {
        const Game::Cue cue = game_.next_cue();
        sf::Work& work = camera_.begin(frame_);
        if (dice_.one_in(200)) {
            warm_up();
        }
        if (submits) {
            record_clip();
        }
        camera_.read_at_random();
        if (frame_ % 150 == 100) {
            camera_.flood();
        }
        const sf::Still frozen = cue.step.frozen();
        EXPECT_TRUE(succeeds(work.draw(cue.step, camera_.image()))) << "in frame " << frame_;
        if (cue.cross_fade != 0 && cue.cross_fade == cross_fade_ && frozen.ready() && !game_.cleared_since(cue)) {
            check_cross_fade(frozen, cue.step.progress());
        }
        return {submits, cue.cross_fade};
    }

    void end_frame(const Frame& frame) {
        camera_.end(frame.submits);
        if (frame.submits && frame.cross_fade != cross_fade_) {
            cross_fade_ = frame.cross_fade;
            first_of_cross_fade_ = camera_.scene();
        }
        if (++frame_ % 2 == 0 && side_thread_.joinable()) {
            side_frames_.send(frame_);
        }
    }

    /// The still must be the run's first frame to be submitted, and the screen its blend with the live scene.
    void check_cross_fade(const sf::Still& frozen, float progress) {
        Expected still = first_of_cross_fade_;
        still.frame = frame_;
        camera_.read(frozen, {.output = sf::Output::raw}, still);
        ++cross_fades_checked_;
        if (!stage_.abilities.has_pixels) {
            return;
        }
        Expected screen = camera_.scene();
        for (std::size_t i = 0; i < screen.color.size(); ++i) {
            screen.color[i] =
                static_cast<std::uint8_t>(std::lround(std::lerp(still.color[i], screen.color[i], progress)));
        }
        screen.tolerance = 1;
        // Near its start, a run shows its first picture while the effect compiles.
        screen.other_color = progress <= 0.125F ? std::optional(still.color) : std::nullopt;
        camera_.read(camera_.image(), {}, screen);
    }

    void warm_up() {
        EXPECT_TRUE(succeeds(stage_.gpu().warm_up_read(camera_.image(), {}, 2)));
        ++preloads_;
        EXPECT_TRUE(succeeds(
            stage_.gpu().preload({sf::presets::cross_fade()}, camera_.image(), [this](const sf::Status& status) {
                EXPECT_TRUE(status.error().code() == sf::ErrorCode::closed || succeeds(status));
                --preloads_;
            })));
    }

    void record_clip() {
        if (clip_ && clip_->finished()) {
            review_clip();
        }
        if (!clip_ && dice_.one_in(150)) {
            clip_.emplace(ledger_, dice_.pick({sf::RecordMode::offline, sf::RecordMode::real_time}), 10);
        }
        if (clip_ && clip_->wants_more()) {
            clip_->add_frame(camera_);
        }
    }

    void review_clip() {
        pictures_ += clip_ ? clip_->review() : 0;
        clip_.reset();
    }

    void await_all_reads() {
        camera_.clear();
        side_camera_.clear();
        EXPECT_TRUE(sf::test::eventually([&] { return ledger_.all_ended(); })) << "a read never ended";
    }

    void run_side_camera(const std::stop_token& stop) {
        Dice dice(5);
        while (!stop.stop_requested()) {
            const auto frame = side_frames_.receive(std::chrono::milliseconds(10));
            const std::shared_lock lock(gpu_mutex_, std::try_to_lock);
            if (frame && lock) {
                side_camera_.begin(*frame);
                side_camera_.read_at_random();
                side_camera_.end(!dice.one_in(10));
            }
        }
    }

    Stage& stage_;
    std::shared_mutex gpu_mutex_;
    std::unique_lock<std::shared_mutex> gpu_lock_{gpu_mutex_};
    Ledger ledger_;
    Ledger::Totals totals_at_attach_;
    Audience audience_{stage_, gpu_mutex_, ledger_};
    Camera camera_{stage_, ledger_, audience_, 0};
    Camera side_camera_{stage_, ledger_, audience_, 1};
    Game game_;
    std::optional<Clip> clip_;

    Dice dice_{6};
    std::uint64_t frame_ = 0;
    std::uint64_t cross_fade_ = 0;
    Expected first_of_cross_fade_;
    std::uint64_t cross_fades_checked_ = 0;
    std::uint64_t pictures_ = 0;
    std::atomic<int> preloads_ = 0;
    Channel<std::uint64_t> side_frames_{4};
    std::jthread side_thread_;
};

class Soaking : public sf::test::InFolder, public testing::WithParamInterface<StageMaker> {};
INSTANTIATE_TEST_SUITE_P(, Soaking, testing::ValuesIn(every_stage()), testing::PrintToStringParamName());

TEST_P(Soaking, KeepsMemoryFlatPixelsRightAndOutcomesWhole) {
    const std::uint32_t frames_per_lap = setting("STILLFRAME_SOAK_FRAMES", 800) / laps;
    const auto stage = GetParam().make();
    // A real driver compiles its shaders again for each.
    const std::uint32_t gpus_per_lap = std::max(frames_per_lap / (stage->abilities.has_pixels ? 1250 : 50), 1U);
    Soak soak(*stage);
    std::array<std::size_t, laps> heap{};
    for (std::uint32_t lap = 0; lap < laps; ++lap) {
        // One Gpu serves the first half, since a teardown would hide what piles up in it.
        for (std::uint32_t i = 0; i < gpus_per_lap; ++i) {
            soak.play(frames_per_lap / gpus_per_lap / 2);
            soak.take_stock();
            soak.play(frames_per_lap / gpus_per_lap / 2);
            if (lap >= laps / 2) {
                soak.replace_gpu();
            }
        }
        heap[lap] = soak.take_stock();
    }
    std::cout << GetParam() << ": ";
    soak.report(std::cout);
    std::cout << "heap in KiB after each lap:";
    for (const std::size_t bytes : heap) {
        std::cout << ' ' << bytes / 1024;
    }
    std::cout << '\n' << std::flush; // A full run takes many minutes.

    // A driver keeps megabytes for each shader, from its first use until some time after its last.
    constexpr std::size_t own_noise = 512 << 10;
    const std::size_t noise = stage->abilities.has_pixels ? 40 << 20 : own_noise;
    const bool has_used_every_shader = frames_per_lap >= 5000;
    const std::size_t per_lap = (has_used_every_shader ? own_noise : noise) / 2;
    // A leak shows in every lap, where a pool that meets a new peak takes one step.
    EXPECT_TRUE(heap[2] <= heap[1] + per_lap || heap[3] <= heap[2] + per_lap) << "the heap grows with the frames";
    EXPECT_LE(heap[7], heap[4] + noise) << "the heap grows with each Gpu";
}

} // namespace
} // namespace test
