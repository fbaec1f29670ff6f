// Which of the engine's views is ours, where it lies, and what its pixels mean.
#pragma once

#include <stillframe/picture.hpp>
#include <stillframe/result.hpp>

namespace stillframe::unreal {

/// Where in a frame something is captured or drawn.
enum class Layer : std::uint8_t {
    scene, ///< The primary player's view, after tonemapping.
    ui,    ///< The game viewport's part of the window, after Slate has drawn.
};

struct ViewFacts {
    bool game_view = false;
    bool scene_capture = false;
    bool reflection_capture = false;
    bool planar_reflection = false;
    bool stereo = false;
    /// How many views of its family come before it. Players' numbers would not do: the first need not be 0.
    std::int32_t views_before = 0;
};

/// Whether it is the primary player's, given that its family is drawn to our game viewport.
bool is_primary_view(const ViewFacts& view);

/// What the scene layer follows in a view's post-processing. They come in this order.
enum class Hook : std::uint8_t { tonemap, fxaa, materials };

struct ChainFacts {
    bool fxaa = false;
    /// Whether the view has any post-process material that runs after tonemapping.
    bool late_materials = false;
    /// Whether one of those draws the transition.
    bool by_material = false;
};

/// The tonemapper, unless a later pass would change the frozen frame or draw the live scene over a cover.
Hook hook_for(const ChainFacts& chain);

/// Empty if the corners are not in order.
Rect rect_between(std::int32_t left, std::int32_t top, std::int32_t right, std::int32_t bottom);

/// A widget's place in its window, in pixels.
struct Geometry {
    double x = 0;
    double y = 0;
    double width = 0;
    double height = 0;
};

/// The pixels that it covers. A window that is being resized may be smaller than its widgets, so it is clipped.
/// A widget that has yet to be painted has no size, and counts as filling the window.
Rect rect_in_window(const Geometry& widget, Size window);

/// The size of a capture's render target. A side that is 0 follows `view`.
Result<Size> capture_size_for(Size wanted, Size view, std::uint32_t max_side);

/// `format`, for a texture that may have the sRGB flag.
Format with_srgb_flag(Format format, bool srgb);

/// What a frame holds after tonemapping, given the number of its EDisplayOutputFormat. The pixel format does not tell:
/// an SDR frame is display-encoded in a float texture too.
ColorSpace display_color_space(std::int32_t display_output_format);

/// A format that holds every value of such a frame.
Format capture_format_for(ColorSpace display);

} // namespace stillframe::unreal
