#pragma once

#include <unistd.h>

#include <chrono>
#include <cstdio>
#include <format>

namespace cli {

/// One line on stderr, if that is a terminal and there is more than one frame. It is erased at the end.
class ProgressBar {
public:
    explicit ProgressBar(std::size_t frames) : frames_(frames), shown_(frames > 1 && isatty(STDERR_FILENO) == 1) {}
    ProgressBar(const ProgressBar&) = delete;
    ProgressBar& operator=(const ProgressBar&) = delete;
    ~ProgressBar() {
        if (shown_) {
            std::fputs("\r\x1b[K", stderr);
        }
    }

    void count_frame() {
        constexpr std::size_t width = 30;
        const auto now = Clock::now();
        if (++done_ < frames_ && now < next_draw_) {
            return;
        }
        next_draw_ = now + std::chrono::milliseconds(100);
        if (shown_) {
            const double fps = static_cast<double>(done_) / std::chrono::duration<double>(now - start_).count();
            const std::string line = std::format("\r[{:<{}}] {}/{} frames, {:.0f} fps\x1b[K",
                                                 std::string(width * done_ / frames_, '#'), width, done_, frames_, fps);
            std::fputs(line.c_str(), stderr);
        }
    }

private:
    using Clock = std::chrono::steady_clock;

    std::size_t frames_;
    bool shown_;
    std::size_t done_ = 0;
    Clock::time_point start_ = Clock::now();
    Clock::time_point next_draw_ = start_;
};

} // namespace cli
