// OpenGL against Vulkan, with each API's own idea of which way is up.
#include "support/host.hpp"

#include <cmath>

namespace test {
namespace {

constexpr sf::Size size{161, 90};

/// Smooth, since the APIs leave the precision of filtering to the driver.
Picture waves(double turn) {
    Picture picture(size);
    for (std::uint32_t y = 0; y < size.height; ++y) {
        for (std::uint32_t x = 0; x < size.width; ++x) {
            const auto level = [&](double angle) {
                return static_cast<std::uint8_t>(128 +
                                                 120 * std::sin((x * std::cos(angle) + y * std::sin(angle)) / 13));
            };
            picture.set(x, y, {level(turn), level(turn + 1), level(turn + 2), 255});
        }
    }
    return picture;
}

std::vector<Picture> every_effect_on(Driver driver) {
    Host host(setups::machine, driver);
    const bool bottom_up = driver != Driver::vulkan;
    const auto stored = [&](const Picture& picture) { return bottom_up ? upside_down(picture) : picture; };
    std::array images{host.image_of(stored(waves(0))), host.image_of(stored(waves(3))), host.blank({size})};
    for (Image& image : images) {
        image.origin = bottom_up ? sf::Origin::bottom_left : sf::Origin::top_left;
    }
    std::vector<Picture> pictures;
    for (const sf::CompiledEffect& effect : sf::effects::all()) {
        for (const float progress : {0.23F, 0.61F}) {
            host.fill(images[2], magenta);
            host.frame([&](sf::Work& work) {
                require(
                    work.draw(sf::Blend{sf::effects::find(effect.name), progress, images[0], images[1]}, images[2]));
            });
            pictures.push_back(stored(host.download(images[2])));
        }
    }
    return pictures;
}

TEST(Parity, EveryEffectIsTheSameWithinOneCode) {
    const std::vector<Picture> expected = every_effect_on(Driver::vulkan);
    for (const Driver driver : {Driver::opengl33, Driver::es}) {
        const std::vector<Picture> actual = every_effect_on(driver);
        for (std::size_t index = 0; index < expected.size(); ++index) {
            EXPECT_TRUE(same_picture(actual[index], expected[index], 1)) << sf::effects::all()[index / 2].name;
        }
    }
}

} // namespace
} // namespace test
