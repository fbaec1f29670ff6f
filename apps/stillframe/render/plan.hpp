#pragma once

#include "render.hpp"

#include <stillframe/preset_file.hpp>

namespace cli {

enum class OutputKind : std::uint8_t { picture, sequence, video, raw };

/// What to render, checked as far as it can be without the pictures and the device.
struct Plan {
    /// FROM and TO stand in for its ends.
    stillframe::PresetFile look;
    /// The effect's own, one for each frame.
    std::vector<float> progress;
    double fps = 0;
    /// Absent for the size of the first picture.
    std::optional<stillframe::Size> size;
    OutputKind kind = OutputKind::picture;
    std::string out;
};

/// Throws a UsageError for arguments that make no sense, and another error for a faulty preset or shader.
Plan make_plan(const RenderArguments& arguments);

/// Warns if numbered pictures go on past those of the plan, since a program that reads the pattern would take them too.
void mention_older_pictures(const Plan& plan);

} // namespace cli
