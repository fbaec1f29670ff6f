// Sources that only rendering can make: multisampled images, and depth that is read in the frame that drew it.
#include "common/pipeline.hpp"
#include "conversion/converter.hpp"

#include <paint_depth.h>
#include <paint_floats.h>
#include <paint_integers.h>
#include <paint_vertices.h>

#include <algorithm>
#include <cstring>

namespace test {
namespace {

using sf::Format;
using sf::Output;

constexpr VkSampleCountFlagBits four = VK_SAMPLE_COUNT_4_BIT;
constexpr float all_samples = 15;

struct Vertex {
    float x = 0;
    float y = 0;
    float depth = 0;
    float sample_mask = all_samples;
    std::array<float, 4> color{1, 1, 1, 1};
};

void add_quad(std::vector<Vertex>& vertices, Vertex corner, float width, float height) {
    for (const auto& [right, down] : {std::pair{0.0F, 0.0F}, {1, 0}, {0, 1}, {0, 1}, {1, 0}, {1, 1}}) {
        vertices.push_back(
            {corner.x + right * width, corner.y + down * height, corner.depth, corner.sample_mask, corner.color});
    }
}

/// One quad for each sample of each pixel.
std::vector<Vertex> quads_of(const Scene& scene) {
    const Texel& texel = texel_of(scene.format);
    const sf::Size size = scene.samples[0].size;
    const float width = 2 / static_cast<float>(size.width);
    const float height = 2 / static_cast<float>(size.height);
    std::vector<Vertex> vertices;
    for (std::uint32_t sample = 0; sample < scene.samples.size(); ++sample) {
        for (std::uint32_t index = 0; index < size.width * size.height; ++index) {
            const std::uint32_t x = index % size.width;
            const std::uint32_t y = index / size.width;
            const Values values = texel.load(scene.samples[sample].pixel(x, y));
            Vertex corner{static_cast<float>(x) * width - 1, static_cast<float>(y) * height - 1,
                          texel.family == Family::depth ? static_cast<float>(values[0]) : 0,
                          static_cast<float>(1U << sample)};
            for (std::size_t channel = 0; channel < 4; ++channel) {
                const bool encoded = texel.srgb && channel < 3;
                corner.color[channel] = static_cast<float>(encoded ? srgb_to_light(values[channel]) : values[channel]);
            }
            add_quad(vertices, corner, width, height);
        }
    }
    return vertices;
}

/// Clears an image, to black or the far plane, and draws triangles into it. Must outlive the commands.
class Painter {
public:
    Painter(const host::Device& device, host::Image& image, Family family, const std::vector<Vertex>& vertices)
        : image_(image), pass_(device, options_for(image, family)),
          layout_(device, vkCreatePipelineLayout, {.sType = VK_STRUCTURE_TYPE_PIPELINE_LAYOUT_CREATE_INFO}),
          pipeline_(make_pipeline(device, pass_, layout_, {paint_vertices, fragment_shader(family), 2})),
          framebuffer_(pass_.framebuffer(image.extent, {image.image_view()})),
          buffer_(device, std::span(vertices).size_bytes(), VK_BUFFER_USAGE_VERTEX_BUFFER_BIT,
                  host::Buffer::Memory::upload),
          count_(static_cast<std::uint32_t>(vertices.size())) {
        std::memcpy(buffer_.bytes().data(), vertices.data(), buffer_.bytes().size());
    }

    void paint(VkCommandBuffer commands) const {
        VkBuffer buffer = buffer_.handle();
        const VkDeviceSize offset = 0;
        pass_.begin(commands, framebuffer_);
        vkCmdBindPipeline(commands, VK_PIPELINE_BIND_POINT_GRAPHICS, pipeline_);
        vkCmdBindVertexBuffers(commands, 0, 1, &buffer, &offset);
        vkCmdDraw(commands, count_, 1, 0, 0);
        vkCmdEndRenderPass(commands);
        image_.layout = pass_.options().layout;
    }

private:
    static std::span<const std::uint32_t> fragment_shader(Family family) {
        switch (family) {
        case Family::depth: return paint_depth;
        case Family::ids: return paint_integers;
        default: return paint_floats;
        }
    }

    static host::PassOptions options_for(const host::Image& image, Family family) {
        host::PassOptions options{.samples = image.samples, .layout = VK_IMAGE_LAYOUT_GENERAL, .resolve = false};
        (family == Family::depth ? options.depth : options.color) = image.format;
        return options;
    }

