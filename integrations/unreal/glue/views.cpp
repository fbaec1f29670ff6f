#include "glue/views.hpp"

#include "render/image.hpp"

#include <algorithm>
#include <cmath>

namespace stillframe::unreal {

bool is_primary_view(const ViewFacts& view) {
    // A transition in one eye would be worse than none.
    return view.game_view && view.views_before == 0 && !view.stereo && !view.scene_capture &&
           !view.reflection_capture && !view.planar_reflection;
}

Hook hook_for(const ChainFacts& chain) {
    // Our own material samples the capture in the frame that takes it, so that must come first.
    if (chain.late_materials && !chain.by_material) {
        return Hook::materials;
    }
    // FXAA finds edges by the luma in alpha, which a transition overwrites.
    return chain.fxaa ? Hook::fxaa : Hook::tonemap;
}

Rect rect_between(std::int32_t left, std::int32_t top, std::int32_t right, std::int32_t bottom) {
    if (right <= left || bottom <= top) {
        return {};
    }
    return {left, top, static_cast<std::uint32_t>(std::int64_t{right} - left),
            static_cast<std::uint32_t>(std::int64_t{bottom} - top)};
}

Rect rect_in_window(const Geometry& widget, Size window) {
    if (widget.width == 0 && widget.height == 0) {
        return {0, 0, window.width, window.height};
    }
    const auto edge = [](double place, std::uint32_t side) {
        return place > 0 ? static_cast<std::int32_t>(std::lround(std::min<double>(place, side))) : 0;
    };
    return rect_between(edge(widget.x, window.width), edge(widget.y, window.height),
                        edge(widget.x + widget.width, window.width), edge(widget.y + widget.height, window.height));
}

Result<Size> capture_size_for(Size wanted, Size view, std::uint32_t max_side) {
    if (view.width == 0 || view.height == 0) {
        return Error::fixed(ErrorCode::empty, "there is no game viewport to capture");
    }
    return render::complete_size(wanted, view, {.max_side = max_side}, "the capture's resolution");
}

Format with_srgb_flag(Format format, bool srgb) {
    switch (srgb ? format : Format::unknown) {
    case Format::rgba8: return Format::rgba8_srgb;
    case Format::bgra8: return Format::bgra8_srgb;
    default: return format;
    }
}

ColorSpace display_color_space(std::int32_t display_output_format) {
    constexpr std::int32_t first_st2084 = 3;
    constexpr std::int32_t first_linear = 5;
    return display_output_format < first_st2084   ? ColorSpace::srgb
           : display_output_format < first_linear ? ColorSpace::pq
                                                  : ColorSpace::linear;
}

Format capture_format_for(ColorSpace display) {
    return display == ColorSpace::srgb ? Format::rgb10a2 : Format::rgba16f;
}

} // namespace stillframe::unreal
