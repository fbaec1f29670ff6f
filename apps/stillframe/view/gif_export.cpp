#include "gif_export.hpp"

#include <algorithm>
#include <cmath>
#include <format>

namespace view {
namespace {

using host::require;

constexpr std::uint32_t queue_frames = 8;
/// ffmpeg holds all frames in memory until it has chosen their palette.
constexpr double most_pixels = 500e6;

stillframe::Size size_of(const GifOptions& options, float aspect) {
    const long height = std::lround(static_cast<float>(options.width) / aspect);
    return {static_cast<std::uint32_t>(options.width), static_cast<std::uint32_t>(std::max(height, 1L))};
}

std::vector<double> frame_times(double seconds, const GifOptions& options, stillframe::Size size) {
    const double moving = std::max(std::round(seconds * options.fps), 2.0);
    const double resting = std::round(double{options.rest} * options.fps);
    const double frames = moving + 2 * resting;
    if (frames * size.width * size.height > most_pixels) {
        throw std::runtime_error(
            std::format("{:.0f} frames of {}x{} are too much for a GIF: the limit is {} megapixels", frames, size.width,
                        size.height, most_pixels / 1e6));
    }
    std::vector<double> times(static_cast<std::size_t>(frames));
    for (std::size_t frame = 0; frame < times.size(); ++frame) {
        times[frame] = std::clamp((static_cast<double>(frame) - resting) / (moving - 1), 0.0, 1.0);
    }
    return times;
}

} // namespace

GifExport::GifExport(Stage& stage, const stillframe::PresetFile& file, const Path& path, const GifOptions& options,
                     float aspect)
    : stage_(stage), path_(path), times_(frame_times(file.preset.seconds, options, size_of(options, aspect))),
      target_(stage.graphics().make_canvas({size_of(options, aspect)})),
      recorder_(require(stillframe::Recorder::start(path, {.mode = stillframe::RecordMode::offline,
                                                           .fps = static_cast<double>(options.fps),
                                                           .queue_frames = queue_frames}))) {
    stage.submit(target_, [&](stillframe::Work& work) { composition_ = stage.compose(work, file, target_.size); });
    problem_ = stage.problem();
}

GifExport::~GifExport() {
    if (!recorder_.finished()) {
        recorder_.cancel();
    }
}

bool GifExport::advance() {
    if (!problem_.empty()) {
        throw std::runtime_error(std::format("cannot export '{}': {}", path_.string(), problem_));
    }
    require(recorder_.status());
    if (encoding()) {
        if (!recorder_.finished()) {
            return false;
        }
        require(recorder_.finish());
        return true;
    }
    // With a full queue, the read's callback would block.
    if (recorder_.counters().pending < queue_frames) {
        stillframe::Status recorded;
        stage_.submit(target_, [&](stillframe::Work& work) {
            // Black shows where the effect discards.
            recorded = work.draw(stillframe::Blend{.from = stillframe::Color{}}, target_);
            recorded = recorded ? composition_.draw(work, times_[frame_++], target_) : recorded;
            if (recorded) {
                recorded = work.read(target_, recorder_.frame());
            }
        });
        require(recorded);
    }
    if (encoding()) {
        stage_.drain();
        recorder_.stop();
    }
    return false;
}

float GifExport::progress() const {
    return static_cast<float>(frame_) / static_cast<float>(times_.size());
}

} // namespace view
