// The seam, on a Device. Render thread only.
#pragma once

#include "glue/words.hpp"

#include <list>
#include <map>

namespace stillframe::unreal {

using EffectTextures = std::array<std::shared_ptr<Texture>, max_effect_textures>;

/// An effect with the engine's textures for its own. They cannot be stills, which a game thread cannot make.
/// Every effect that has textures reaches the back end in this form, with a hash for each set of them.
struct BoundEffect : CompiledEffect {
    EffectTextures bound;
};

/// The place of a shader in `program_names`.
Result<std::uint32_t> find_program(std::string_view name);

/// The downloads that are on their way, and the stagings that they take turns with.
class Downloads {
public:
    /// A readback buffer of the seam.
    struct Memory {
        std::unique_ptr<std::byte[]> bytes; // NOLINT(modernize-avoid-c-arrays): a vector would clear it.
        bool spoiled = false;
    };

    explicit Downloads(Device& device) : device_(device) {}

    /// `pending` counts the bands that have yet to arrive.
    Status start(Texture& source, render::Range range, Memory& destination, std::uint64_t offset, std::size_t& pending);
    /// Copies out what has arrived. Call it between graphs: until its graph has run, a staging that was used before
    /// still says that it is ready.
    void collect();
    /// Forgets the downloads that `pending` counts, or all of them.
    void abandon(const std::size_t* pending = nullptr);

private:
    struct Flight {
        Band band;
        std::unique_ptr<Staging> staging;
        Memory* destination;
        std::uint64_t offset;
        std::size_t* pending;
    };

    Device& device_;
    std::list<Flight> flights_;
    /// By their rows.
    std::multimap<std::uint32_t, std::unique_ptr<Staging>> idle_;
};

/// Both arguments outlive it. Host images are unreal::Image. Reads must be staged, and as `bgra8` or `rgba32f`.
std::unique_ptr<render::Backend> make_backend(Device& device, Downloads& downloads);

} // namespace stillframe::unreal
