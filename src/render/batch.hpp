#pragma once

#include "play/run_link.hpp"
#include "render/pipelines.hpp"
#include "render/read_plan.hpp"
#include "render/read_state.hpp"
#include "render/still_state.hpp"

#include <algorithm>
#include <memory>
#include <vector>

namespace stillframe::render {

/// What a player is told when the batch is submitted.
struct Answer {
    std::shared_ptr<play::RunLink> run;
    std::uint64_t request = 0;
    Still captured;
};

/// A read that has been found valid, and what it has been given so far.
struct Admission {
    Image source;
    SharedStill still;
    ReadPlan plan;
    std::array<const Pipeline*, 2> pipelines{};
    std::uint64_t bytes = 0;
    bool direct = false;
    SharedStill scratch;
    Block snapshot;
    Block memory;
};

/// All that depends on one of the host's command buffers. Its Work owns it until that is submitted or thrown away.
struct Batch {
    /// Marks the batch as having commands.
    Recording& record() {
        recorded = true;
        return *recording;
    }

    /// Keeps `still` out of the pool until the GPU has finished.
    void hold(const SharedStill& still) {
        if (std::ranges::find(held, still) == held.end()) {
            held.push_back(still);
        }
    }

    void hold(const SharedPipeline& pipeline) {
        if (pipeline && std::ranges::find(pipelines, pipeline) == pipelines.end()) {
            pipelines.push_back(pipeline);
        }
    }

    std::unique_ptr<Recording> recording;
    bool recorded = false;
    bool open = false;
    /// Changes whenever its Work gives it up.
    std::atomic<std::uint64_t> life = 0;
    Backlog::Ticket ticket = 0;
    /// Under the pump's lock of the batches.
    std::uint32_t reserved_operations = 0;

    std::vector<SharedRead> reads;
    std::vector<SharedStill> held;
    std::vector<SharedPipeline> pipelines;
    std::vector<Answer> answers;
    /// Working space for the group that is being accepted.
    std::vector<Admission> admissions;
    /// Destroyed when the GPU has finished.
    std::vector<std::unique_ptr<Resource>> leftovers;
    /// What its direct reads have reserved of the frame budget.
    std::uint64_t direct_bytes = 0;
    /// What its reads hold of the memory cap.
    std::uint64_t read_memory = 0;
};

} // namespace stillframe::render
