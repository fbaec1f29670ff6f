// The speed targets, each measured by one function.
#pragma once

#include "report.hpp"

#include <array>
#include <filesystem>
#include <functional>

namespace bench {

struct Settings {
    Report& report;
    /// 1080p and 4K, except in a smoke run.
    std::array<Size, 2> sizes;
    bool smoke = false;
    bool gpu_rows_on_software = false;
    bool all_effects = false;
    std::filesystem::path program_folder;
    /// Of game frames to encode. Empty if there is none.
    std::filesystem::path frames_folder;

    /// How often to repeat something.
    std::uint32_t times(std::uint32_t usual, std::uint32_t in_smoke_run) const { return smoke ? in_smoke_run : usual; }

    /// Fills `row` by `measure`, unless it needs a GPU that is not there, and reports it. A failure misses the row.
    void run(Row row, const std::function<void(Row&)>& measure) const {
        try {
            if (!row.needs_gpu || !row.software || gpu_rows_on_software) {
                measure(row);
                row.require(row.pictures_verified > 0 || !row.lacking.empty(), "no picture was verified");
            }
        } catch (const std::exception& failure) {
            row.require(false, failure.what());
        }
        report.add(row);
    }
};

/// For the rows of one graphics API.
struct Bench : private Settings {
    Bench(const Settings& settings, Api& chosen) : Settings(settings), api(chosen) {}

    using Settings::all_effects, Settings::program_folder, Settings::sizes, Settings::smoke, Settings::times;

    bool software() const { return api.device().software; }
    bool on_vulkan() const { return api.device().api == "Vulkan"; }

    void run(Row row, const std::function<void(Row&)>& measure) const {
        row.api = api.device().api;
        row.software = software();
        Settings::run(std::move(row), [&](Row& filled) {
            measure(filled);
            api.check();
        });
    }

    Api& api;
};

/// The effects that stand for all where time is short: the cheapest, two common ones and two of the dearest.
inline bool is_typical(std::string_view effect) {
    return effect == "fade" || effect == "iris" || effect == "dissolve" || effect == "shatter" || effect == "page_turn";
}

/// Calls `take_turn(contender)` for each in every round. Each round starts one further on, so no place is favoured.
template <class Function>
void interleave(std::uint32_t rounds, std::size_t contenders, Function take_turn) {
    for (std::size_t round = 0; round < rounds; ++round) {
        for (std::size_t place = 0; place < contenders; ++place) {
            take_turn((round + place) % contenders);
        }
    }
}

// drawing.cpp
void measure_idle_frame(const Bench& bench);
void measure_freeze(const Bench& bench);
void measure_effects(const Bench& bench);

// reading.cpp
void measure_read_cpu_time(const Bench& bench);
void measure_read_latency(const Bench& bench);
void measure_added_frame_time(const Bench& bench);
void measure_throughput(const Bench& bench);
void measure_memory(const Bench& bench);
void chart_frame_times(const Bench& bench, const std::filesystem::path& file);

// files.cpp
void measure_encoders(const Settings& bench);
void measure_saving(const Bench& bench);
void measure_render_command(const Bench& bench);

// sfml.cpp. No other OpenGL context may be current.
void measure_sfml_screenshot(const Settings& bench);

} // namespace bench
