// The little that the stress tests need of a graphics API, so that each is written once.
#pragma once

#include <stillframe/gpu.hpp>

#include <array>
#include <cstdint>
#include <functional>
#include <memory>
#include <ostream>
#include <vector>

namespace test {

namespace sf = stillframe;

using Rgb = std::array<std::uint8_t, 3>;

/// One thread's frame loop: an RGBA8 image, and the commands that use it.
class Lane {
public:
    virtual ~Lane() = default;

    /// Replaces the image. Comes before the first frame, and between frames.
    virtual void resize(sf::Size size) = 0;
    virtual sf::ImageRef image() const = 0;

    virtual sf::Work& begin(std::uint64_t frame) = 0;
    virtual void paint(Rgb color) = 0;
    virtual sf::Status submit() = 0;
    virtual void throw_away() = 0;
};

/// A device, and the library on it.
class Stage {
public:
    struct Abilities {
        bool calls_on_any_thread = true;
        bool submits_on_any_thread = true;
        /// The fake holds one byte in all channels, and its draws change nothing.
        bool has_pixels = true;
    };

    explicit Stage(Abilities its_abilities) : abilities(its_abilities) {}
    virtual ~Stage() = default;

    virtual void attach(sf::GpuOptions options) = 0;
    virtual sf::Gpu& gpu() = 0;
    virtual std::unique_ptr<Lane> make_lane(std::uint32_t view) = 0;

    /// Makes the GPU look slow for a moment, if it can. Any thread.
    virtual void stumble() {}
    /// Lets the driver, and whatever watches it, forget the work that is finished.
    virtual void rest() {}

    /// Far from the colours of nearby numbers.
    Rgb color_of(std::uint64_t number) const {
        const std::uint64_t mixed = (number + 1) * 0x9e3779b1;
        const auto byte = [&](int index) {
            return static_cast<std::uint8_t>(mixed >> (abilities.has_pixels ? 8 * index : 0));
        };
        return {byte(0), byte(1), byte(2)};
    }

    const Abilities abilities;
};

struct StageMaker {
    const char* name = "";
    std::function<std::unique_ptr<Stage>()> make;

    friend std::ostream& operator<<(std::ostream& out, const StageMaker& maker) { return out << maker.name; }
};

/// The fake back end, and each real one, on each path that reads can take.
std::vector<StageMaker> every_stage();
/// Of those, one for each back end.
std::vector<StageMaker> one_stage_each();

} // namespace test
