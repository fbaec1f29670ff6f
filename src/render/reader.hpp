#pragma once

#include "render/pump.hpp"
#include "render/read_plan.hpp"

#include <list>
#include <mutex>
#include <span>
#include <tuple>

namespace stillframe::render {

/// Accepts reads: finds their path and their memory, and records their snapshots. Any thread, each with its own batch.
class Reader {
public:
    Reader(Resources& resources, Scheduler& scheduler, Pump& pump, const GpuOptions& options)
        : resources_(resources), scheduler_(scheduler), pump_(pump), options_(options) {}

    /// Accepts all or none. A nonzero `stream` takes the place of the members' own.
    Status read(Batch& batch, std::span<GroupRead> group, std::uint64_t stream, Stamp stamp,
                const std::weak_ptr<Context>& context);

    Status warm_up(const Image& source, const ReadRequest& request, std::uint32_t count);
    std::uint32_t warmed_reads();
    void forget_warm_up();

private:
    /// Reads that were warmed up. One of the same kind at a similar size replaces it.
    struct Demand {
        /// View, format, whether the source is a still, output, and the size that was asked for.
        std::tuple<std::uint32_t, Format, bool, Output, Size> kind;
        Admission model;
        std::uint32_t count = 0;
    };

    Status plan(Admission& admission, const ReadRequest& request);
    Status plan(Admission& admission, const GroupRead& member, const Batch& batch);
    bool prefers_direct(const Admission& admission, bool waits_alone) const;
    Status take_scratch(Admission& admission, bool warming);
    Status take_memory(std::span<Admission> admissions, bool warming);
    Status admit(const Batch& batch, std::span<Admission> admissions, Overflow overflow);
    Status wait_for_memory(std::span<Admission> admissions);
    Status record(Batch& batch, const Admission& admission);

    Resources& resources_;
    Scheduler& scheduler_;
    Pump& pump_;
    const GpuOptions& options_;
    std::mutex demands_mutex_;
    std::list<Demand> demands_;
};

} // namespace stillframe::render
