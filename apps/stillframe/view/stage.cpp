#include "stage.hpp"

#include "demo/renderer.hpp"
#include "input_picture.hpp"
#include "messages.hpp"

#include <algorithm>
#include <cmath>

namespace view {
namespace {

using host::require;
using stillframe::Size;
using stillframe::Still;

/// The side that is 0 keeps the proportions, as in FreezeOptions::size.
bool has_size(const Still& still, Size size) {
    return (size.width == 0 || size.width == still.size().width) &&
           (size.height == 0 || size.height == still.size().height);
}

} // namespace

float progress_at(const stillframe::Easing& easing, double time) {
    return static_cast<float>(std::clamp(stillframe::ease(easing, time), 0.0, 1.0));
}

stillframe::Status Composition::draw(stillframe::Work& work, double time, stillframe::ImageRef target) const {
    return work.draw(stillframe::Blend{.effect = preset.effect,
                                       .progress = progress_at(preset.easing, time),
                                       .from = sides[from_side],
                                       .to = sides[to_side],
                                       .settings = preset.settings,
                                       .fit = preset.fit,
                                       .bars = preset.color},
                     target);
}

Still Stage::Picture::at(stillframe::Work& work, Size size) {
    if (has_size(still, size)) {
        return still;
    }
    const auto found = std::ranges::find_if(reduced, [&](const Still& copy) { return has_size(copy, size); });
    if (found != reduced.end()) {
        return *found;
    }
    const auto copy = work.freeze(still, {.size = size, .keep_alpha = true});
    if (!copy) {
        problem = copy.error().message();
        return still;
    }
    // Enough for the preview, the thumbnail and an export.
    constexpr std::size_t most_copies = 4;
    if (reduced.size() == most_copies) {
        reduced.erase(reduced.begin());
    }
    return reduced.emplace_back(*copy);
}

Still Stage::Picture::filtered_for(stillframe::Work& work, Size size) {
    // A bilinear sample takes in every pixel down to half the size. Halving in steps keeps a resize from making a copy
    // in each frame.
    Size kept = still.size();
    while (kept.width / 2 > size.width && kept.height / 2 > size.height) {
        kept = {kept.width / 2, kept.height / 2};
    }
    return at(work, kept);
}

Stage::Stage(cli::Graphics& graphics) : graphics_(graphics), library_(graphics.attach({})) {
    render_defaults();
}

void Stage::render_defaults() {
    constexpr Size size{1280, 720};
    constexpr double scene_seconds = 2;
    const cli::Canvas target = graphics_.make_canvas({size, stillframe::Format::rgba8_srgb});
    const demo::World world;
    demo::Renderer renderer(graphics_, world.vertices());
    for (const Side side : {from_side, to_side}) {
        const demo::Scene scene = world.scene(side == from_side ? demo::Level::island : demo::Level::reactor,
                                              scene_seconds, static_cast<float>(size.width) / size.height);
        submit(target, [&](stillframe::Work& work) {
            renderer.draw_scene(scene, target);
            defaults_.at(side).still = require(work.freeze(target));
        });
    }
    drain();
}

void Stage::submit(const cli::Canvas& target, const std::function<void(stillframe::Work&)>& record) {
    graphics_.begin_frame(target);
    record(library_->record());
    graphics_.submit_frame();
    require(library_->submitted());
}

void Stage::drain() {
    require(library_->gpu().drain());
}

Stage::Picture* Stage::load(stillframe::Work& work, const Path& path) {
    // The two ends, their stand-ins and the textures.
    constexpr std::size_t most_pictures = 4 + stillframe::max_effect_textures;
    const auto [entry, is_new] = pictures_.try_emplace(path);
    Picture& picture = entry->second;
    picture.last_use = ++uses_;
    if (is_new) {
        picture.file = FileWatch(path);
        try {
            picture.still =
                require(work.upload(cli::Picture::load_regular_file(path, graphics_.longest_side()).view()));
        } catch (const std::exception& error) {
            picture.problem = error.what();
            cli::tell("{}", error.what());
        }
    }
    if (pictures_.size() > most_pictures) {
        pictures_.erase(std::ranges::min_element(pictures_, {}, [](const auto& each) { return each.second.last_use; }));
    }
    if (!picture.problem.empty()) {
        problem_ = picture.problem;
    }
    return picture.still ? &picture : nullptr;
}

stillframe::Blend::Side Stage::compose_side(stillframe::Work& work, const stillframe::PresetFile& file, Side side,
                                            Size size) {
    const stillframe::End& end = side == from_side ? file.preset.from : file.preset.to;
    if (const Path& own = side == from_side ? file.sources.from : file.sources.to; !own.empty()) {
        Picture* picture = load(work, own);
        return picture != nullptr ? stillframe::Blend::Side(picture->filtered_for(work, size)) : file.preset.color;
    }
    if (const auto* color = std::get_if<stillframe::Color>(&end)) {
        return *color;
    }
    Picture* chosen = stand_in(side).empty() ? nullptr : load(work, stand_in(side));
    Picture& picture = chosen != nullptr ? *chosen : defaults_.at(side);
    const Size capture = file.preset.capture_size;
    const bool is_coarser = capture != Size{} && capture.width < 2 * size.width && capture.height < 2 * size.height;
    return std::holds_alternative<stillframe::Frozen>(end) && is_coarser ? picture.at(work, capture)
                                                                         : picture.filtered_for(work, size);
}

Composition Stage::compose(stillframe::Work& work, const stillframe::PresetFile& file, Size size) {
    problem_.clear();
    Composition composition{file.preset,
                            {compose_side(work, file, from_side, size), compose_side(work, file, to_side, size)}};
    for (const auto& [name, path] : file.sources.textures) {
        if (const Picture* picture = load(work, path)) {
            composition.preset.settings.push_back({name, picture->still});
        }
    }
    return composition;
}

bool Stage::reload_changed() {
    const std::size_t before = pictures_.size();
    for (auto entry = pictures_.begin(); entry != pictures_.end();) {
        entry = entry->second.file.changed() ? pictures_.erase(entry) : std::next(entry);
    }
    return pictures_.size() != before;
}

} // namespace view
