#pragma once

#include "play/arguments.hpp"
#include "render/batch.hpp"
#include "render/placement.hpp"
#include "render/resources.hpp"

#include <array>
#include <mutex>
#include <optional>
#include <variant>
#include <vector>

namespace stillframe::render {

/// Holds copies of host images that cannot be sampled where they are. One texture per view serves every frame in
/// flight, because each use is ordered after the last on the GPU. Any thread.
class ScratchTextures {
public:
    Result<SharedStill> get(Resources& resources, const Image& image, SurfaceRole::Use use, bool warming);
    void clear();

private:
    std::mutex mutex_;
    std::vector<std::pair<SurfaceRole, SharedStill>> textures_;
};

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
    DrawPlan(Resources& resources, ScratchTextures& scratch, Batch* batch)
        : resources_(resources), scratch_(scratch), batch_(batch) {}

    /// `source`, or a copy of it, in a state to be sampled while `target` is drawn.
    Result<Image> sampleable(const Image& source, const Image& target,
                             SurfaceRole::Use use = SurfaceRole::Use::first_scratch);
    Result<SharedStill> freeze(const Image& source, const StillRecipe& recipe);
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
    Result<const Pipeline*> pipeline_for(const CompiledEffect& effect, const DrawVariant& general,
                                         const std::array<Picture, 2>& ends, Size target);
    void add(const auto& operation) { operations_[operation_count_++] = operation; }
    void hold(const SharedStill& still) { held_[held_count_++] = still; }

    Resources& resources_;
    ScratchTextures& scratch_;
    Batch* batch_;
    /// A capture through a scratch copy, a copy of the live scene, and the draw.
    std::array<std::variant<std::monostate, Snapshot, Draw>, 4> operations_;
    std::size_t operation_count_ = 0;
    std::array<SharedStill, 6 + max_effect_textures> held_;
    std::size_t held_count_ = 0;
    /// Draws point into these.
    std::optional<play::Arguments> shrink_arguments_;
    std::optional<play::Arguments> show_arguments_;
};

} // namespace stillframe::render
