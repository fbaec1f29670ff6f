// The speed targets, each measured by one function.
#pragma once

#include "peer.hpp"
#include "report.hpp"

#include <array>
#include <filesystem>
#include <functional>

namespace bench {

struct Bench {
    const host::Device& device;
    Report& report;
    /// 1080p and 4K, except in a smoke run.
    std::array<Size, 2> sizes;
    bool smoke = false;
    bool gpu_rows_on_software = false;
    /// Null without libplacebo.
    const Peer* peer = nullptr;
    std::filesystem::path program_folder;
    /// Of game frames to encode. Empty if there is none.
    std::filesystem::path frames_folder;

    /// How often to repeat something.
    std::uint32_t times(std::uint32_t usual, std::uint32_t in_smoke_run) const { return smoke ? in_smoke_run : usual; }

    /// Fills `row` by `measure`, unless it needs a GPU that is not there, and reports it. A failure misses the row.
    void run(Row row, const std::function<void(Row&)>& measure) const {
        try {
            if (!row.needs_gpu || !device.is_software() || gpu_rows_on_software) {
                measure(row);
                row.require(row.pictures_verified > 0 || !row.lacking.empty(), "no picture was verified");
            }
        } catch (const std::exception& failure) {
            row.require(false, failure.what());
        }
        report.add(row);
    }
};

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

// files.cpp
void measure_encoders(const Bench& bench);
void measure_saving(const Bench& bench);
void measure_render_command(const Bench& bench);

} // namespace bench
