// Turns the preset into pictures on the GPU.
#pragma once

#include "files.hpp"
#include "graphics/graphics.hpp"

#include <stillframe/preset_file.hpp>

#include <array>
#include <map>
#include <vector>

namespace view {

enum Side : std::uint8_t { from_side, to_side };

/// A preset with pictures for its ends. It owns all that it needs.
struct Composition {
    stillframe::Preset preset;
    std::array<stillframe::Blend::Side, 2> sides;

    /// `time` runs from 0 to 1, and is eased here.
    stillframe::Status draw(stillframe::Work& work, double time, stillframe::ImageRef target) const;
};

/// As a Player would show it.
float progress_at(const stillframe::Easing& easing, double time);

/// Owns the library's Gpu and the pictures. Two stand-ins take the place of the game's live and frozen frames.
class Stage {
public:
    /// Blocks while it renders the default stand-ins.
    explicit Stage(cli::Graphics& graphics);

    /// Records and submits one frame.
    void submit(const cli::Canvas& target, const std::function<void(stillframe::Work&)>& record);
    /// Finishes the submitted work, and its reads.
    void drain();

    /// For a target of `size`. Pictures are loaded at their first use; one that fails is left out, and is the
    /// `problem`.
    Composition compose(stillframe::Work& work, const stillframe::PresetFile& file, stillframe::Size size);
    const std::string& problem() const { return problem_; }

    /// The file of a stand-in, or empty for the default.
    Path& stand_in(Side side) { return stand_ins_.at(side); }
    /// Forgets the pictures whose files were saved again, and returns whether there were any.
    bool reload_changed();

    cli::Graphics& graphics() const { return graphics_; }

private:
    struct Picture {
        FileWatch file;
        stillframe::Still still;
        std::string problem;
        /// The latest smaller copies.
        std::vector<stillframe::Still> reduced;
        std::uint64_t last_use = 0;

        stillframe::Still at(stillframe::Work& work, stillframe::Size size);
        /// Small enough not to alias on a target of `size`.
        stillframe::Still filtered_for(stillframe::Work& work, stillframe::Size size);
    };

    void render_defaults();
    /// Null if it does not load.
    Picture* load(stillframe::Work& work, const Path& path);
    stillframe::Blend::Side compose_side(stillframe::Work& work, const stillframe::PresetFile& file, Side side,
                                         stillframe::Size size);

    cli::Graphics& graphics_;
    std::unique_ptr<cli::Library> library_;
    std::array<Picture, 2> defaults_;
    std::array<Path, 2> stand_ins_;
    std::map<Path, Picture> pictures_;
    std::uint64_t uses_ = 0;
    std::string problem_;
};

} // namespace view
