// What a read must deliver, worked out in doubles from docs/readback.md, IEC 61966-2-1 (sRGB), SMPTE ST 2084 and
// ITU-R BT.709, BT.2020 and BT.2408. It shares no code or table with the library.
#pragma once

#include "conversion/texels.hpp"

#include <stillframe/read.hpp>

#include <optional>

namespace test {

/// What a source holds, and how the host describes it.
struct Scene {
    stillframe::Format format{};
    /// One picture for each sample, in the order in which the rows are stored.
    std::vector<Picture> samples;
    /// Of a depth-stencil format.
    Picture stencil{};
    stillframe::ColorSpace color_space = stillframe::ColorSpace::automatic;
    bool premultiplied = false;
    stillframe::Origin origin = stillframe::Origin::top_left;
    std::optional<stillframe::Rect> rect{};
};

Scene noise_scene(stillframe::Format format, stillframe::Size size, std::uint32_t seed = 1);

double srgb_to_light(double encoded);
double light_to_srgb(double light);
double pq_to_nits(double encoded);
double nits_to_pq(double nits);

/// In codes: how far a driver's sampler may be off for an sRGB format, and for 24-bit depth.
inline constexpr double sampled_srgb_error = 0.49;
inline constexpr double sampled_depth_error = 1.49;

/// Empty if the pairing must be refused.
std::optional<stillframe::Format> delivered_format(stillframe::Format source, stillframe::Output output);

/// Checks the layout and every value. Each must be the nearest that its format holds to some value within what 32-bit
/// arithmetic can make of the true one, and `tolerance` more.
testing::AssertionResult matches_reference(const stillframe::PixelView& pixels, const Scene& scene,
                                           const stillframe::ReadRequest& request, double tolerance = 0);

} // namespace test
