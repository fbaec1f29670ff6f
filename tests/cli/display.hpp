#pragma once

#include "cli/harness.hpp"

#include <format>

namespace test {

/// Each test has an X server of its own, with no window manager.
class OnDisplay : public InFolder {
protected:
    OnDisplay() {
        if (!eventually([&] { return server.out().ends_with('\n') || server.err().contains("Xvfb:"); })) {
            throw std::runtime_error("Xvfb did not start: " + server.err());
        }
        display = ":" + std::to_string(std::stoi(server.out()));
    }

    /// Validated, and on this display.
    Launch windowed() const { return {.environment = validated.environment + Words{"DISPLAY=" + display}}; }

    /// Waits for the program's window, which `words` may call %1.
    std::string xdotool(const Words& words) const {
        return tool(Words{"timeout", "30", "xdotool", "search", "--sync", "--onlyvisible", "--name", "Stillframe"} +
                        words,
                    windowed());
    }

    /// Keys go to the window under the pointer.
    void press(const std::string& key) const {
        xdotool({"mousemove", "--window", "%1", "20", "20"});
        tool({"xdotool", "key", key}, windowed());
    }

    /// The top left of the screen.
    Picture on_screen(stillframe::Size area = {320, 200}) const {
        const std::string bytes = tool({"ffmpeg", "-f", "x11grab", "-draw_mouse", "0", "-video_size",
                                        std::format("{}x{}", area.width, area.height), "-i", display, "-frames:v", "1",
                                        "-f", "rawvideo", "-pix_fmt", "rgba", "-"});
        return split_frames(bytes, area).at(0);
    }

    Process server{{"Xvfb", "-displayfd", "1", "-screen", "0", "1024x600x24", "-nolisten", "tcp", "-noreset"}};
    std::string display;
};

} // namespace test
