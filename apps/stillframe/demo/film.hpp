#pragma once

#include <filesystem>
#include <optional>

namespace demo {

/// The script of the demo's first seconds, and the names of their files: a lead-in, one transition and a tail.
class Film {
public:
    static constexpr double fps = 30;

    struct Cue {
        /// How far the game advances. While filming, a slow frame slows the game instead of leaving a gap.
        double seconds = 0;
        /// Call `take` for this frame. A display faster than the film has frames in between.
        bool filmed = false;
        bool starts_transition = false;
    };

    /// Creates the folder.
    explicit Film(std::filesystem::path folder);

    Cue advance(double real_seconds);
    /// Counts a filmed frame, and names its picture if it has one.
    std::optional<std::filesystem::path> take(bool in_transition);

    /// Those of an earlier, longer film. Call it once this one is written.
    void remove_surplus_frames() const;

    bool empty() const { return frames_ == 0; }
    bool over() const;
    int transition_frames() const { return transition_frames_; }

    std::filesystem::path before() const;
    std::filesystem::path video() const;
    std::filesystem::path screenshot() const;

private:
    std::filesystem::path folder_;
    /// In frames of the film.
    double clock_ = 0;
    int frames_ = 0;
    int transition_frames_ = 0;
    int frames_after_ = 0;
};

} // namespace demo
