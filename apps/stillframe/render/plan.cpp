#include "plan.hpp"

#include "arguments.hpp"
#include "common/failure.hpp"
#include "effect_arguments.hpp"
#include "messages.hpp"

#include <stillframe/authoring.hpp>
#include <stillframe/notation.hpp>
#include <stillframe/recorder.hpp>

#include <unistd.h>

#include <algorithm>
#include <cctype>
#include <cmath>
#include <filesystem>
#include <format>

namespace cli {
namespace {

constexpr double default_fps = 30;
constexpr double default_picture_time = 0.5;

constexpr double lowest_fps = 0.01;
constexpr double highest_fps = 1000;
constexpr double most_seconds = 86400;
constexpr double most_frames = 1'000'000;

/// Whether it has a number in printf's notation, as `f_%3d.png` has and `100% done.png` has not.
bool resembles_pattern(const std::string& name) {
    for (std::size_t at = name.find('%'); at != std::string::npos; at = name.find('%', at + 1)) {
        const std::size_t type = name.find_first_not_of("-+.0123456789", at + 1);
        if (type != std::string::npos && name.find_first_of("diu", type) == type &&
            std::isalpha(static_cast<unsigned char>(name[type + 1])) == 0) {
            return true;
        }
    }
    return false;
}

OutputKind kind_of(const std::string& out) {
    if (out == "-") {
        if (isatty(STDOUT_FILENO) == 1) {
            throw UsageError("-o - writes raw pixels; redirect them to a file or a pipe, away from the terminal");
        }
        return OutputKind::raw;
    }
    if (stillframe::is_video_path(out)) {
        return OutputKind::video;
    }
    if (!stillframe::file_type(out)) {
        throw UsageError(
            std::format("-o takes - or a name that ends in .png, .jpg, .exr, .mp4, .webm or .gif, not '{}'", out));
    }
    const stillframe::Result<std::string> first = stillframe::sequence_path(out, 0);
    if (!first && resembles_pattern(std::filesystem::path(out).filename())) {
        throw UsageError(first.error().message());
    }
    return first ? OutputKind::sequence : OutputKind::picture;
}

stillframe::Fit parse_fit(std::string_view text) {
    const auto names = std::to_array<std::string_view>({"cover", "contain", "stretch"});
    if (const auto index = stillframe::match_name("fit", text, names)) {
        return static_cast<stillframe::Fit>(*index);
    }
    throw UsageError(std::format("--fit takes cover, contain or stretch, not '{}'", text));
}

std::vector<float> listed_progress(std::string_view list) {
    std::vector<float> progress;
    for (const std::string_view item : split_list(list)) {
        progress.push_back(static_cast<float>(parse_number("--at", item, 0, 1)));
    }
    return progress;
}

/// Like a player, it shows the end itself where an easing overshoots.
float progress_at(const stillframe::Easing& easing, double time) {
    return static_cast<float>(std::clamp(stillframe::ease(easing, time), 0.0, 1.0));
}

std::vector<float> timed_progress(const stillframe::Easing& easing, double seconds, double fps) {
    const double frames = std::round(seconds * fps);
    if (frames < 1 || frames > most_frames) {
        throw UsageError(
            std::format("a duration of {:.10g} s at --fps {:.10g} makes {:.0f} frames; there must be from 1 to {:.0f}",
                        seconds, fps, frames, most_frames));
    }
    std::vector<float> progress(static_cast<std::size_t>(frames));
    for (std::size_t frame = 1; frame < progress.size(); ++frame) {
        progress[frame] = progress_at(easing, static_cast<double>(frame) / (frames - 1));
    }
    return progress;
}

stillframe::PresetFile make_look(const RenderArguments& arguments) {
    if (arguments.preset && stillframe::is_shader_name(*arguments.preset)) {
        throw UsageError(std::format("'{}' is a shader; give it to --effect", *arguments.preset));
    }
    if (arguments.effect && stillframe::is_preset_name(*arguments.effect)) {
        throw UsageError(std::format("'{}' is a preset file; give it to --preset", *arguments.effect));
    }
    stillframe::PresetFile look;
    if (arguments.preset) {
        look = host::require(stillframe::read_preset_file(*arguments.preset));
        look.sources.from.clear();
        look.sources.to.clear();
    } else if (arguments.effect) {
        look.preset.effect = find_effect(*arguments.effect);
    } else {
        throw UsageError("render needs --effect or --preset; see --help");
    }
    if (arguments.fit) {
        look.preset.fit = parse_fit(*arguments.fit);
    }
    for (const std::string& assignment : arguments.parameters) {
        set_parameter(look, assignment);
    }
    return look;
}

} // namespace

Plan make_plan(const RenderArguments& arguments) {
    Plan plan{.fps = arguments.fps ? parse_number("--fps", *arguments.fps, lowest_fps, highest_fps) : default_fps,
              .kind = kind_of(arguments.out),
              .out = arguments.out};
    plan.look = make_look(arguments);
    const stillframe::Preset& preset = plan.look.preset;
    if (arguments.size) {
        plan.size = parse_size("--size", *arguments.size);
    }

    if (arguments.at) {
        plan.progress = listed_progress(*arguments.at);
    } else if (plan.kind == OutputKind::picture && !arguments.duration && !arguments.fps) {
        plan.progress = {progress_at(preset.easing, default_picture_time)};
    } else {
        plan.progress = timed_progress(
            preset.easing,
            arguments.duration ? parse_number("--duration", *arguments.duration, 0, most_seconds) : preset.seconds,
            plan.fps);
    }
    if (plan.kind == OutputKind::picture && plan.progress.size() > 1) {
        throw UsageError(std::format("'{}' is one picture, but there are {} frames; give a pattern such as f_%03d.png, "
                                     "a video, or one value for --at",
                                     plan.out, plan.progress.size()));
    }
    return plan;
}

void mention_older_pictures(const Plan& plan) {
    if (plan.kind != OutputKind::sequence) {
        return;
    }
    const auto name = [&](std::size_t index) { return host::require(stillframe::sequence_path(plan.out, index)); };
    const std::size_t first = plan.progress.size();
    std::size_t end = first;
    for (std::error_code absent; std::filesystem::exists(name(end), absent);) {
        ++end;
    }
    if (end > first) {
        tell("stillframe: warning: this run ends at '{}'; older pictures go on to '{}', and were left as they are",
             name(first - 1), name(end - 1));
    }
}

} // namespace cli
