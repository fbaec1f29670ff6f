#include "hud.hpp"

#include <algorithm>
#include <array>
#include <cctype>

namespace demo {
namespace {

using glm::vec2;
using glm::vec4;

constexpr std::string_view alphabet = "ABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789";

/// Polylines, separated by spaces, through points of two digits: x from 0 to 4, and y from 0 down to 6.
constexpr std::array<std::string_view, alphabet.size()> glyphs{"062046 1434",
                                                               "06003041423303 3344453606",
                                                               "4130100105163645",
                                                               "00304145360600",
                                                               "40000646 0333",
                                                               "400006 0333",
                                                               "41301001051636454323",
                                                               "0006 4046 0343",
                                                               "1030 2026 1636",
                                                               "4045361605",
                                                               "0006 4004 1346",
                                                               "000646",
                                                               "0600234046",
                                                               "06004640",
                                                               "100105163645413010",
                                                               "06003041423303",
                                                               "100105163645413010 2446",
                                                               "06003041423303 2346",
                                                               "413010010213334445361605",
                                                               "0040 2026",
                                                               "000516364540",
                                                               "002640",
                                                               "0016233640",
                                                               "0046 4006",
                                                               "002340 2326",
                                                               "00400646",
                                                               "100105163645413010 3115",
                                                               "112026 1636",
                                                               "01103041420646",
                                                               "01103041423323 334445361605",
                                                               "36300444",
                                                               "400003334445361605",
                                                               "30100105163645443303",
                                                               "004016",
                                                               "13020110304142331304051636454433",
                                                               "16364541301001021343"};

constexpr float advance = 6.2F;

class Pen {
public:
    /// Lengths are in units that grow with the screen.
    Pen(vec2 screen, float unit) : screen_(screen), unit_(unit) {}

    void line(vec2 from, vec2 to, float radius, vec4 ink) {
        strokes.push_back({vec4(from, to) * unit_, ink, {radius * unit_, 0, screen_}});
    }

    /// Characters without a glyph leave a gap.
    void text(vec2 corner, std::string_view words, vec4 ink) {
        for (const unsigned char character : words) {
            if (const auto index = alphabet.find(static_cast<char>(std::toupper(character))); index < glyphs.size()) {
                glyph(corner, glyphs.at(index), ink);
            }
            corner.x += advance;
        }
    }

    /// White text on a dark pill.
    void label(vec2 corner, std::string_view words, float extra_width) {
        const float width = advance * static_cast<float>(words.size()) + extra_width;
        line(corner + vec2(1, 3), corner + vec2(width - 3, 3), 8, {0.004F, 0.005F, 0.012F, 0.88F});
        text(corner, words, vec4(1));
    }

    std::vector<Stroke> strokes;

private:
    void glyph(vec2 corner, std::string_view path, vec4 ink) {
        const auto point = [&](std::size_t at) { return corner + vec2(path[at] - '0', path[at + 1] - '0'); };
        for (std::size_t at = 0; at + 3 < path.size(); at += path[at + 2] == ' ' ? 3 : 2) {
            if (path[at + 2] != ' ') {
                line(point(at), point(at + 2), 0.45F, ink);
            }
        }
    }

    vec2 screen_;
    float unit_;
};

} // namespace

std::vector<Stroke> lay_out_hud(vec2 screen, std::string_view title, float progress) {
    constexpr float margin = 16;
    constexpr float bar_length = 50;
    const float unit = std::max(std::min(screen.x / 640, screen.y / 360), 1.0F);
    Pen pen(screen, unit);

    pen.label({margin, margin}, title, bar_length + 10);
    const vec2 bar{margin + advance * static_cast<float>(title.size()) + 6, margin + 3};
    pen.line(bar, bar + vec2(bar_length, 0), 1.5F, {1, 1, 1, 0.1F});
    pen.line(bar, bar + vec2(bar_length * progress, 0), 2.2F, {0, 1, 0.25F, 1});

    pen.label({margin, screen.y / unit - margin - 6}, "Space  next effect     F12  screenshot     Esc  quit", 0);
    return std::move(pen.strokes);
}

} // namespace demo
