#pragma once

#include <stillframe/easing.hpp>
#include <stillframe/effect.hpp>
#include <stillframe/picture.hpp>
#include <stillframe/still.hpp>

#include <cstdint>
#include <optional>
#include <string>
#include <variant>
#include <vector>

namespace stillframe {

/// The scene as the host renders it in each frame.
struct Live {};
/// The frame that is on screen when the run starts. Nothing is captured unless a preset has this end.
struct Frozen {};

/// One end of a transition.
using End = std::variant<Live, Frozen, Color, Still>;

inline constexpr std::size_t max_sound_name_bytes = 255;

/// The library plays no audio. It hands this to PlayerOptions::on_sound.
struct Sound {
    std::string name{}; ///< Means whatever the host wants. Empty is silence.
    float volume = 1;
    float pitch = 1;
};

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
    Easing easing = Ease::linear;
    /// What Player::blocks_input says while it plays.
    bool blocks_input = true;
    /// Whether its clock runs after Player::set_paused.
    bool runs_while_paused = true;
    Sound sound{};
};

struct SequenceStep {
    Preset preset{};
    bool reverse = false;            ///< Progress runs from 1 down to 0.
    bool invert = false;             ///< The ends swap.
    std::optional<double> seconds{}; ///< In place of the preset's.
    std::vector<Setting> settings{}; ///< Applied after the preset's.
    double delay = 0;                ///< Seconds for which its last picture stays before the next step.
};

inline constexpr std::size_t max_sequence_steps = 1024;

/// Transitions played one after another, as one run. A step that starts on the live scene or the frozen frame starts
/// from the last picture of the step before, so no uncovered frame comes between them.
struct Sequence {
    static constexpr std::uint32_t forever = UINT32_MAX;

    std::vector<SequenceStep> steps{};
    /// How many times the steps are played.
    std::uint32_t loops = 1;
};

/// Says why a Player would refuse it, if it would. Any thread.
Status validate(const Preset& preset);
Status validate(const Sequence& sequence);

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
