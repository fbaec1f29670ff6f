#include "chart.hpp"

#include <algorithm>
#include <cmath>
#include <format>
#include <fstream>

namespace bench {
namespace {

constexpr double width = 880;
constexpr double left = 150;
constexpr double plot_width = 400;
constexpr double top = 104;
constexpr double row_height = 32;

/// For the median, the 99th percentile and the worst frame.
using Shades = std::array<const char*, 3>;
constexpr Shades grey{"#57606a", "#a3abb5", "#dde1e6"};
constexpr Shades blue{"#0a5cc2", "#6aa9f0", "#c9e0fb"};
constexpr std::array<const char*, 3> headings{"median", "p99", "worst"};

std::string text(double x, double y, std::string_view words, std::string_view attributes = "") {
    std::string escaped;
    for (const char letter : words) {
        escaped += letter == '&' ? "&amp;" : letter == '<' ? "&lt;" : letter == '>' ? "&gt;" : std::string(1, letter);
    }
    return std::format("<text x=\"{:.1f}\" y=\"{:.1f}\" {}>{}</text>\n", x, y, attributes, escaped);
}

std::string box(double x, double y, double across, double down, const char* color) {
    return std::format("<rect x=\"{:.1f}\" y=\"{:.1f}\" width=\"{:.1f}\" height=\"{:.1f}\" fill=\"{}\"/>\n", x, y,
                       across, down, color);
}

/// 1, 2 or 5 times a power of ten, of which at most eight reach `longest`.
double tick_for(double longest) {
    const double decade = std::pow(10, std::floor(std::log10(longest / 8)));
    const double steps = longest / 8 / decade;
    return decade * (steps <= 2 ? 2 : steps <= 5 ? 5 : 10);
}

} // namespace

void write_chart(const std::filesystem::path& file, const std::string& title, const Device& device,
                 std::span<const Bar> bars) {
    constexpr const char* right = R"(text-anchor="end")";
    const double bottom = top + row_height * static_cast<double>(bars.size());
    double longest = 0;
    for (const Bar& bar : bars) {
        longest = std::max(longest, bar.frame_ms.worst());
    }
    const double tick = tick_for(longest);
    const double ticks = std::ceil(longest / tick);
    const double scale = plot_width / (ticks * tick);
    const auto column = [](std::size_t index) { return left + plot_width + 70 + 55 * static_cast<double>(index); };

    std::string svg =
        std::format(R"(<svg xmlns="http://www.w3.org/2000/svg" width="{0}" height="{1}" viewBox="0 0 {0} {1}" )"
                    "font-family=\"sans-serif\" font-size=\"13\" fill=\"#1f2328\">\n",
                    width, bottom + 56);
    svg += box(0, 0, width, bottom + 56, "#ffffff");
    svg += text(16, 28, title, R"(font-size="17" font-weight="bold")");
    svg += text(16, 50, std::format("{} on {}, {}", device.api, device.name, device.detail));
    svg += text(16, 68, device.software ? "A software driver: these are not the times of a GPU." : "",
                R"(fill="#b3261e")");
    for (std::size_t i = 0; i < headings.size(); ++i) {
        const double x = left + 90 * static_cast<double>(i);
        svg += box(x, top - 21, 12, 12, grey[i]) + text(x + 17, top - 10, headings[i]);
        svg += text(column(i), top - 10, headings[i], right);
    }
    svg += text(width - 16, top - 10, "pixels arrive after", right);
    for (int i = 0; i <= ticks; ++i) {
        const double x = left + i * tick * scale;
        svg += box(x, top, 1, bottom - top + 4, "#eaedf0") +
               text(x, bottom + 20, number(i * tick), R"(text-anchor="middle")");
    }
    svg += text(left + plot_width / 2, bottom + 42, "milliseconds per frame; shorter is better",
                R"(text-anchor="middle")");

    double y = top;
    for (const Bar& bar : bars) {
        const Shades& shades = &bar == &bars.back() ? blue : grey;
        const std::array ms{bar.frame_ms.median(), bar.frame_ms.p99(), bar.frame_ms.worst()};
        svg += text(left - 10, y + 21, bar.name, right);
        for (std::size_t i = ms.size(); i-- > 0;) {
            svg += box(left, y + 6, ms[i] * scale, row_height - 12, shades[i]);
            svg += text(column(i), y + 21, std::format("{:.1f}", ms[i]), right);
        }
        if (const double frames = bar.latency_frames.median(); !std::isnan(frames)) {
            svg += text(width - 16, y + 21, std::format("{:.0f} frame{}", frames, frames == 1 ? "" : "s"), right);
        }
        y += row_height;
    }
    if (!(std::ofstream(file) << svg << "</svg>\n" << std::flush)) {
        throw std::system_error(errno, std::generic_category(), "cannot write " + file.string());
    }
}

} // namespace bench
