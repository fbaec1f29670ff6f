// The chart of frame times, as SVG.
#pragma once

#include "report.hpp"

namespace bench {

struct Bar {
    std::string name;
    Samples frame_ms;
    /// Empty if it reads nothing.
    Samples latency_frames;
};

/// The last bar is the library's.
void write_chart(const std::filesystem::path& file, const std::string& title, const Device& device,
                 std::span<const Bar> bars);

} // namespace bench
