#include "render/reader.hpp"

#include "base/hot_code.hpp"
#include "base/text.hpp"
#include "render/access.hpp"
#include "render/image.hpp"

#include <algorithm>
#include <utility>

namespace stillframe::render {
namespace {

using base::make_error;

/// The pack shader addresses bytes with signed 32-bit numbers.
constexpr std::uint64_t largest_read_bytes = (2ULL << 30) - (64ULL << 10);

STILLFRAME_EACH_FRAME std::uint64_t memory_needed(std::span<const Admission> admissions) {
    std::uint64_t needed = 0;
    for (const Admission& admission : admissions) {
        needed += BufferPool::block_bytes(admission.bytes) * (admission.direct ? 1 : 2);
    }
    return needed;
}

bool at_cap(const Status& status) {
    return status.error().code() == ErrorCode::memory_cap;
}

Error beyond_cap(std::uint64_t needed, std::uint64_t cap) {
    return make_error(ErrorCode::too_large, "the read needs ", needed,
                      " bytes with its snapshot, more than the whole memory_cap of ", cap);
}

} // namespace

STILLFRAME_EACH_FRAME Status Reader::plan(Admission& admission, const ReadRequest& request) {
    const Capabilities& device = resources_.backend->capabilities();
    auto planned = plan_read(admission.source, request, *resources_.backend);
    if (!planned) {
        return planned;
    }
    admission.plan = *planned;
    admission.bytes = planned->layout.byte_size();
    if (const auto limit = std::min({options_.memory_cap, device.max_buffer_bytes, largest_read_bytes});
        admission.bytes > limit) {
        return make_error(ErrorCode::too_large, "a ", planned->layout.size, " read as ", planned->layout.format,
                          " needs ", admission.bytes, " bytes, more than ",
                          limit == options_.memory_cap ? "the whole memory_cap of " : "one read's limit of ", limit);
    }
    if (request.destination.data() != nullptr && request.destination.size() < admission.bytes) {
        return make_error(ErrorCode::out_of_range, "destination holds ", request.destination.size(),
                          " bytes, but the read needs ", admission.bytes);
    }
    for (std::size_t i = 0; i < planned->plane_count; ++i) {
        auto pipeline = resources_.pipelines.get(planned->planes[i].conversion);
        if (!pipeline) {
            return pipeline;
        }
        admission.pipelines[i] = pipeline->get();
    }
    return {};
}

STILLFRAME_EACH_FRAME Status Reader::plan(Admission& admission, const GroupRead& member, const Batch& batch) {
    if (const auto* still = std::get_if<Still>(&member.source)) {
        auto state = usable_still(*still, resources_.surfaces, &batch, "source");
        if (!state) {
            return state;
        }
        admission.still = *state;
        admission.source = admission.still->image;
    } else {
        auto image = adopt_image(*resources_.backend,
                                 {*std::get_if<ImageRef>(&member.source), "source", ImageRole::read_source});
        if (!image) {
            return image;
        }
        admission.source = *image;
    }
    return plan(admission, member.request);
}

bool Reader::prefers_direct(const Admission& admission, bool waits_alone) const {
    if (options_.read_path != ReadPath::automatic) {
        return options_.read_path == ReadPath::direct;
    }
    return resources_.backend->capabilities().unified_memory || admission.bytes <= tiny_read_bytes || waits_alone;
}

STILLFRAME_EACH_FRAME Status Reader::take_scratch(Admission& admission, bool warming) {
    if (!admission.plan.needs_scratch) {
        return {};
    }
    auto scratch =
        resources_.make_still(admission.source, {SurfaceRole::Use::read_scratch, admission.source.view}, warming);
    admission.scratch = *scratch;
    return scratch;
}

/// Takes all of it or none.
STILLFRAME_EACH_FRAME Status Reader::take_memory(std::span<Admission> admissions, bool warming) {
    const auto take_all = [&]() STILLFRAME_EACH_FRAME -> Status {
        for (Admission& admission : admissions) {
            auto snapshot = admission.direct ? Block() : resources_.buffers->take(Memory::device, admission.bytes);
            // Pinning CPU memory is slow, and a staged read does not need it until its first slice.
            const bool here = admission.direct || warming || resources_.backend->capabilities().one_thread;
            base::Worker* worker = here ? nullptr : &resources_.worker;
            auto memory =
                snapshot ? resources_.buffers->take(Memory::readback, admission.bytes, worker) : snapshot.error();
            if (!memory) {
                for (Admission& other : admissions) {
                    other.snapshot = {};
                    other.memory = {};
                }
                return memory;
            }
            admission.snapshot = std::move(*snapshot);
            admission.memory = std::move(*memory);
        }
        return {};
    };
    Status taken = take_all();
    if (const auto pool = resources_.buffers->figures(); at_cap(taken) && pool.bytes_in_use == 0 && pool.bytes > 0) {
        // Nothing is in use, so idle blocks of the wrong size or kind are what is in the way.
        resources_.buffers->trim();
        taken = take_all();
    }
    return taken;
}

Status Reader::wait_for_memory(std::span<Admission> admissions) {
    Status taken = Error::fixed(ErrorCode::memory_cap, "");
    const auto has_room = [&] {
        taken = pump_.health();
        taken = taken ? take_memory(admissions, false) : taken;
        return !at_cap(taken);
    };
    // Patience starts anew whenever a read ends, so a slow consumer is not taken for a stuck one.
    for (;;) {
        const std::uint64_t in_use = resources_.buffers->figures().bytes_in_use;
        if (pump_.wait_until(has_room, options_.consumer_timeout)) {
            return taken;
        }
        if (resources_.buffers->figures().bytes_in_use == in_use) {
            return Error::fixed(ErrorCode::timeout, "memory_cap stayed used up for the whole consumer_timeout: are "
                                                    "pixels being held, or polled reads not taken, or do slices need a "
                                                    "queue lock to be sent from this thread?");
        }
    }
}

STILLFRAME_EACH_FRAME Status Reader::admit(const Batch& batch, std::span<Admission> admissions, Overflow overflow) {
    const std::uint64_t needed = memory_needed(admissions);
    const std::uint64_t cap = options_.memory_cap;
    if (needed > cap) {
        return beyond_cap(needed, cap);
    }
    Status taken = take_memory(admissions, false);
    while (at_cap(taken) && overflow == Overflow::drop_oldest) {
        const std::uint64_t wanted = resources_.buffers->figures().bytes_in_use + needed;
        if (wanted <= cap || !scheduler_.drop_oldest(wanted - cap)) {
            break;
        }
        taken = take_memory(admissions, false);
    }
    if (at_cap(taken) && overflow == Overflow::wait) {
        taken = batch.read_memory + needed > cap
                    ? Error::fixed(ErrorCode::not_submitted, "this Work's own reads use up memory_cap, so waiting for "
                                                             "memory before it is submitted could never end")
                    : wait_for_memory(admissions);
        scheduler_.count_refused(taken ? 0 : admissions.size());
    } else if (at_cap(taken)) {
        scheduler_.count_refused(admissions.size());
    }
    for (Admission& admission : admissions) {
        taken = taken ? take_scratch(admission, false) : taken;
    }
    return taken;
}

STILLFRAME_EACH_FRAME Status Reader::record(Batch& batch, const Admission& admission) {
    const ReadPlan& plan = admission.plan;
    const Block& block = admission.direct ? admission.memory : admission.snapshot;
    if (admission.still) {
        batch.hold(admission.still);
    }
    if (plan.plane_count == 0) {
        Image rows = admission.source;
        rows.origin = plan.rows_in_order ? Origin::top_left : Origin::bottom_left;
        return batch.record().copy_rows(rows, plan.aspect, block.buffer(), block.offset(), plan.layout.pitch);
    }
    Status status;
    if (admission.scratch) {
        batch.hold(admission.scratch);
        status = batch.record().snapshot(admission.source, *admission.scratch->image.surface);
    }
    const Image& sampled = admission.scratch ? admission.scratch->image : admission.source;
    std::array<PackPass, 8> passes;
    std::size_t count = 0;
    for (std::size_t i = 0; i < plan.plane_count; ++i) {
        PackBands bands(plan.planes[i], sampled, plan, block.offset(),
                        resources_.backend->capabilities().max_pack_bytes);
        while (status && !bands.done()) {
            passes[count] = bands.next();
            passes[count++].pipeline = admission.pipelines[i];
            if (count == passes.size() || (bands.done() && i + 1 == plan.plane_count)) {
                status =
                    batch.record().pack(sampled, plan.aspect, {passes.data(), std::exchange(count, 0)}, block.buffer());
            }
        }
    }
    return status;
}

STILLFRAME_EACH_FRAME Status Reader::read(Batch& batch, std::span<GroupRead> group, std::uint64_t stream, Stamp stamp,
                                          const std::weak_ptr<Context>& context) {
    // Taken out of the batch, since a callback that fires during a wait may read through the same Work.
    std::vector<Admission> admissions = std::move(batch.admissions);
    admissions.resize(group.size());
    Status status;
    std::uint64_t direct_bytes = 0;
    const std::uint64_t batch_life = batch.life;
    // A thread that may not submit could wait for ever for slices, if the thread that may is waiting for it.
    const bool waits_alone = group.front().request.overflow == Overflow::wait && pump_.submits_elsewhere();
    for (std::size_t i = 0; status && i < group.size(); ++i) {
        Admission& admission = admissions[i];
        status = plan(admission, group[i], batch);
        admission.direct =
            status && prefers_direct(admission, waits_alone) && scheduler_.reserve_direct(admission.bytes, stamp.frame);
        direct_bytes += admission.direct ? admission.bytes : 0;
    }
    status = status ? admit(batch, admissions, group.front().request.overflow) : status;
    if (batch.life != batch_life) {
        scheduler_.release_direct(direct_bytes);
        return Error::fixed(ErrorCode::closed,
                            "a callback ended the Work, or destroyed its Gpu, while this read waited");
    }
    const bool admitted = status.ok();
    for (const Admission& admission : admissions) {
        status = status ? record(batch, admission) : status;
    }
    for (std::size_t i = 0; admitted && i < group.size(); ++i) {
        const SharedRead& read = batch.reads.emplace_back(scheduler_.make_read());
        read->snapshot = std::move(admissions[i].snapshot);
        read->memory = std::move(admissions[i].memory);
        read->bytes = admissions[i].bytes;
        read->sent = admissions[i].direct ? read->bytes : 0;
        read->batch = &batch;
        if (!status) {
            // The driver failed midway. The read was never accepted, but recorded commands may write its memory.
            read->stage = ReadState::Stage::ended;
            continue;
        }
        ReadRequest& request = group[i].request;
        read->context = context;
        read->layout = admissions[i].plan.layout;
        read->stamp = stamp;
        read->requested = std::chrono::steady_clock::now();
        read->destination = request.destination;
        read->stream = stream != 0 ? stream : request.stream;
        // Dropping one member would break up a group.
        read->droppable = request.overflow == Overflow::drop_oldest && group.size() == 1;
        read->polled = !request.on_done;
        read->on_done = std::move(request.on_done);
        read->result.tag = request.tag;
        group[i].read = Access::read(read);
    }
    if (admitted) {
        batch.direct_bytes += direct_bytes;
        batch.read_memory += memory_needed(admissions);
        scheduler_.count_accepted(status ? group.size() : 0);
    } else {
        scheduler_.release_direct(direct_bytes);
    }
    admissions.clear();
    batch.admissions = std::move(admissions);
    return status;
}

Status Reader::warm_up(const Image& source, const ReadRequest& request, std::uint32_t count) {
    Demand demand{{source.view, source.format, source.surface != nullptr, request.output, request.size}, {}, count};
    Admission& model = demand.model;
    model.source = source;
    if (Status planned = plan(model, request); !planned) {
        return planned;
    }
    model.direct = prefers_direct(model, false) && model.bytes <= options_.frame_budget;
    if (const auto needed = memory_needed({&model, 1}); needed > options_.memory_cap) {
        return beyond_cap(needed, options_.memory_cap);
    }
    const std::lock_guard lock(demands_mutex_);
    demands_.remove_if(
        [&](const Demand& old) { return old.kind == demand.kind && could_be_resize(old.model.bytes, model.bytes); });
    demands_.push_front(std::move(demand));

    // All that was ever warmed up is taken at once, so that the pools end up with enough for all of it.
    std::vector<Admission> admissions;
    for (const Demand& each : demands_) {
        for (std::uint32_t i = 0; i < each.count; ++i) {
            Admission& admission = admissions.emplace_back(Admission{.source = each.model.source,
                                                                     .plan = each.model.plan,
                                                                     .bytes = each.model.bytes,
                                                                     .direct = each.model.direct});
            Status status = take_memory({&admission, 1}, true);
            status = status ? take_scratch(admission, true) : status;
            if (!status) {
                return at_cap(status) ? Status() : status;
            }
        }
    }
    return {};
}

std::uint32_t Reader::warmed_reads() {
    const std::lock_guard lock(demands_mutex_);
    std::uint32_t total = 0;
    for (const Demand& demand : demands_) {
        total += demand.count;
    }
    return total;
}

void Reader::forget_warm_up() {
    const std::lock_guard lock(demands_mutex_);
    demands_.clear();
}

} // namespace stillframe::render
