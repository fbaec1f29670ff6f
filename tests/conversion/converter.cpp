#include "conversion/converter.hpp"

#include <cmath>

namespace test {

host::Image Converter::blank(const Scene& scene, host::ImageOptions options) const {
    if (options.extent.width == 0) {
        options.extent = {scene.samples[0].size.width, scene.samples[0].size.height};
    }
    options.format = texel_of(scene.format).vulkan;
    options.usage |= can_fill;
    host::Image image(device, options);
    image.color_space = scene.color_space;
    image.premultiplied = scene.premultiplied;
    image.origin = scene.origin;
    image.rect = scene.rect;
    return image;
}

void Converter::fill_with(host::Image& image, const Scene& scene, Subresource part) {
    frames.run([&](VkCommandBuffer commands) {
        upload(commands, image, scene.samples[0].bytes, part);
        if (texel_of(scene.format).has_stencil) {
            part.aspect = VK_IMAGE_ASPECT_STENCIL_BIT;
            upload(commands, image, scene.stencil.bytes, part);
        }
    });
    release_uploads();
}

host::Image Converter::source_of(const Scene& scene, VkImageUsageFlags usage) {
    host::Image image = blank(scene, {.usage = usage});
    fill_with(image, scene);
    return image;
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
    host::Image target = blank(like, {.usage = can_draw | can_copy});
    frame(*this, gpu, [&](Work& work, VkCommandBuffer commands) {
        fill(commands, target, magenta);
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
