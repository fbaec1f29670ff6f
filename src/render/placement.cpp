#include "render/placement.hpp"

#include <algorithm>
#include <cmath>
#include <limits>

namespace stillframe::render {
namespace {

/// How much of the picture the target spans on each axis: below 1 crops it, above 1 leaves bars.
std::array<double, 2> fitted_span(const Picture& picture, Size target) {
    const double target_side = static_cast<double>(target.width) * picture.proportions.height;
    const double picture_side = static_cast<double>(target.height) * picture.proportions.width;
    if (picture.fit == Fit::stretch || target_side == picture_side) {
        return {1, 1};
    }
    const double wider = target_side / picture_side;
    return (wider > 1) == (picture.fit == Fit::contain) ? std::array{wider, 1.0} : std::array{1.0, 1 / wider};
}

float srgb_to_light(float code) {
    const float size = std::abs(code);
    return std::copysign(size < 0.04045F ? size / 12.92F : std::pow((size + 0.055F) / 1.055F, 2.4F), code);
}

/// ST 2084, with 1.0 at 203 nits.
float light_to_pq(float light) {
    const float level = std::pow(std::clamp(light * 0.0203F, 0.0F, 1.0F), 0.1593017578125F);
    return std::pow((0.8359375F + 18.8515625F * level) / (1 + 18.6875F * level), 78.84375F);
}

} // namespace

EndUniforms place_end(const Picture& picture, Size target) {
    constexpr float endless = std::numeric_limits<float>::max();
    const Image& image = picture.image;
    EndUniforms end{.shown = {endless, endless, -endless, -endless},
                    .color = {picture.color.r, picture.color.g, picture.color.b, picture.color.a},
                    .alpha = {image.opaque ? 0.0F : 1.0F}};
    if (!picture.has_image()) {
        return end;
    }
    const std::array span = fitted_span(picture, target);
    for (std::size_t axis = 0; axis < 2; ++axis) {
        const double side = axis == 0 ? image.size.width : image.size.height;
        const double start = axis == 0 ? image.rect.x : image.rect.y;
        const double length = axis == 0 ? image.rect.width : image.rect.height;
        // uv points up, and so do the rows of a bottom-left image.
        const double direction = axis == 1 && image.origin == Origin::top_left ? -1 : 1;
        const double scale = direction * span[axis] * length / side;
        const double centre = (start + length / 2) / side;
        end.to_texture[axis] = static_cast<float>(scale);
        end.to_texture[axis + 2] = static_cast<float>(centre - scale / 2);

        // Past the edge of the screen the edge repeats; a cropped picture does not show more of itself there.
        const double inside = std::min(length * span[axis], length - 1) / 2 / side;
        end.texels[axis] = static_cast<float>(centre - inside);
        end.texels[axis + 2] = static_cast<float>(centre + inside);

        const bool bars = span[axis] > 1;
        end.shown[axis] = bars ? static_cast<float>(0.5 - 0.5 / span[axis]) : -endless;
        end.shown[axis + 2] = bars ? static_cast<float>(0.5 + 0.5 / span[axis]) : endless;
    }
    return end;
}

bool is_one_to_one(const Picture& picture, Size target) {
    return picture.image.rect.size() == target && fitted_span(picture, target) == std::array{1.0, 1.0};
}

EndShape shape_of(const Picture& picture, Size target) {
    const Image& image = picture.image;
    if (!picture.has_image()) {
        return EndShape::only_color;
    }
    if (image.rect.size() != image.size || fitted_span(picture, target) != std::array{1.0, 1.0}) {
        return EndShape::placed;
    }
    if (image.origin == Origin::bottom_left) {
        return image.opaque ? EndShape::bottom_up_opaque : EndShape::bottom_up;
    }
    return image.opaque ? EndShape::top_down_opaque : EndShape::top_down;
}

DrawUniforms place_target(const Image& target, float progress) {
    const double width = target.rect.width;
    const double height = target.rect.height;
    const bool downward = target.origin == Origin::top_left;
    const auto narrow = [](double x, double y, double z, double w) {
        return Vec4{static_cast<float>(x), static_cast<float>(y), static_cast<float>(z), static_cast<float>(w)};
    };
    return {.to_position =
                narrow(1, downward ? -1 : 1, -target.rect.x, downward ? height + target.rect.y : -target.rect.y),
            .frame = narrow(progress, width / height, 1 / width, 1 / height)};
}

Color to_light(Color color) {
    return {srgb_to_light(color.r), srgb_to_light(color.g), srgb_to_light(color.b), color.a};
}

Color encode_for(const Image& target, Color color) {
    if (target.color_space != ColorSpace::pq) {
        return color;
    }
    // From BT.709 to BT.2020 primaries.
    const auto [r, g, b, a] = to_light(color);
    return {light_to_pq(0.627404F * r + 0.329283F * g + 0.043313F * b),
            light_to_pq(0.069097F * r + 0.919540F * g + 0.011362F * b),
            light_to_pq(0.016391F * r + 0.088013F * g + 0.895595F * b), a};
}

} // namespace stillframe::render
