#pragma once

#include <algorithm>

namespace view {

/// The preview's clock.
class Transport {
public:
    bool loops = true;

    /// 0 to 1, before easing.
    double time() const { return time_; }
    bool playing() const { return playing_; }

    /// Pauses there.
    void seek(double time) {
        time_ = std::clamp(time, 0.0, 1.0);
        playing_ = false;
    }

    void toggle() {
        playing_ = !playing_;
        rest_ = 0;
        if (playing_ && time_ >= 1) {
            time_ = 0;
        }
    }

    void advance(double elapsed, double duration) {
        if (!playing_) {
            return;
        }
        if (rest_ > 0) {
            rest_ -= elapsed;
        } else if (time_ >= 1) {
            time_ = 0;
            rest_ = rest_seconds;
        } else {
            time_ = elapsed < duration ? std::min(time_ + elapsed / duration, 1.0) : 1;
            rest_ = time_ >= 1 ? rest_seconds : 0;
            playing_ = loops || time_ < 1;
        }
    }

private:
    /// A loop stays on each end this long, to show where the transition starts and stops.
    static constexpr double rest_seconds = 0.35;

    /// The window opens on a picture that shows the effect.
    double time_ = 0.4;
    double rest_ = 0;
    bool playing_ = false;
};

} // namespace view
