#include "glue/renderer.hpp"

#include "base/text.hpp"
#include "play/run_link.hpp"
#include "render/access.hpp"

#include <algorithm>

namespace stillframe::unreal {

Status validate_read(const ReadOrder& order, std::uint32_t max_side) {
    const std::uint64_t pixels = std::uint64_t{order.size.width} * order.size.height;
    const std::uint64_t most = max_side * row_bytes / bytes_per_pixel(order.floats ? Format::rgba32f : Format::bgra8);
    if (pixels == 0) {
        return Error::fixed(ErrorCode::empty, "the render target has no pixels");
    }
    if (pixels > most) {
        return base::make_error(ErrorCode::too_large, "the render target is ", order.size,
                                ", but such a read may have at most ", most, " pixels");
    }
    return {};
}

Renderer::Renderer(Device& device, Options options) : device_(device), options_(std::move(options)) {}

Renderer::~Renderer() {
    for (const auto& capture_order : packet_.captures) {
        capture_order->end(Outcome::cancelled);
    }
    for (auto& [order, pending] : reads_) {
        order->end(Outcome::cancelled);
        pending.cancel();
    }
    recorded_.clear();
    // The Gpu waits for its downloads, which could never arrive while this thread is held up.
    downloads_.abandon();
    gpu_.reset();
}

Renderer::GraphWork Renderer::begin_work() {
    if (!gpu_) {
        constexpr std::uint64_t smallest_budget = 64ULL << 10;
        // Room for the largest read and its snapshot.
        const GpuOptions options{.memory_cap = 2 * std::uint64_t{device_.max_side()} * row_bytes,
                                 .frame_budget = std::max(options_.frame_budget, smallest_budget),
                                 .read_path = ReadPath::staged};
        gpu_ = std::make_unique<Gpu>();
        report(render::Access::attach(*gpu_, make_backend(device_, downloads_), options));
    }
    GraphWork work;
    render::Access::begin(work, *gpu_, this, {.number = frame_});
    return work;
}

void Renderer::advance() {
    std::erase_if(reads_, [](auto& entry) {
        auto& [order, pending] = entry;
        order->progress = pending.progress();
        if (order->outcome()) {
            pending.cancel();
        }
        return pending.outcome().has_value();
    });
    for (; !recorded_.empty(); recorded_.pop_front()) {
        Recorded& recorded = recorded_.front();
        report(recorded.work.submitted());
        for (const auto& order : recorded.captures) {
            order->end(Outcome::done);
        }
        if (const auto& link = render::Access::run(recorded.material_step)) {
            if (recorded.material_frame) {
                link->settle_capture(play::CaptureState::taken, recorded.material_frame);
            }
            link->answer(render::Access::request(recorded.material_step));
        }
    }
    if (gpu_) {
        report(begin_work().submitted());
    }
    ++frame_;
}

Still Renderer::capture(Recorded& recorded, const Image& scene, const std::shared_ptr<CaptureOrder>& order,
                        const Step& start) {
    const auto has_it = [&](const Recorded& other) { return std::ranges::count(other.captures, order) > 0; };
    if (order->outcome() || std::ranges::any_of(recorded_, has_it)) {
        return {};
    }
    const Image target{.texture = order->target.get(),
                       .size = order->size,
                       .rect = {0, 0, order->size.width, order->size.height},
                       .format = order->format,
                       .color_space = scene.color_space};
    Result<Still> still = Still();
    Status drawn;
    if (start.idle()) {
        still = recorded.work.freeze(scene, {.size = order->size});
        // A copy would keep the scene's alpha, which is not dependable.
        drawn = still ? recorded.work.draw(*still, target, Fit::stretch) : still.error();
    } else {
        drawn = recorded.work.draw(start, scene, target);
    }
    if (drawn) {
        device_.share(*order->target);
        recorded.captures.push_back(order);
    } else if (drawn.error().code() != ErrorCode::empty) {
        order->end(Outcome::failed, drawn.error());
    }
    return drawn ? *still : Still();
}

void Renderer::present_material(Recorded& recorded, const Image& scene) {
    const auto& order = packet_.material_frame;
    if (order) {
        // A frozen frame at the start is whatever was on screen, which the player may have put in its place.
        const play::Look& look = render::Access::run(packet_.step)->look();
        const bool ends_frozen = std::holds_alternative<Frozen>(look.reverse ? look.from : look.to);
        recorded.material_frame = capture(recorded, scene, order, ends_frozen ? Step() : packet_.step);
    }
    if (order && order->outcome() == Outcome::failed) {
        render::Access::run(packet_.step)->fail(order->error());
    } else if (scene.rect.size() != Size{}) {
        recorded.material_step = packet_.step;
    }
}

bool Renderer::present(Layer layer, const Image& scene, const Image& output) {
    if (!packet_.concerns(layer)) {
        return false;
    }
    Recorded& recorded = recorded_.emplace_back();
    recorded.work = begin_work();
    for (const auto& order : packet_.captures) {
        if (order->layer == layer) {
            capture(recorded, scene, order);
        }
    }
    if (packet_.by_material && packet_.layer == layer) {
        present_material(recorded, scene);
    }
    if (!packet_.draws(layer)) {
        return false;
    }
    const Status drawn = recorded.work.draw(packet_.step, scene, output);
    report(drawn);
    return drawn.ok();
}

void Renderer::read(const Image& source, const std::shared_ptr<ReadOrder>& order) {
    if (source.texture != nullptr && source.rect.size() != order->size) {
        order->end(Outcome::failed, base::make_error(ErrorCode::out_of_range, "the render target is ", order->size,
                                                     ", but its texture is ", source.rect.size()));
    }
    if (order->outcome()) {
        return;
    }
    Recorded& recorded = recorded_.emplace_back();
    recorded.work = begin_work();
    ReadRequest request{.output = order->floats ? Output::rgba32f : Output::bgra8,
                        .alpha = order->opaque ? Alpha::opaque : Alpha::keep,
                        .color_space = order->as_stored ? ColorSpace::data : ColorSpace::automatic,
                        .destination = order->destination,
                        .on_done = [order](const ReadResult& result) { order->end(result.outcome, result.error); }};
    if (const auto pending = recorded.work.read(source, std::move(request))) {
        reads_.emplace_back(order, *pending);
    } else {
        order->end(Outcome::failed, pending.error());
    }
}

void Renderer::preload(const CompiledEffect& effect) {
    for (const Format format : {Format::rgb10a2, Format::bgra8, Format::rgba16f}) {
        const auto texture = device_.supports(format) ? device_.make_texture({1, 1}, format) : nullptr;
        // `show` draws the two ends of every transition.
        for (const auto& program : {find_program(effect.name), find_program("show")}) {
            if (texture && program) {
                device_.draw({.program = *program, .target = texture.get(), .rect = {0, 0, 1, 1}});
            }
        }
    }
}

void Renderer::report(const Status& status) {
    const Error& error = status.error();
    if (!status && error.code() != ErrorCode::empty && options_.on_error && last_error_ != error.message()) {
        last_error_ = error.message();
        options_.on_error(error);
    }
}

} // namespace stillframe::unreal
