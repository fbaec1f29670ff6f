#pragma once

#include "play/arguments.hpp"
#include "render/batch.hpp"
#include "render/placement.hpp"
#include "render/resources.hpp"

#include <array>
#include <optional>
#include <variant>

namespace stillframe::render {

struct StillRecipe {
    Size size;
    Size proportions;
    Format format = Format::unknown;
    bool opaque = true;
    SurfaceRole role;
};

/// The copies and draws of one call. Planning takes textures and pipelines, and is all that can be refused, so a
/// refused call records nothing. Warming up is planning without recording.
class DrawPlan {
public:
    /// `batch` is null for warming up.
    DrawPlan(Resources& resources, Batch* batch) : resources_(resources), batch_(batch) {}

    /// For warming up rare draws, which are not worth a second pipeline each.
    void skip_shortcuts() { skips_shortcuts_ = true; }
    /// As Blend::specialize.
    void specialize() { specializes_ = true; }

    /// `source`, or a copy of it, in a state to be sampled while `target` is drawn.
    Result<Image> sampleable(const Image& source, const Image& target,
                             SurfaceRole::Use use = SurfaceRole::Use::first_scratch);
    Result<SharedStill> freeze(const Image& source, const StillRecipe& recipe);
    /// A still to draw into, with the format and colours that freezing `source` would give it.
    Result<SharedStill> blank_still(const Image& source, const StillRecipe& recipe);
    /// Draws all of `source` into `target` through one of the library's own effects.
    Status filter(const Effect& effect, std::span<const Setting> settings, const Image& source, const Image& target);
    Result<Picture> picture_of(const Still& still, const char* argument);

    Status show(const Picture& picture, const Image& target);
    Status blend(const play::Arguments& arguments, float progress, const Picture& from, const Picture& to,
                 const Image& target);

    /// Adds it all to the batch.
    Status record();

    /// What `sampleable` would give, without the copy.
    static Image as_sampled(const Image& source, const Image& target);
    static DrawVariant variant_for(const Picture& from, const Picture& to, const Image& target);

private:
    struct Snapshot {
        Image source;
        Surface* destination;
    };

    Status add_draw(const play::Arguments& arguments, const DrawVariant& variant, float progress,
                    const std::array<Picture, 2>& ends, const Image& target);
    Result<SharedPipeline> pipeline_for(const Effect& effect, const DrawVariant& general, const DrawVariant& shortcut);
    void add(const auto& operation) { operations_[operation_count_++] = operation; }
    void hold(const SharedStill& still) { held_[held_count_++] = still; }

    Resources& resources_;
    Batch* batch_;
    bool skips_shortcuts_ = false;
    bool specializes_ = false;
    /// The longest plan is a blur: a scratch copy, a reduction and two passes.
    std::array<std::variant<std::monostate, Snapshot, Draw>, 4> operations_;
    std::array<SharedPipeline, 4> pipelines_;
    std::size_t operation_count_ = 0;
    std::array<SharedStill, 6 + max_effect_textures> held_;
    std::size_t held_count_ = 0;
    /// The draws of `filter` point into these.
    std::array<std::optional<play::Arguments>, 3> filters_;
    std::size_t filter_count_ = 0;
    std::optional<play::Arguments> show_arguments_;
};

} // namespace stillframe::render
