#include "render/draw_plan.hpp"

#include "base/format.hpp"
#include "base/text.hpp"
#include "own_effects.hpp"
#include "render/image.hpp"

#include <algorithm>

namespace stillframe::render {
namespace {

using base::make_error;

bool must_copy(const Image& source, const Image& target) {
    return !source.usage.sample || source.samples > 1 || (source.identity != 0 && source.identity == target.identity);
}

bool shows_light(const Picture& picture) {
    return picture.has_image() && gives_light(picture.image);
}

/// One filtered tap averages two texels.
double taps_for(std::uint32_t source, std::uint32_t target) {
    constexpr std::uint32_t most_taps = 32;
    return std::clamp((source + 2 * target - 1) / (2 * target), 1U, most_taps);
}

} // namespace

Image DrawPlan::as_sampled(const Image& source, const Image& target) {
    return must_copy(source, target) ? snapshot_of(source, nullptr) : source;
}

DrawVariant DrawPlan::variant_for(const Picture& from, const Picture& to, const Image& target) {
    return {view_format(target), target.samples, shows_light(from), shows_light(to), gives_light(target)};
}

Result<Image> DrawPlan::sampleable(const Image& source, const Image& target, SurfaceRole::Use use) {
    if (!must_copy(source, target)) {
        return source;
    }
    const auto texture = resources_.scratch_for(source, use, batch_ == nullptr);
    if (!texture) {
        return texture.error();
    }
    hold(*texture);
    Image copy = snapshot_of(source, (*texture)->lease.surface());
    copy.size = source.size;
    if (source.usage.copy) {
        add(Snapshot{source, copy.surface});
    } else if (const Status drawn = show({source, source.rect.size()}, copy); !drawn) {
        return drawn.error();
    }
    return copy;
}

Result<SharedStill> DrawPlan::blank_still(const Image& source, const StillRecipe& recipe) {
    Image shape = source;
    shape.rect = {0, 0, recipe.size.width, recipe.size.height};
    shape.origin = Origin::top_left;
    shape.opaque = recipe.opaque;
    if (recipe.format != Format::unknown && recipe.format != source.format) {
        if (!base::is_color(recipe.format) || !resources_.backend->support(recipe.format).draw) {
            return make_error(ErrorCode::unsupported, "options.format is ", recipe.format,
                              ", which this device cannot draw a still in");
        }
        shape.format = recipe.format;
        if (source.color_space == ColorSpace::srgb || source.color_space == ColorSpace::linear) {
            shape.color_space = base::resolve(ColorSpace::automatic, recipe.format);
        }
    }
    auto still = resources_.make_still(shape, recipe.role, batch_ == nullptr);
    if (still) {
        (*still)->proportions = recipe.proportions;
        (*still)->maker = batch_;
        hold(*still);
    }
    return still;
}

Result<SharedStill> DrawPlan::freeze(const Image& source, const StillRecipe& recipe) {
    auto still = blank_still(source, recipe);
    if (!still) {
        return still;
    }
    Image& texture = (*still)->image;
    if (source.usage.copy && recipe.size == source.rect.size() && texture.format == source.format) {
        texture.origin = source.origin;
        add(Snapshot{source, texture.surface});
        return still;
    }
    const auto input = sampleable(source, texture);
    if (!input) {
        return input.error();
    }
    const Setting taps{
        "taps", {taps_for(source.rect.width, recipe.size.width), taps_for(source.rect.height, recipe.size.height)}};
    const Status drawn = taps.value.numbers[0] * taps.value.numbers[1] > 1
                             ? filter(own_effects::shrink(), {&taps, 1}, *input, texture)
                             : show({*input, source.rect.size()}, texture);
    return drawn ? still : drawn.error();
}

Status DrawPlan::filter(const Effect& effect, std::span<const Setting> settings, const Image& source,
                        const Image& target) {
    play::Arguments& arguments = filters_[filter_count_++].emplace();
    Status status = arguments.assign(effect, settings);
    return status ? blend(arguments, 0, {source, source.rect.size()}, {}, target) : status;
}

Result<Picture> DrawPlan::picture_of(const Still& still, const char* argument) {
    const auto state = usable_still(still, resources_.surfaces, batch_, argument);
    if (!state) {
        return state.error();
    }
    hold(*state);
    return Picture{(*state)->image, (*state)->proportions};
}

Status DrawPlan::show(const Picture& picture, const Image& target) {
    if (!show_arguments_) {
        show_arguments_.emplace().effect = own_effects::show();
    }
    std::array<Picture, 2> ends{picture, {}};
    DrawVariant variant = variant_for(picture, {}, target);
    // Light goes straight through, so that a float picture comes out exactly as it went in.
    if (variant.decode_output && (variant.encode_from || !picture.has_image())) {
        variant.encode_from = variant.decode_output = false;
        ends[0].color = to_light(picture.color);
    }
    return add_draw(*show_arguments_, variant, 0, ends, target);
}

Status DrawPlan::blend(const play::Arguments& arguments, float progress, const Picture& from, const Picture& to,
                       const Image& target) {
    return add_draw(arguments, variant_for(from, to, target), progress, {from, to}, target);
}

Status DrawPlan::add_draw(const play::Arguments& arguments, const DrawVariant& variant, float progress,
                          const std::array<Picture, 2>& ends, const Image& target) {
    const Backend& backend = *resources_.backend;
    if (!backend.support(variant.target).draw) {
        return make_error(ErrorCode::unsupported, "this device cannot draw to the format ", variant.target);
    }
    Draw draw{.target = target, .uniforms = place_target(target, progress), .parameters = arguments.bytes()};
    draw.uniforms.from = place_end(ends[0], target.rect.size());
    draw.uniforms.to = place_end(ends[1], target.rect.size());
    const bool just_shows = arguments.effect->hash == own_effects::show()->hash;
    const bool specializes =
        specializes_ && !just_shows && backend.capabilities().compiles_spirv && !arguments.effect->spirv.empty();
    for (const Picture& end : ends) {
        const Image& image = end.image;
        if (end.has_image() && (image.color_space == ColorSpace::pq) != (target.color_space == ColorSpace::pq)) {
            return make_error(ErrorCode::unsupported, "a picture whose color_space is ", image.color_space,
                              " cannot be drawn to a target whose color_space is ", target.color_space);
        }
    }
    for (std::size_t i = 0; i < arguments.textures.size(); ++i) {
        if (arguments.textures[i]) {
            const auto texture = picture_of(arguments.textures[i], "a texture in settings");
            if (!texture) {
                return texture.error();
            }
            draw.inputs[ends.size() + i] = {texture->image, backend.support(texture->image.format).filter};
            draw.uniforms.top_down[i] = texture->image.origin == Origin::top_left ? 1 : 0;
            draw.uniforms.opaque[i] = texture->image.opaque ? 1 : 0;
        }
    }
    DrawVariant shortcut = variant;
    shortcut.from_shape = shape_of(ends[0], target.rect.size());
    shortcut.to_shape = shape_of(ends[1], target.rect.size());
    const auto pipeline = specializes ? resources_.pipelines.get_specialized(arguments.effect, shortcut, draw)
                                      : pipeline_for(arguments.effect, variant, shortcut);
    if (!pipeline) {
        return pipeline.error();
    }
    draw.pipeline = pipeline->get();
    for (std::size_t i = 0; i < ends.size(); ++i) {
        // Filtering there would only cost time, and a little exactness.
        const bool at_centers = just_shows || draw.pipeline->samples_pixel_centers[i];
        const bool exact = at_centers && is_one_to_one(ends[i], target.rect.size());
        draw.inputs[i] = {ends[i].image, !exact && backend.support(ends[i].image.format).filter};
    }
    pipelines_[operation_count_] = *pipeline;
    add(draw);
    return {};
}

/// The general pipeline stands in for a shortcut that has not been compiled, as after a resize, so warming up makes
/// both.
Result<SharedPipeline> DrawPlan::pipeline_for(const Effect& effect, const DrawVariant& general,
                                              const DrawVariant& shortcut) {
    Pipelines& pipelines = resources_.pipelines;
    if (batch_ == nullptr) {
        const auto made = pipelines.get(effect, general);
        return made && !skips_shortcuts_ ? pipelines.get(effect, shortcut) : made;
    }
    const bool stands_in = !pipelines.has(effect, shortcut) && pipelines.has(effect, general);
    return pipelines.get(effect, stands_in ? general : shortcut);
}

Status DrawPlan::record() {
    for (std::size_t i = 0; i < held_count_; ++i) {
        batch_->hold(held_[i]);
    }
    for (const SharedPipeline& pipeline : pipelines_) {
        batch_->hold(pipeline);
    }
    for (const auto& operation : operations_) {
        Status recorded;
        if (const auto* snapshot = std::get_if<Snapshot>(&operation)) {
            recorded = batch_->record().snapshot(snapshot->source, *snapshot->destination);
        } else if (const auto* draw = std::get_if<Draw>(&operation)) {
            recorded = batch_->record().draw(*draw);
        }
        if (!recorded) {
            return recorded;
        }
    }
    return {};
}

} // namespace stillframe::render
