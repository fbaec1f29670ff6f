// Puts scenes on the GPU, and holds reads of them against the reference.
#pragma once

#include "conversion/reference.hpp"
#include "support/host.hpp"

namespace test {

inline constexpr VkImageUsageFlags can_copy_and_sample = can_copy | can_sample;
inline constexpr std::array every_usage{can_copy, can_sample, can_copy_and_sample};

/// One Gpu for a whole test, so that a conversion is compiled once.
class Converter : public Host {
public:
    using Host::Host;

    /// Of the scene's format, without its pixels.
    Image blank_like(const Scene& scene, ImageOptions options);
    Image source_of(const Scene& scene, VkImageUsageFlags usage = can_copy_and_sample);
    /// Those of `formats` that the driver has, with red first where it has no other order.
    std::vector<sf::Format> available(std::initializer_list<sf::Format> formats) const;
    /// OpenGL ES has no way to read a stencil.
    bool makes(sf::Output output) const { return driver != Driver::es || output != sf::Output::stencil; }

    testing::AssertionResult reads_right(const sf::Source& source, const Scene& scene, const sf::ReadRequest& request);

    /// Draws `still` over a new image like `like`, and gives that image's bytes.
    Picture drawn_back(const sf::Still& still, const Scene& like);
};

class ConversionTest : public testing::Test, public Converter {
protected:
    using Converter::Converter;
};

/// The stored numbers of one pixel. An unsigned normalised one is given as its code.
Values numbers_at(const sf::PixelView& pixels, std::uint32_t x, std::uint32_t y = 0);

/// `EXPECT_THAT(numbers_at(...), near({188, 3, 255, 255}, 1))`
testing::Matcher<Values> near(const Values& expected, double tolerance = 0);

} // namespace test