    host::Image& image_;
    host::Pass pass_;
    host::Owned<VkPipelineLayout, vkDestroyPipelineLayout> layout_;
    host::Pipeline pipeline_;
    host::Framebuffer framebuffer_;
    host::Buffer buffer_;
    std::uint32_t count_;
};

class VulkanRendered : public ConversionTest {
protected:
    VulkanRendered() : ConversionTest(setups::machine, Driver::vulkan) {}

    static Scene multisampled_noise(Format format) {
        Scene scene{format};
        for (std::uint32_t sample = 0; sample < four; ++sample) {
            scene.samples.push_back(noise(format, {13, 7}, sample));
        }
        return scene;
    }

    Image painted(const Scene& scene, VkImageUsageFlags usage, const std::vector<Vertex>& vertices) {
        const Family family = texel_of(scene.format).family;
        usage |= family == Family::depth ? VkImageUsageFlags{VK_IMAGE_USAGE_DEPTH_STENCIL_ATTACHMENT_BIT} : can_draw;
        const Image image = blank_like(scene, {.usage = usage, .samples = four});
        const Painter painter(rig.device, vulkan_image_of(image), family, vertices);
        rig.frames.run([&](VkCommandBuffer commands) { painter.paint(commands); });
        return image;
    }

    /// By the driver's own resolve.
    Picture resolved(const Image& multisampled) {
        host::Image& image = vulkan_image_of(multisampled);
        host::Image single(rig.device, {.extent = image.extent, .format = image.format});
        rig.frames.run([&](VkCommandBuffer commands) {
            host::transition(commands, image, VK_IMAGE_LAYOUT_TRANSFER_SRC_OPTIMAL);
            host::transition(commands, single, VK_IMAGE_LAYOUT_TRANSFER_DST_OPTIMAL);
            const VkImageSubresourceLayers color{VK_IMAGE_ASPECT_COLOR_BIT, 0, 0, 1};
            const VkImageResolve all{color, {}, color, {}, {image.extent.width, image.extent.height, 1}};
            vkCmdResolveImage(commands, image.handle, image.layout, single.handle, single.layout, 1, &all);
        });
        return rig.download(single);
    }

