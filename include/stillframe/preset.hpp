#pragma once

#include <stillframe/effect.hpp>
#include <stillframe/picture.hpp>
#include <stillframe/still.hpp>

#include <variant>
#include <vector>

namespace stillframe {

/// The scene as the host renders it in each frame.
struct Live {};
/// The frame that is on screen when the run starts. Nothing is captured unless a preset has this end.
struct Frozen {};

/// One end of a transition.
using End = std::variant<Live, Frozen, Color, Still>;

/// A transition, as plain data. The default is a fade to black in one second.
struct Preset {
    Effect effect = effects::fade();
    End from = Live{};
    End to = Color{};
    double seconds = 1;
    std::vector<Setting> settings{};
    /// The frozen frame's resolution, as FreezeOptions::size. 0x0 follows the viewport.
    Size capture_size{};
    /// How a still meets a screen of another shape, as after a resize.
    Fit fit = Fit::cover;
    /// Fills the bars of Fit::contain, and stands in for a frame that could not be captured.
    Color color{};
};

namespace presets {

/// Freezes the frame and shatters it, revealing the live scene.
Preset shatter(double seconds = 1.6);
/// Freezes the frame and fades it into the live scene.
Preset cross_fade(double seconds = 0.5);
/// Freezes the frame and opens a circle onto the live scene.
Preset iris(double seconds = 0.8);
/// Fades the live scene to `color`, which stays on screen.
Preset fade_out(double seconds = 0.5, Color color = {});
/// Fades from `color` to the live scene.
Preset fade_in(double seconds = 0.5, Color color = {});

} // namespace presets
} // namespace stillframe
