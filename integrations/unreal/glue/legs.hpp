// From a preset asset's fields to what the Player takes.
#pragma once

#include "glue/graph_backend.hpp"
#include "glue/views.hpp"

#include <stillframe/preset.hpp>

#include <functional>

namespace stillframe::unreal {

/// The engine's objects for one leg: its sound and its material. Kept and destroyed on the game thread.
class Props : public render::Resource {};

/// One preset, as it is to be played.
struct Leg {
    SequenceStep step;
    Layer layer = Layer::scene;
    /// The engine draws it, with a material. Its effect then only stands in, beneath a run that interrupts it.
    bool by_material = false;
    /// Whether that material has a parameter that swaps its ends.
    bool material_inverts = false;
    bool has_sound = false;
    EffectTextures textures{};
    std::shared_ptr<Props> props;

    bool captures() const { return std::holds_alternative<Frozen>(step.preset.from); }
};

/// A capturing preset goes from the frozen frame to the live scene, and any other from the live scene to `color`.
Preset preset_for(Effect effect, bool captures, Color color);

/// The engine's names ignore case. Null if there is no such built-in effect.
Effect find_effect(std::string_view name);

/// Sets a parameter of the leg's effect. A vector gives as many numbers as the parameter has.
Status set_scalar(Leg& leg, std::string_view name, double value);
Status set_vector(Leg& leg, std::string_view name, const std::array<double, 4>& value);
Status set_texture(Leg& leg, std::string_view name, std::shared_ptr<Texture> texture);

/// Samples a curve over the times 0 to 1. Whatever it gives there, the result starts at 0 and ends at 1.
Easing easing_of(const std::function<double(double)>& curve);

/// A looping sequence is played `loop_count` more times, or for ever if that is not positive.
std::uint32_t loops_of(bool looping, std::int32_t loop_count);

} // namespace stillframe::unreal