    Rig& rig = rig_of(*this);
};

TEST_F(VulkanRendered, ColourSamplesAreAveragedInLightOnlyForAnSrgbFormat) {
    for (const Format format : {Format::rgba8, Format::bgra8_srgb, Format::rgb10a2, Format::rgba16f, Format::r32f}) {
        Scene scene = multisampled_noise(format);
        scene.origin = sf::Origin::bottom_left;
        scene.rect = {1, 2, 11, 5};
        const Image image = painted(scene, can_copy_and_sample, quads_of(scene));
        for (const Output output : {Output::raw, Output::rgba8, Output::nv12}) {
            EXPECT_TRUE(reads_right(image, scene, {.output = output}));
        }
        EXPECT_TRUE(reads_right(image, scene, {.output = Output::rgb8, .size = {5, 3}, .flip = true}));
    }
}

TEST_F(VulkanRendered, ColourSamplesAreAveragedInAStillAndWithEitherUsage) {
    for (const Format format : {Format::rgba8, Format::bgra8_srgb, Format::rgba16f}) {
        for (const VkImageUsageFlags usage : every_usage) {
            SCOPED_TRACE(testing::Message() << "usage " << usage);
            Scene scene = multisampled_noise(format);
            scene.rect = {1, 2, 11, 5};
            const Image image = painted(scene, usage, quads_of(scene));
            // The average may be rounded to the source's format on its way.
            EXPECT_TRUE(matches_reference(read(image).view(), scene, {}, 1.0 / 255));
            if (usage == can_sample) {
                EXPECT_TRUE(refused(gpu.warm_up_freeze(image), sf::ErrorCode::missing_usage, "TRANSFER_SRC"));
            } else {
                const sf::Still still = freeze(image, {.keep_alpha = true});
                EXPECT_TRUE(matches_reference(read(still).view(), scene, {}, 1.0 / 255));
            }
        }
    }
}

TEST_F(VulkanRendered, DepthAndIdsComeFromSampleZero) {
    for (const Format format : {Format::d16, Format::d32f, Format::r32ui}) {
        Scene scene = multisampled_noise(format);
        for (Picture& sample : scene.samples) {
            // Ids reach the painter as floats, which hold 24 bits.
            for (std::size_t byte = 0; byte < sample.bytes.size() && format == Format::r32ui; byte += 4) {
                sample.bytes[byte] = {};
            }
        }
        const Image image = painted(scene, can_sample, quads_of(scene));
        EXPECT_TRUE(reads_right(image, scene, {}));
        EXPECT_TRUE(reads_right(image, scene, {.output = Output::raw, .size = {5, 3}, .flip = true}));
        EXPECT_TRUE(
            refused(gpu.layout_of(painted(scene, can_copy, quads_of(scene))), sf::ErrorCode::missing_usage, "SAMPLED"));
    }
}

TEST_F(VulkanRendered, MultisampledStencilIsRead) {
    const Scene scene{.format = Format::d32fs8,
                      .samples = {picture_of(Format::d32f, {13, 7}, {{0.25}})},
                      .stencil = picture_of(Format::s8, {13, 7}, {{0xAA}})};
    const Image image = blank_like(scene, {.usage = can_sample, .samples = four});
    rig.frames.run([&](VkCommandBuffer commands) { Rig::clear_depth(commands, vulkan_image_of(image), 0.25F, 0xAA); });
    EXPECT_TRUE(reads_right(image, scene, {.output = Output::stencil}));
    EXPECT_TRUE(reads_right(image, scene, {.output = Output::depth}));
}

TEST_F(VulkanRendered, AMultisampledTriangleHasTheGreyEdgesOfAResolve) {
    const Scene screen{Format::rgba8, {Picture(sf::Size{1920, 1080})}};
    const Image image = painted(screen, can_copy_and_sample, {{-0.9F, 0.8F}, {0.1F, -0.9F}, {0.8F, 0.6F}});
    const Picture expected = resolved(image);
    const auto is_grey = [](std::byte level) { return level != std::byte{0} && level != std::byte{255}; };
    EXPECT_GT(std::ranges::count_if(expected.bytes, is_grey), 3000);
    EXPECT_TRUE(same_picture(read(image), expected, 1));
    const sf::Still still = freeze(image);
    EXPECT_TRUE(same_picture(read(still), expected, 1));
    EXPECT_TRUE(same_picture(drawn_back(still, screen), expected, 1));
}

TEST_F(VulkanRendered, AStillIsDrawnToEverySampleOfATargetAndOnlyInItsRectangle) {
    for (const Format format : {Format::rgba8, Format::bgra8_srgb}) {
        const Scene scene{format, {opaque(pattern({40, 30}))}};
        const Image image = source_of(scene);
        const sf::Still still = freeze(image);
        const Image target = blank_like(scene, {.size = {80, 30}, .usage = can_draw | can_copy, .samples = four});
        frame([&](sf::Work& work) {
            fill(target, magenta);
            require(work.draw(still, part_of(target, {40, 0, 40, 30})));
        });
        const Picture picture = resolved(target);
        EXPECT_TRUE(same_picture(cropped(picture, {40, 0, 40, 30}), scene.samples[0]));
        EXPECT_TRUE(same_picture(cropped(picture, {0, 0, 40, 30}), solid({40, 30}, magenta)));
    }
}

TEST_F(VulkanRendered, DepthIsReadInTheFrameThatDrewItWithNoCurve) {
    std::vector<Vertex> quad;
    add_quad(quad, {-0.5F, -0.5F, 0.25F}, 1, 1);
    std::vector<Values> depths(std::size_t{96} * 96, {1});
    for (std::size_t y = 24; y < 72; ++y) {
        std::fill_n(&depths[y * 96 + 24], 48, Values{0.25});
    }
    const Scene scene{Format::d32f, {picture_of(Format::d32f, {96, 96}, depths)}};
    for (const VkImageUsageFlags usage : every_usage) {
        const Image image = blank_like(scene, {.usage = usage | VK_IMAGE_USAGE_DEPTH_STENCIL_ATTACHMENT_BIT});
        const Painter painter(rig.device, vulkan_image_of(image), Family::depth, quad);
        sf::Read depth;
        frame([&](sf::Work& work) {
            painter.paint(commands_of(*this));
            depth = require(work.read(image));
            Rig::clear_depth(commands_of(*this), vulkan_image_of(image), 0);
        });
        EXPECT_TRUE(same_picture(pixels_of(depth), scene.samples[0]));
        rig.frames.wait();
    }
}

} // namespace
} // namespace test
