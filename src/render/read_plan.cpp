#include "render/read_plan.hpp"

#include "base/format.hpp"
#include "base/hot_code.hpp"
#include "base/text.hpp"
#include "render/delivery.hpp"
#include "render/image.hpp"

#include <algorithm>

namespace stillframe::render {
namespace {

using base::make_error;
using base::Numeric;
using Curve = Conversion::Curve;
using Encoding = Conversion::Encoding;

constexpr std::uint64_t word_bytes = 4;

Encoding encoding_of(Format format) {
    const base::FormatFacts& facts = base::facts(format);
    switch (format) {
    case Format::rgb10a2:
    case Format::bgr10a2: return Encoding::rgb10a2;
    case Format::rg11b10f: return Encoding::rg11b10f;
    case Format::d16: return Encoding::unorm16;
    case Format::d24: return Encoding::unorm24;
    case Format::d32f: return Encoding::float32;
    default: break;
    }
    const std::uint32_t channel_bytes = facts.bytes / facts.channels;
    switch (facts.numeric) {
    case Numeric::unorm: return channel_bytes == 1 ? Encoding::unorm8 : Encoding::unorm16;
    case Numeric::floating: return channel_bytes == 2 ? Encoding::float16 : Encoding::float32;
    case Numeric::yuv: return Encoding::luma;
    default: return Encoding::integer;
    }
}

Curve curve_of(ColorSpace space) {
    return space == ColorSpace::srgb ? Curve::srgb : space == ColorSpace::pq ? Curve::pq : Curve::none;
}

/// Chooses the curves from the values that sampling gives to those of the result.
void convert_light(Conversion& conversion, const Image& sampled, ColorSpace space, ToneCurve tone, bool filtered) {
    if (space == ColorSpace::data) {
        conversion.decode = base::is_srgb(view_format(sampled)) ? Curve::back_to_srgb : Curve::none;
        return;
    }
    const ColorSpace from = gives_light(sampled) ? ColorSpace::linear : sampled.color_space;
    if (from != space || filtered) {
        conversion.decode = curve_of(from);
        conversion.encode = curve_of(space);
    }
    if ((from == ColorSpace::pq) != (space == ColorSpace::pq)) {
        conversion.gamut = space == ColorSpace::pq ? Conversion::Gamut::to_bt2020 : Conversion::Gamut::to_bt709;
    }
    const bool wanted = tone == ToneCurve::roll_off || (tone == ToneCurve::automatic && from == ColorSpace::pq);
    conversion.roll_off = wanted && space == ColorSpace::srgb && sampled.color_space != ColorSpace::srgb ? 1 : 0;
}

STILLFRAME_EACH_FRAME Conversion conversion_for(const Image& sampled, const ReadRequest& request, const ReadPlan& plan,
                                                bool scaled) {
    const PixelLayout& layout = plan.layout;
    const Format stored = base::without_srgb(layout.format);
    const bool color = base::is_color(sampled.format);
    Conversion conversion{.encoding = encoding_of(layout.format), .pixel_bytes = bytes_per_pixel(layout.format)};
    conversion.one_channel = base::facts(sampled.format).channels == 1 ? 1 : 0;
    if (stored == Format::bgra8 || stored == Format::bgr10a2) {
        conversion.channels = Conversion::Channels::bgra;
    } else if ((request.output == Output::grey8 || request.output == Output::grey16) && conversion.one_channel == 0) {
        conversion.channels = Conversion::Channels::grey;
    }
    convert_light(conversion, sampled, layout.color_space, request.tone_curve, scaled);

    const bool has_alpha = base::facts(sampled.format).channels == 4;
    if (has_alpha && request.alpha == Alpha::unpremultiply && sampled.premultiplied && !sampled.opaque) {
        const bool undecoded = base::is_srgb(sampled.format) && !gives_light(sampled);
        conversion.alpha =
            undecoded ? Conversion::AlphaStep::unpremultiply_light : Conversion::AlphaStep::unpremultiply;
    } else if (has_alpha && request.output != Output::raw && layout.alpha == AlphaKind::opaque &&
               base::facts(layout.format).channels == 4) {
        conversion.alpha = Conversion::AlphaStep::opaque;
    }
    if (scaled) {
        // An average of ids or of depths across an edge is a value that nothing in the scene has.
        conversion.scaling = !color                                ? Conversion::Scaling::nearest
                             : layout.alpha == AlphaKind::straight ? Conversion::Scaling::tent_by_alpha
                                                                   : Conversion::Scaling::tent;
    }
    if (request.output == Output::linear_depth) {
        conversion.depth =
            request.projection.orthographic ? Conversion::Depth::orthographic : Conversion::Depth::perspective;
    }
    conversion.samples = color ? sampled.samples : 1;
    conversion.multisampled = sampled.samples > 1 ? 1 : 0;
    conversion.integer_source = conversion.encoding == Encoding::integer ? 1 : 0;
    return conversion;
}

/// Whether `conversion` would write the bits that `source` already has.
bool changes_nothing(const Image& source, const ReadRequest& request, const ReadPlan& plan) {
    const Format stored = plan.aspect == Aspect::stencil ? Format::s8 : base::without_srgb(raw_format(source.format));
    const Format wanted = base::without_srgb(plan.layout.format);
    const bool same_bits = stored == wanted || (stored == Format::d32f && wanted == Format::r32f) ||
                           (stored == Format::d16 && wanted == Format::r16);
    Image as_stored = snapshot_of(source, nullptr);
    const Conversion conversion = conversion_for(as_stored, request, plan, false);
    return same_bits && conversion.decode == Curve::none && conversion.encode == Curve::none &&
           conversion.alpha == Conversion::AlphaStep::keep && conversion.depth == Conversion::Depth::stored;
}

void add_plane(ReadPlan& plan, Conversion conversion, PackUniforms uniforms, const Plane& plane, std::uint32_t rows) {
    conversion.whole_words = plane.pitch % word_bytes == 0 ? 1 : 0;
    uniforms.result[2] = static_cast<std::int32_t>(plane.pitch);
    uniforms.result[3] = static_cast<std::int32_t>(rows);
    plan.planes[plan.plane_count++] = {conversion, {plane.offset, plane.pitch * rows}, uniforms};
}

void add_planes(ReadPlan& plan, Conversion conversion, const Projection& camera, Size scaled) {
    PackUniforms uniforms{
        .result = {static_cast<std::int32_t>(scaled.width), static_cast<std::int32_t>(scaled.height)}};
    if (conversion.depth != Conversion::Depth::stored) {
        const auto blended = [&](float distance) { return camera.orthographic ? distance : 1 / distance; };
        uniforms.depth[camera.reversed ? 1 : 0] = blended(camera.near_plane);
        uniforms.depth[camera.reversed ? 0 : 1] = blended(camera.far_plane);
    }
    const PixelLayout& layout = plan.layout;
    add_plane(plan, conversion, uniforms, layout.plane(0), layout.size.height);
    if (layout.plane_count() > 1) {
        const bool pairs = layout.format == Format::nv12;
        conversion.encoding = pairs ? Encoding::chroma_pairs : Encoding::chroma_planes;
        conversion.pixel_bytes = pairs ? 2 : 1;
        add_plane(plan, conversion, uniforms, layout.plane(1), layout.size.height / (pairs ? 2 : 1));
    }
}

} // namespace

STILLFRAME_EACH_FRAME Result<ReadPlan> plan_read(const Image& source, const ReadRequest& request,
                                                 const Backend& backend) {
    const Capabilities& device = backend.capabilities();
    const auto delivery = choose_delivery(source, request, device);
    if (!delivery) {
        return delivery.error();
    }
    if (delivery->aspect == Aspect::stencil && !device.reads_stencil) {
        return Error::fixed(ErrorCode::unsupported, "output stencil cannot be made with this graphics API");
    }
    if (delivery->aspect == Aspect::stencil && source.hides_stencil) {
        return Error::fixed(ErrorCode::unsupported,
                            "output stencil needs the source's depth image to be its stencil attachment too");
    }
    ReadPlan plan{.layout = delivery->layout, .aspect = delivery->aspect, .flip = request.flip};
    const bool scaled = delivery->size != source.rect.size();
    plan.rows_in_order = request.flip == (source.origin == Origin::bottom_left);
    if (source.usage.copy && backend.support(source.format).copy_rows && source.samples == 1 && !scaled &&
        (plan.rows_in_order || device.reverses_rows) && changes_nothing(source, request, plan)) {
        return plan;
    }
    plan.needs_scratch = !source.usage.sample || (plan.aspect == Aspect::stencil && !device.samples_stencil);
    if (plan.needs_scratch && source.samples > 1 && !base::is_color(source.format) && !device.resolves_any_format) {
        return make_error(ErrorCode::missing_usage, "source.usage lacks ", device.sample_usage,
                          ", which reading a multisampled ", source.format, " image needs");
    }
    const Image sampled = plan.needs_scratch ? snapshot_of(source, nullptr) : source;
    add_planes(plan, conversion_for(sampled, request, plan, scaled), request.projection, delivery->size);
    return plan;
}

PackBands::PackBands(const PackPlane& plane, const Image& source, const ReadPlan& plan, std::uint64_t offset,
                     std::uint64_t max_bytes)
    : uniforms_(plane.uniforms), start_(offset + plane.range.offset),
      words_((plane.range.bytes + word_bytes - 1) / word_bytes),
      // Where rows do not start on words, the grid is just the plane's words, cut at any length.
      grid_width_(plane.conversion.whole_words != 0 ? plane.uniforms.result[2] / word_bytes
                                                    : std::min<std::uint64_t>(words_, 4096)),
      grid_height_((words_ + grid_width_ - 1) / grid_width_),
      band_height_(std::max<std::uint64_t>((max_bytes - buffer_alignment) / (grid_width_ * word_bytes), 1)) {
    const Rect& rect = source.rect;
    const auto height = static_cast<std::int32_t>(rect.height);
    const bool upward = !plan.rows_in_order;
    uniforms_.source = {rect.x, upward ? rect.y + height - 1 : rect.y, static_cast<std::int32_t>(rect.width), height};
    uniforms_.rows = {upward ? -1 : 1, static_cast<std::int32_t>(words_), plan.flip ? 1 : 0};
}

PackPass PackBands::next() {
    const std::uint64_t rows = std::min(band_height_, grid_height_ - next_row_);
    const std::uint64_t first = start_ + next_row_ * grid_width_ * word_bytes;
    const std::uint64_t end = start_ + std::min((next_row_ + rows) * grid_width_, words_) * word_bytes;
    const std::uint64_t bound = first / buffer_alignment * buffer_alignment;
    PackPass pass{.uniforms = uniforms_, .range = {bound, end - bound}, .overlaps_previous = bound != first};
    pass.uniforms.grid = {static_cast<std::int32_t>(grid_width_), static_cast<std::int32_t>(rows),
                          static_cast<std::int32_t>(next_row_),
                          static_cast<std::int32_t>((first - bound) / word_bytes)};
    next_row_ += rows;
    return pass;
}

} // namespace stillframe::render
