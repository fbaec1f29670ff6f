#include "render.hpp"

#include "input_picture.hpp"
#include "interrupt.hpp"
#include "plan.hpp"
#include "progress_bar.hpp"
#include "render_effects.hpp"
#include "sink.hpp"

#include <algorithm>
#include <future>

namespace cli {
namespace {

using host::require;
using stillframe::Blend;
using stillframe::Color;
using stillframe::Format;
using stillframe::Size;

struct Inputs {
    Picture from;
    Picture to;
    std::map<std::filesystem::path, Picture> textures{};
};

/// The library's default caps protect a game. Here the pictures are all there is, so the caps follow their size.
stillframe::GpuOptions room_for(Size output, const Inputs& inputs, Format format) {
    constexpr std::uint64_t floor = 512 << 20;
    const auto bytes = [&](Size size) { return std::uint64_t{bytes_per_pixel(format)} * size.width * size.height; };
    std::uint64_t largest = std::max({bytes(output), bytes(inputs.from.size()), bytes(inputs.to.size())});
    for (const auto& texture : inputs.textures) {
        largest = std::max(largest, bytes(texture.second.size()));
    }
    const std::uint64_t cap = std::max(floor, (6 + 2 * inputs.textures.size()) * largest);
    return {.memory_cap = cap, .still_memory_cap = cap, .frame_budget = cap};
}

/// Draws the frames of one transition, and reads them into a sink.
///
/// Mixing and filtering are only right for colours that are weighted by their alpha, so transparent pictures are
/// premultiplied. That takes 16 bits, for each colour to come back as it was.
class Frames {
public:
    Frames(Graphics& graphics, const Plan& plan, Size size, const Inputs& inputs, Sink& sink)
        : graphics_(graphics), plan_(plan), inputs_(inputs), sink_(sink),
          premultiplied_(inputs.from.is_transparent() || inputs.to.is_transparent()),
          target_(graphics.make_canvas({size, format(), premultiplied_})),
          library_(graphics.attach(room_for(size, inputs, format()))) {
        if (sink.alpha() == SinkAlpha::premultiplied_light) {
            light_ = graphics.make_canvas({size, Format::rgba16f, true});
        }
    }

    void add(float progress) {
        graphics_.begin_frame(target_);
        require(library_->gpu().poll()); // The sooner a frame reaches the sink, the fewer buffers take turns.
        stillframe::Work& work = library_->record();
        const stillframe::Source frame = draw(work, progress);
        stillframe::ReadRequest request = sink_.next_frame();
        request.overflow = stillframe::Overflow::wait;
        require(work.read(frame, std::move(request)));
        graphics_.submit_frame();
        require(library_->submitted());
    }

    /// The last callbacks wait for the sink, whose reader may be as slow as it likes.
    void drain() { require(library_->gpu().drain(std::chrono::hours(24))); }

private:
    Format format() const { return premultiplied_ ? Format::rgba16 : Format::rgba8; }

    stillframe::Still upload_end(stillframe::Work& work, const Picture& picture) const {
        return require(premultiplied_ ? work.upload(picture.premultiplied().view()) : work.upload(picture.view()));
    }

    Blend make_blend(stillframe::Work& work) {
        preset_ = require(stillframe::bind_pictures(
            plan_.look, [&](const auto& file) { return work.upload(inputs_.textures.at(file).view()); }));
        const auto [r, g, b, a] = preset_.color;
        return {.effect = preset_.effect,
                .from = upload_end(work, inputs_.from),
                .to = upload_end(work, inputs_.to),
                .settings = preset_.settings,
                .fit = preset_.fit,
                .bars = premultiplied_ ? Color{r * a, g * a, b * a, a} : preset_.color,
                .specialize = true};
    }

    stillframe::Source draw(stillframe::Work& work, float progress) {
        // Premultiplying loses the colours under alpha 0, and an end must equal its picture.
        const Picture& end = progress < 1 ? inputs_.from : inputs_.to;
        if (premultiplied_ && sink_.alpha() == SinkAlpha::straight && (progress == 0 || progress == 1) &&
            end.size() == target_.size) {
            return require(work.upload(end.view()));
        }
        if (!blend_) {
            blend_ = make_blend(work);
        }
        if (!is_built_in(blend_->effect)) {
            // What shows where the effect discards.
            require(work.draw(Blend{.from = Color{.a = 0}}, target_));
        }
        blend_->progress = progress;
        require(work.draw(*blend_, target_));
        if (!light_) {
            return target_;
        }
        const stillframe::Setting weighted{"weighted", premultiplied_ ? 1 : 0};
        require(work.draw(Blend{.effect = render_effects::premultiply_light(),
                                .progress = 0.5F,
                                .from = target_,
                                .settings = {&weighted, 1},
                                .specialize = true},
                          *light_));
        return *light_;
    }

    Graphics& graphics_;
    const Plan& plan_;
    const Inputs& inputs_;
    Sink& sink_;
    bool premultiplied_;
    Canvas target_;
    std::optional<Canvas> light_;
    std::unique_ptr<Library> library_;
    stillframe::Preset preset_;
    std::optional<Blend> blend_;
};

/// Keeps the promise even if it fails, since a decoder may be waiting.
std::unique_ptr<Graphics> open_graphics(const GraphicsOptions& options, std::promise<std::uint32_t>& longest_side) {
    try {
        auto graphics = Graphics::open(options);
        longest_side.set_value(graphics->longest_side());
        return graphics;
    } catch (...) {
        longest_side.set_value(0);
        throw;
    }
}

} // namespace

void render(const RenderArguments& arguments, const GraphicsOptions& graphics_options) {
    const Plan plan = make_plan(arguments);
    // The pictures are decoded while the device starts.
    std::promise<std::uint32_t> longest_side;
    const SideLimit limit = longest_side.get_future();
    const auto start_loading = [limit](const std::string& path) {
        return std::async(std::launch::async, Picture::load, path, limit);
    };
    auto from = start_loading(arguments.from);
    auto to = start_loading(arguments.to);
    const auto graphics = open_graphics(graphics_options, longest_side);
    if (plan.size) {
        graphics->check_size_option(*plan.size);
    }

    Inputs inputs{from.get(), to.get()};
    const Size size = plan.size.value_or(inputs.from.size());
    inputs.from.shrink_for(size, plan.look.preset.fit);
    inputs.to.shrink_for(size, plan.look.preset.fit);
    for (const auto& [parameter, file] : plan.look.sources.textures) {
        inputs.textures.emplace(file, Picture::load_regular_file(file, limit.get()));
    }

    // Raw output has no file to clean up, and may be stuck in a write.
    if (plan.kind != OutputKind::raw) {
        catch_interrupts();
    }
    const auto sink = open_sink(plan, inputs.from.has_alpha() || inputs.to.has_alpha());
    Frames frames(*graphics, plan, size, inputs, *sink);
    ProgressBar bar(plan.progress.size());
    for (const float progress : plan.progress) {
        throw_if_interrupted();
        frames.add(progress);
        bar.count_frame();
    }
    frames.drain();
    throw_if_interrupted();
    sink->finish();
    mention_older_pictures(plan);
}

} // namespace cli
