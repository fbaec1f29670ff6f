#include "render/delivery.hpp"

#include "base/format.hpp"
#include "base/hot_code.hpp"
#include "base/text.hpp"
#include "render/image.hpp"

#include <algorithm>
#include <bit>
#include <cmath>
#include <functional>
#include <vector>

namespace stillframe::render {
namespace {

using base::make_error;
using base::Numeric;

constexpr std::uint32_t max_row_alignment = 4096;

bool is_depth(Format format) {
    return base::facts(format).numeric == Numeric::depth;
}

/// Format::unknown where the pairing makes no sense.
Format color_result(Format source, Output output) {
    const base::FormatFacts& facts = base::facts(source);
    switch (output) {
    case Output::raw: return source;
    case Output::automatic:
    case Output::rgba8: return Format::rgba8;
    case Output::bgra8: return Format::bgra8;
    case Output::rgb8: return Format::rgb8;
    case Output::grey8: return Format::r8;
    case Output::grey16: return Format::r16;
    case Output::rgba16: return Format::rgba16;
    case Output::rgba16f: return Format::rgba16f;
    case Output::rgba32f: return Format::rgba32f;
    case Output::r32f: return Format::r32f;
    case Output::nv12: return Format::nv12;
    case Output::i420: return Format::i420;
    case Output::floating: {
        // A half has 11 significant bits.
        const bool fits_half = facts.bytes / facts.channels <= (facts.numeric == Numeric::floating ? 2U : 1U);
        return facts.channels == 1 ? Format::r32f : fits_half ? Format::rgba16f : Format::rgba32f;
    }
    default: return Format::unknown;
    }
}

Format depth_result(Format source, Output output) {
    switch (output) {
    case Output::raw: return raw_format(source);
    case Output::grey8: return Format::r8;
    case Output::grey16: return Format::r16;
    case Output::automatic:
    case Output::floating:
    case Output::r32f:
    case Output::depth:
    case Output::linear_depth: return Format::r32f;
    default: return Format::unknown;
    }
}

STILLFRAME_EACH_FRAME Format result_format(Format source, Output output) {
    if (output == Output::stencil) {
        return base::has_stencil(source) ? Format::s8 : Format::unknown;
    }
    if (base::is_color(source)) {
        return color_result(source, output);
    }
    if (is_depth(source)) {
        return depth_result(source, output);
    }
    const bool as_stored =
        output == Output::automatic || output == Output::raw || (output == Output::floating && source == Format::r32ui);
    return as_stored ? source : Format::unknown;
}

Error refuse_pairing(Format source, Output output) {
    std::vector<const char*> offered;
    for (auto other = 1U; other <= static_cast<unsigned>(Output::i420); ++other) {
        if (result_format(source, static_cast<Output>(other)) != Format::unknown) {
            offered.push_back(name(static_cast<Output>(other)));
        }
    }
    return make_error(ErrorCode::unsupported, "output ", output, " cannot be made from a ", source,
                      " source, which offers ", base::join(offered, ", ", std::identity()));
}

Result<ColorSpace> result_space(const Image& source, const ReadRequest& request, Format format) {
    if (!base::is_color(source.format) || source.color_space == ColorSpace::data) {
        return ColorSpace::data;
    }
    if (request.output == Output::raw) {
        return source.color_space;
    }
    const Numeric numeric = base::facts(format).numeric;
    if (request.color_space == ColorSpace::automatic) {
        return numeric == Numeric::floating ? ColorSpace::linear : ColorSpace::srgb;
    }
    if (numeric == Numeric::yuv &&
        (request.color_space == ColorSpace::linear || request.color_space == ColorSpace::pq)) {
        return make_error(ErrorCode::unsupported, "output ", request.output, " is BT.709, so color_space cannot be ",
                          request.color_space);
    }
    return request.color_space;
}

Status validate_options(const ReadRequest& request) {
    if (request.row_alignment > max_row_alignment || std::popcount(request.row_alignment) > 1) {
        return make_error(ErrorCode::invalid_argument, "row_alignment is ", request.row_alignment,
                          ", but must be a power of two up to ", max_row_alignment);
    }
    if (request.output == Output::raw &&
        (request.alpha != Alpha::keep || request.color_space != ColorSpace::automatic)) {
        return Error::fixed(ErrorCode::invalid_argument,
                            "output raw keeps the source's bits, so alpha and color_space cannot be set");
    }
    if (request.keeps_pixels && request.destination.data() != nullptr) {
        return Error::fixed(
            ErrorCode::invalid_argument,
            "request has a destination, but a Saver or a Recorder uses the pixels after the read has ended");
    }
    const Projection& camera = request.projection;
    const bool usable = camera.near_plane < camera.far_plane && std::isfinite(camera.near_plane) &&
                        (camera.orthographic ? std::isfinite(camera.far_plane) : camera.near_plane > 0);
    if (request.output == Output::linear_depth && !usable) {
        return Error::fixed(ErrorCode::invalid_argument,
                            "output linear_depth needs a projection whose near_plane is below its far_plane, and "
                            "positive for a perspective camera");
    }
    return {};
}

AlphaKind result_alpha(const Image& source, const ReadRequest& request, Format format) {
    if (source.opaque || request.alpha == Alpha::opaque || base::facts(source.format).channels < 4 ||
        base::facts(format).channels < 4) {
        return AlphaKind::opaque;
    }
    return source.premultiplied && request.alpha == Alpha::keep ? AlphaKind::premultiplied : AlphaKind::straight;
}

PixelLayout lay_out(Size size, Format format, std::uint32_t row_alignment) {
    std::size_t alignment = std::max(row_alignment, 1U);
    if (base::facts(format).numeric == Numeric::yuv) {
        size = {size.width + size.width % 2, size.height + size.height % 2};
        // I420's chroma rows are half as long, and must be aligned too.
        alignment *= format == Format::i420 ? 2 : 1;
    }
    const std::size_t row_bytes = std::size_t{size.width} * bytes_per_pixel(format);
    return {size, format, (row_bytes + alignment - 1) / alignment * alignment};
}

} // namespace

Format raw_format(Format source) {
    switch (source) {
    case Format::d24s8: return Format::d24;
    case Format::d32fs8: return Format::d32f;
    default: return source;
    }
}

STILLFRAME_EACH_FRAME Result<Delivery> choose_delivery(const Image& source, const ReadRequest& request,
                                                       const Capabilities& device) {
    const Format format = result_format(source.format, request.output);
    if (format == Format::unknown) {
        return refuse_pairing(source.format, request.output);
    }
    const Status valid = validate_options(request);
    const auto size = valid ? complete_size(request.size, source.rect.size(), device, "request.size") : valid.error();
    const auto space = size ? result_space(source, request, format) : size.error();
    if (!space) {
        return space.error();
    }
    Delivery delivery{.layout = lay_out(*size, format, request.row_alignment), .size = *size};
    delivery.layout.color_space = *space;
    delivery.layout.alpha = result_alpha(source, request, format);
    delivery.aspect = format == Format::s8 ? Aspect::stencil : is_depth(source.format) ? Aspect::depth : Aspect::color;
    return delivery;
}

} // namespace stillframe::render
