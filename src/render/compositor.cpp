#include "render/compositor.hpp"

#include "base/format.hpp"
#include "base/text.hpp"
#include "own_effects.hpp"
#include "render/access.hpp"
#include "render/image.hpp"

#include <cmath>
#include <cstring>
#include <list>

namespace stillframe::render {
namespace {

using base::make_error;
using Use = SurfaceRole::Use;

constexpr float widest_blur = 0.25F;
/// A blur works at the size where its deviation is this many texels, at which enlarging it shows no facets.
constexpr float blur_texels = 3;

void copy_tightly(const PixelView& pixels, std::byte* destination) {
    for (std::uint32_t y = 0; y < pixels.layout.size.height; ++y) {
        const auto row = pixels.row(y);
        if (pixels.layout.format != Format::rgb8) {
            std::memcpy(destination, row.data(), row.size());
            destination += row.size();
            continue;
        }
        for (std::size_t x = 0; x < row.size(); x += 3, destination += 4) {
            std::memcpy(destination, &row[x], 3);
            destination[3] = std::byte{255};
        }
    }
}

Status validate_upload(const PixelView& pixels, const Capabilities& device) {
    const PixelLayout& layout = pixels.layout;
    if (layout.size.width == 0 || layout.size.height == 0) {
        return Error::fixed(ErrorCode::empty, "pixels.layout.size has a side of 0");
    }
    if (const auto size = complete_size(layout.size, {}, device, "pixels.layout.size"); !size) {
        return size.error();
    }
    if (!base::is_color(layout.format)) {
        return make_error(ErrorCode::unsupported, "pixels.layout.format is ", layout.format, ", which cannot be drawn");
    }
    if (!base::holds_rows(pixels.bytes.size(), layout)) {
        return make_error(ErrorCode::out_of_range, "pixels.bytes, ", pixels.bytes.size(), " with a pitch of ",
                          layout.pitch, ", cannot hold ", layout.size, " pixels of ", layout.format);
    }
    return {};
}

} // namespace

Result<Picture> Compositor::plan_side(DrawPlan& plan, const Blend& blend, bool is_from, const Image& target) {
    const Blend::Side& side = is_from ? blend.from : blend.to;
    const char* argument = is_from ? "from" : "to";
    Result<Picture> picture = Picture{};
    const auto* color = std::get_if<Color>(&side);
    if (const Status valid =
            play::validate_color(color != nullptr ? *color : blend.bars, color != nullptr ? argument : "bars");
        !valid) {
        return valid.error();
    }
    if (const auto* still = std::get_if<Still>(&side)) {
        picture = plan.picture_of(*still, argument);
    } else if (const auto* reference = std::get_if<ImageRef>(&side)) {
        auto image = adopt_image(*resources_.backend, {*reference, argument, ImageRole::color_source});
        image = image ? plan.sampleable(*image, target, is_from ? Use::first_scratch : Use::second_scratch) : image;
        picture = image ? Result<Picture>(Picture{*image, image->rect.size()}) : image.error();
    }
    picture->fit = blend.fit;
    picture->color = encode_for(target, color != nullptr ? *color : blend.bars);
    return picture;
}

Status Compositor::draw(Batch& batch, const Blend& blend, const Image& target) {
    if (std::isnan(blend.progress)) {
        return Error::fixed(ErrorCode::invalid_argument, "progress is NaN");
    }
    play::Arguments arguments;
    Status planned = arguments.assign(blend.effect, blend.settings);
    if (!planned) {
        return planned;
    }
    DrawPlan plan(resources_, &batch);
    if (blend.specialize) {
        plan.specialize();
    }
    const auto first = plan_side(plan, blend, blend.progress < 1, target);
    if (!first) {
        return first.error();
    }
    if (blend.progress <= 0 || blend.progress >= 1) {
        planned = plan.show(*first, target);
    } else {
        const auto to = plan_side(plan, blend, false, target);
        planned = to ? plan.blend(arguments, blend.progress, *first, *to, target) : to.error();
    }
    return planned ? plan.record() : planned;
}

Result<Still> Compositor::plan_freeze(DrawPlan& plan, const Picture& source, const FreezeOptions& options) {
    const bool in_range = options.blur >= 0 && options.blur <= widest_blur && options.dim >= 0 && options.dim <= 1;
    if (!in_range) {
        return Error::fixed(ErrorCode::invalid_argument,
                            "options.blur must be from 0 to 0.25, and options.dim from 0 to 1");
    }
    const Size natural = source.image.rect.size();
    Size wanted = options.size;
    if (options.blur > 0) {
        wanted = {0, static_cast<std::uint32_t>(
                         std::min(std::ceil(blur_texels / options.blur), static_cast<float>(natural.height)))};
    }
    const auto size = complete_size(wanted, options.blur > 0 ? source.proportions : natural,
                                    resources_.backend->capabilities(), "options.size");
    if (!size) {
        return size.error();
    }
    const SurfaceRole role{Use::freeze, source.image.view, wanted};
    const StillRecipe recipe{*size, source.proportions, options.format, !options.keep_alpha || source.image.opaque,
                             role};
    auto still = plan.freeze(source.image, recipe);

    const double sigma = options.blur * static_cast<float>(size->height);
    const auto pass = [&](Value direction, double gain) {
        auto next = still ? plan.blank_still((*still)->image, recipe) : still;
        const std::array<Setting, 2> settings{{{"sigma", std::move(direction)}, {"gain", gain}}};
        const Status drawn =
            next ? plan.filter(own_effects::blur(), settings, (*still)->image, (*next)->image) : next.error();
        still = drawn ? next : drawn.error();
    };
    if (options.blur > 0) {
        pass({sigma, 0}, 1);
    }
    if (options.blur > 0 || options.dim > 0) {
        pass({0, sigma}, 1 - options.dim);
    }
    return still ? Result<Still>(Access::still(*still)) : still.error();
}

Result<Still> Compositor::freeze(Batch& batch, const Source& source, const FreezeOptions& options) {
    DrawPlan plan(resources_, &batch);
    Result<Picture> picture = Picture{};
    if (const auto* reference = std::get_if<ImageRef>(&source)) {
        const auto image = adopt_image(*resources_.backend, {*reference, "source", ImageRole::color_source});
        picture = image ? Result<Picture>(Picture{*image, image->rect.size()}) : image.error();
    } else {
        picture = plan.picture_of(*std::get_if<Still>(&source), "source");
    }
    auto still = picture ? plan_freeze(plan, *picture, options) : picture.error();
    if (const Status recorded = still ? plan.record() : still.error(); !recorded) {
        return recorded.error();
    }
    ++resources_.captures;
    return still;
}

Result<Still> Compositor::upload(Batch& batch, const PixelView& pixels) {
    if (const Status valid = validate_upload(pixels, resources_.backend->capabilities()); !valid) {
        return valid.error();
    }
    const PixelLayout& layout = pixels.layout;
    const Format format = layout.format == Format::rgb8 ? Format::rgba8 : layout.format;
    const auto still = resources_.make_still({.rect = {0, 0, layout.size.width, layout.size.height},
                                              .format = format,
                                              .color_space = base::resolve(layout.color_space, format),
                                              .premultiplied = layout.alpha == AlphaKind::premultiplied},
                                             {}, false);
    if (!still) {
        return still.error();
    }
    const std::uint64_t bytes = std::uint64_t{layout.size.width} * layout.size.height * bytes_per_pixel(format);
    auto staging = resources_.backend->make_buffer(Memory::upload, bytes);
    const auto mapped = staging ? (*staging)->map({0, bytes}) : staging.error();
    if (!mapped) {
        return mapped.error();
    }
    copy_tightly(pixels, *mapped);
    if (const Status recorded = batch.record().upload(**staging, *(*still)->image.surface); !recorded) {
        return recorded.error();
    }
    (*still)->maker = &batch;
    batch.hold(*still);
    batch.leftovers.push_back(std::move(*staging));
    return Access::still(*still);
}

Result<Image> Compositor::warm_up_freeze(const Image& screen, const FreezeOptions& options, std::uint32_t count) {
    // The plans hold their textures until all have been taken.
    std::list<DrawPlan> plans;
    Result<Still> still = Still();
    while (still && plans.size() < std::max(count, 1U)) {
        still = plan_freeze(plans.emplace_back(resources_, nullptr), {screen, screen.rect.size()}, options);
    }
    if (!still) {
        return still.error();
    }
    const Image& texture = Access::state(*still)->image;
    const Status drawn =
        screen.usage.draw ? DrawPlan(resources_, nullptr).show({texture, screen.rect.size()}, screen) : Status();
    return drawn ? Result<Image>(texture) : drawn.error();
}

} // namespace stillframe::render
