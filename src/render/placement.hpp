// Where each end of a draw lands on the target.
#pragma once

#include "render/seam.hpp"

namespace stillframe::render {

/// One end of a draw: an image, or else just its colour.
struct Picture {
    Image image{};
    Size proportions{};
    Fit fit = Fit::stretch;
    /// In the values that the effect works in. Shown wherever the image is not.
    Color color{};

    bool has_image() const { return image.format != Format::unknown; }
};

EndUniforms place_end(const Picture& picture, Size target);

/// Whether each pixel of the target shows exactly one texel.
bool is_one_to_one(const Picture& picture, Size target);

/// The narrowest shape that draws it right.
EndShape shape_of(const Picture& picture, Size target);

/// All but the two ends.
DrawUniforms place_target(const Image& target, float progress);

/// An sRGB colour as an effect must return it to `target`: PQ for HDR10, and otherwise unchanged.
Color encode_for(const Image& target, Color color);
Color to_light(Color color);

} // namespace stillframe::render
