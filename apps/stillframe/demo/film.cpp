#include "film.hpp"

#include <algorithm>
#include <format>
#include <string_view>

namespace demo {
namespace {

namespace fs = std::filesystem;

constexpr int lead_in_frames = 12;
constexpr int tail_frames = 12;

constexpr std::string_view before_name = "before.png";
constexpr std::string_view after_name = "after.png";
constexpr std::string_view video_name = "demo.mp4";

std::string transition_name(int frame) {
    return std::format("transition_{:03}.png", frame);
}

} // namespace

Film::Film(fs::path folder) : folder_(std::move(folder)) {
    std::error_code error;
    fs::create_directories(folder_, error);
    if (error) {
        throw std::runtime_error(std::format("cannot use the folder '{}': {}", folder_.string(), error.message()));
    }
}

Film::Cue Film::advance(double real_seconds) {
    if (over()) {
        return {.seconds = real_seconds};
    }
    const double seconds = std::min(real_seconds, 1 / fps);
    clock_ += seconds * fps;
    const bool filmed = clock_ >= frames_;
    return {seconds, filmed, filmed && frames_ == lead_in_frames};
}

std::optional<fs::path> Film::take(bool in_transition) {
    ++frames_;
    if (in_transition) {
        return folder_ / transition_name(transition_frames_++);
    }
    if (frames_ > lead_in_frames && frames_after_++ == 0) {
        return folder_ / after_name;
    }
    return std::nullopt;
}

void Film::remove_surplus_frames() const {
    constexpr int most_frames = 1000;
    for (int frame = transition_frames_; frame < most_frames; ++frame) {
        fs::remove(folder_ / transition_name(frame));
    }
}

bool Film::over() const {
    return frames_after_ >= tail_frames;
}

fs::path Film::before() const {
    return folder_ / before_name;
}

fs::path Film::video() const {
    return folder_ / video_name;
}

fs::path Film::screenshot() const {
    return folder_ / "screenshot.png";
}

} // namespace demo
