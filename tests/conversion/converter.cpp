#include "conversion/converter.hpp"

#include <cmath>

namespace test {

Image Converter::blank_like(const Scene& scene, ImageOptions options) {
    if (options.size.width == 0) {
        options.size = scene.samples[0].size;
    }
    options.format = scene.format;
    Image image = blank(options);
    image.color_space = scene.color_space;
    image.premultiplied = scene.premultiplied;
    image.origin = scene.origin;
    image.rect = scene.rect;
    return image;
}

Image Converter::source_of(const Scene& scene, VkImageUsageFlags usage) {
    Image image = blank_like(scene, {.usage = usage});
    platform.upload(image, scene.samples[0], scene.stencil);
    return image;
}

std::vector<sf::Format> Converter::available(std::initializer_list<sf::Format> formats) const {
    std::vector<sf::Format> found;
    for (const sf::Format format : formats) {
        if (platform.has(nearest(format))) {
            found.push_back(nearest(format));
        }
    }
    return found;
}

testing::AssertionResult Converter::reads_right(const sf::Source& source, const Scene& scene,
                                                const sf::ReadRequest& request) {
    const sf::Pixels pixels = read(source, {.output = request.output,
                                            .size = request.size,
                                            .flip = request.flip,
                                            .alpha = request.alpha,
                                            .color_space = request.color_space,
                                            .tone_curve = request.tone_curve,
                                            .projection = request.projection,
                                            .row_alignment = request.row_alignment});
    return matches_reference(pixels.view(), scene, request);
}

Picture Converter::drawn_back(const sf::Still& still, const Scene& like) {
    Image target = blank_like(like, {.usage = can_draw | can_copy});
    frame([&](sf::Work& work) {
        fill(target, magenta);
        require(work.draw(still, target));
    });
    return download(target);
}

Values numbers_at(const sf::PixelView& pixels, std::uint32_t x, std::uint32_t y) {
    const Texel& texel = texel_of(pixels.layout.format);
    Values values = texel.load(pixels.row(y).subspan(std::size_t{x} * texel.bytes));
    for (std::size_t index = 0; index < texel.channels.size() && texel.number == Number::unorm; ++index) {
        values[index] = std::round(values[index] / texel.step(index, 0));
    }
    return values;
}

testing::Matcher<Values> near(const Values& expected, double tolerance) {
    return testing::Pointwise(testing::DoubleNear(tolerance), expected);
}

} // namespace test
