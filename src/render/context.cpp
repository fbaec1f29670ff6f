#include "render/context.hpp"

#include "base/hot_code.hpp"
#include "base/text.hpp"
#include "render/access.hpp"

#include <limits>
#include <utility>

namespace stillframe::render {
namespace {

constexpr std::uint64_t smallest_budget = 4096;
constexpr std::uint32_t most_works_in_flight = 256;
/// Enough for a few views, picks and screenshots in one frame, beyond what was warmed up.
constexpr std::uint32_t spare_operations = 16;

GpuOptions with_defaults(GpuOptions options, const Capabilities& device) {
    const auto default_to = [](std::uint64_t& value, std::uint64_t fallback) { value = value != 0 ? value : fallback; };
    default_to(options.memory_cap, 512ULL << 20);
    default_to(options.still_memory_cap, 1ULL << 30);
    const bool direct =
        options.read_path == ReadPath::direct || (options.read_path == ReadPath::automatic && device.unified_memory);
    default_to(options.frame_budget,
               direct || device.transfer_queue ? std::numeric_limits<std::uint64_t>::max() : 36ULL << 20);
    options.works_in_flight = options.works_in_flight != 0 ? options.works_in_flight : 8;
    if (options.consumer_timeout.count() <= 0) {
        options.consumer_timeout = std::chrono::seconds(30);
    }
    return options;
}

} // namespace

Context::Context(std::unique_ptr<Backend> backend, GpuOptions options)
    : options_(with_defaults(std::move(options), backend->capabilities())), resources_(std::move(backend), options_),
      scheduler_(options_.frame_budget, resources_.worker), pump_(resources_, scheduler_, options_.works_in_flight),
      compositor_(resources_), transitions_(resources_), reader_(resources_, scheduler_, pump_, options_) {
    if (resources_.backend->capabilities().one_thread) {
        resources_.compiler.finish(); // Its jobs then run where they are posted.
    }
}

double Context::seconds() const {
    return std::chrono::duration<double>(std::chrono::steady_clock::now() - attached_).count();
}

Status Context::reserve(std::uint32_t operations) {
    const std::uint32_t total = spare_operations + operations + reader_.warmed_reads();
    scheduler_.reserve(total);
    resources_.stills.reserve(total);
    return pump_.reserve(total);
}

void Context::preload(std::vector<Preset> presets, const Image& screen, Callback<void(const Status&)> on_ready) {
    const Backlog::Ticket ticket = pump_.expect_notice();
    // Planning never follows `screen.host`, which is gone by then.
    resources_.compiler.post(
        [this, ticket, listed = std::move(presets), screen, notify = std::move(on_ready)]() mutable {
            Status status = health();
            for (const Preset& preset : listed) {
                Status warmed = health();
                warmed = warmed ? transitions_.warm_up(preset, screen, screen) : warmed;
                status = status ? warmed : status;
            }
            status = status ? reserve(1) : status;
            pump_.post_notice(ticket, [status, fire = std::move(notify)]() mutable { fire(status); });
        });
}

STILLFRAME_EACH_FRAME Status Context::health() const {
    return closed_ ? Error::fixed(ErrorCode::closed, "the Gpu has been destroyed") : pump_.health();
}

void Context::close() {
    closed_ = true;
    resources_.compiler.finish();
    pump_.close();
    resources_.worker.finish();
    resources_.release_scratch();
    report(resources_.buffers->close(options_.consumer_timeout));
    resources_.surfaces.close();
    resources_.pipelines.close();
    resources_.backend.reset();
}

Status Access::attach(Gpu& gpu, std::unique_ptr<Backend> backend, const GpuOptions& options) {
    if (options.frame_budget != 0 && options.frame_budget < smallest_budget) {
        return base::make_error(ErrorCode::invalid_argument, "frame_budget is ", options.frame_budget,
                                " bytes, but must be at least ", smallest_budget);
    }
    if (options.works_in_flight > most_works_in_flight) {
        return base::make_error(ErrorCode::too_large, "works_in_flight may be at most ", most_works_in_flight);
    }
    gpu.context_ = std::make_shared<Context>(std::move(backend), options);
    return {};
}

} // namespace stillframe::render
