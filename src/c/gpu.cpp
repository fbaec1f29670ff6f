// The calls on a GPU.
#include "c/backend.hpp"
#include "c/images.hpp"

using namespace stillframe;
using namespace stillframe::c;

namespace {

/// A read and its pixels each have one. A `count` of 0 stands for a few frames' worth.
std::size_t handles_for_reads(std::uint32_t count) {
    return 2 * std::size_t{count != 0 ? count : 8};
}

/// After a warm-up that succeeded, sets `count` handles aside.
Status with_handles(Home& home, Home::Use use, std::size_t count, Status warmed) {
    if (warmed) {
        home.reserve(use, count);
    }
    return warmed;
}

} // namespace

GpuOptions c::gpu_options_of(const stillframe_gpu_options& options) {
    GpuOptions chosen{.memory_cap = options.memory_cap,
                      .still_memory_cap = options.still_memory_cap,
                      .frame_budget = options.frame_budget,
                      .read_path = to_enum(options.read_path, ReadPath::staged, "read_path"),
                      .works_in_flight = options.works_in_flight,
                      .consumer_timeout = std::chrono::milliseconds(options.consumer_timeout_ms)};
    if (options.on_error != nullptr) {
        chosen.on_error = [options](const Error& error) {
            options.on_error(options.user, to_c(error.code()), error.message());
        };
    }
    return chosen;
}

void stillframe_gpu_destroy(stillframe_gpu* gpu) {
    delete gpu;
}

stillframe_code stillframe_gpu_warm_up(stillframe_gpu* gpu, const stillframe_preset* preset, stillframe_image source,
                                       stillframe_image target, stillframe_error* error) {
    return call(report_to(gpu, error), [&] {
        const SourceAndTarget images(need(gpu, "gpu").home, source, target != nullptr ? target : source);
        return gpu->gpu->warm_up(need(preset, "preset").preset, images.source, images.target);
    });
}

stillframe_code stillframe_gpu_warm_up_freeze(stillframe_gpu* gpu, stillframe_image screen,
                                              const stillframe_freeze_options* options, uint32_t count,
                                              stillframe_error* error) {
    return call(report_to(gpu, error), [&] {
        Home& home = need(gpu, "gpu").home;
        Picture picture;
        const ImageRef image = picture.image(home, screen, "screen");
        return with_handles(home, Home::Use::stills, count,
                            gpu->gpu->warm_up_freeze(image, freeze_options_of(options), std::max(count, 1U)));
    });
}

stillframe_code stillframe_gpu_warm_up_read(stillframe_gpu* gpu, stillframe_image source,
                                            const stillframe_read_request* request, uint32_t count,
                                            stillframe_error* error) {
    return call(report_to(gpu, error), [&] {
        Home& home = need(gpu, "gpu").home;
        Picture picture;
        const ImageRef image = picture.image(home, source, "source");
        return with_handles(home, Home::Use::reads, handles_for_reads(count),
                            gpu->gpu->warm_up_read(image, described_request(*gpu, request), count));
    });
}

stillframe_code stillframe_gpu_warm_up_still_read(stillframe_gpu* gpu, stillframe_image screen,
                                                  const stillframe_freeze_options* options,
                                                  const stillframe_read_request* request, uint32_t count,
                                                  stillframe_error* error) {
    return call(report_to(gpu, error), [&] {
        Home& home = need(gpu, "gpu").home;
        Picture picture;
        const ImageRef image = picture.image(home, screen, "screen");
        return with_handles(
            home, Home::Use::reads, handles_for_reads(count),
            gpu->gpu->warm_up_still_read(image, freeze_options_of(options), described_request(*gpu, request), count));
    });
}

stillframe_code stillframe_gpu_preload(stillframe_gpu* gpu, stillframe_preset* const* presets, size_t count,
                                       stillframe_image screen,
                                       void (*on_ready)(void* user, stillframe_code code, const char* message),
                                       void* user, stillframe_error* error) {
    return call(report_to(gpu, error), [&] {
        const auto home = need(gpu, "gpu").home.shared_from_this();
        Picture picture;
        const ImageRef image = picture.image(*home, screen, "screen");
        std::vector<Preset> list = presets_of(presets, count);
        ++home->preloads_pending;
        Status accepted = gpu->gpu->preload(std::move(list), image, [=](const Status& status) {
            home->preloads_failed += status ? 0 : 1;
            --home->preloads_pending;
            if (on_ready != nullptr) {
                on_ready(user, to_c(status.error().code()), status.error().message());
            }
        });
        home->preloads_pending -= accepted ? 0 : 1;
        return accepted;
    });
}

STILLFRAME_EACH_FRAME_FLAT stillframe_code stillframe_gpu_poll(stillframe_gpu* gpu, stillframe_error* error) {
    return call(error, [&] { return need(gpu, "gpu").gpu->poll(); });
}

stillframe_code stillframe_gpu_drain(stillframe_gpu* gpu, uint32_t timeout_ms, stillframe_error* error) {
    return call(error, [&] { return need(gpu, "gpu").gpu->drain(timeout_of(timeout_ms)); });
}

void stillframe_gpu_trim(stillframe_gpu* gpu) {
    if (gpu != nullptr) {
        gpu->gpu->trim();
    }
}

stillframe_code stillframe_gpu_counters(const stillframe_gpu* gpu, stillframe_counters* counters,
                                        stillframe_error* error) {
    return call(error, [&] {
        const Counters now = need(gpu, "gpu").gpu->counters();
        OutStruct(counters, "counters")
            .write({.reads_accepted = now.reads_accepted,
                    .reads_refused = now.reads_refused,
                    .reads_done = now.reads_done,
                    .reads_cancelled = now.reads_cancelled,
                    .reads_dropped = now.reads_dropped,
                    .reads_failed = now.reads_failed,
                    .reads_pending = now.reads_pending,
                    .bytes_sent = now.bytes_sent,
                    .peak_frame_bytes = now.peak_frame_bytes,
                    .latency_frames = now.latency_frames,
                    .peak_latency_frames = now.peak_latency_frames,
                    .latency_seconds = now.latency_seconds,
                    .peak_latency_seconds = now.peak_latency_seconds,
                    .read_memory = now.read_memory,
                    .read_memory_in_use = now.read_memory_in_use,
                    .peak_read_memory = now.peak_read_memory,
                    .still_memory = now.still_memory,
                    .captures = now.captures,
                    .allocations = now.allocations,
                    .preloads_pending = gpu->home.preloads_pending,
                    .preloads_failed = gpu->home.preloads_failed});
        return Status();
    });
}
