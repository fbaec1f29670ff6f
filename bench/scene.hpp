// The pictures that are measured. Each is a window onto one large pattern, at an offset that follows from its number.
// Drawing one is a copy, so it costs little on any device, and the CPU knows every pixel of every frame.
#pragma once

#include "api.hpp"

namespace bench {

/// "1080p", "4K", "8K" or "WxH".
std::string label(Size size);

/// Tightly packed, from the top.
struct Picture {
    Size size{};
    std::vector<std::byte> bytes{};
};

/// What a reader gave.
struct Shot {
    sf::PixelView view{};
    sf::Origin origin = sf::Origin::top_left;
};

Shot rgba_shot(Size size, Bytes bytes, sf::Origin origin = sf::Origin::top_left);

class Pattern {
public:
    /// Each pixel tells its place in the pattern, unless that repeats the RGB8 picture `tile`.
    explicit Pattern(Size size, const Picture& tile = {});

    Size size() const { return size_; }
    /// Row `y` of a picture, as RGBA8.
    Bytes row(std::uint64_t picture, std::uint32_t y) const;
    std::vector<std::byte> pixels(std::uint64_t picture) const;

    /// Compares every pixel: exactly in formats of whole RGB bytes, and otherwise within a level of 255.
    bool shows(const Shot& shot, std::uint64_t picture) const;
    bool shows(Bytes rgba, std::uint64_t picture) const { return shows(rgba_shot(size_, rgba), picture); }
    /// Compares 64 spots between the first pixel and the last, which is too quick to disturb a timing.
    bool shows_at_spots(const Shot& shot, std::uint64_t picture) const;
    /// For a picture of half the size.
    bool shows_halved(const Shot& shot, std::uint64_t picture) const;

protected:
    Picture whole_;

private:
    bool fits(const Shot& shot) const;
    bool shows_at(const Shot& shot, std::uint64_t picture, std::uint32_t x, std::uint32_t y) const;

    Size size_;
};

class Scene : public Pattern {
public:
    Scene(Api& api, Size size, sf::Format format = sf::Format::rgba8, const Picture& tile = {});

    Api& api() const { return api_; }
    Image& target() { return *target_; }

    /// Leaves `target` as a render graph would for its next pass. So a baseline that copies needs no barrier of its
    /// own, and every reader gets the same scope.
    void draw(Image& target, std::uint64_t picture, Use next = Use::copying) const;
    /// Draws to the scene's own target.
    void draw(std::uint64_t picture) { draw(*target_, picture); }

private:
    Api& api_;
    std::unique_ptr<Image> whole_image_;
    std::unique_ptr<Image> target_;
};

} // namespace bench
