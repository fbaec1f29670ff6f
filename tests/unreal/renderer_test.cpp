// The glue's back end and the packaged HLSL, on Vulkan.
#include "render/access.hpp"
#include "unreal/theatre.hpp"
#include "unreal/vulkan_device.hpp"

#include <cmath>

namespace {

using namespace stillframe;
using test::Picture;
using test::same_picture;

/// Gentle, so that a sample's last bit of position does not show.
Picture gradient(Size size, std::uint8_t blue) {
    Picture picture(size);
    for (std::uint32_t y = 0; y < size.height; ++y) {
        for (std::uint32_t x = 0; x < size.width; ++x) {
            const auto red = static_cast<std::uint8_t>(x * 255 / size.width);
            const auto green = static_cast<std::uint8_t>(y * 255 / size.height);
            picture.set(x, y, {blue > 127 ? green : red, blue > 127 ? red : green, blue, 40});
        }
    }
    return picture;
}

/// Every parameter differs from its default, and from its neighbours.
std::vector<Setting> other_settings(const CompiledEffect& effect) {
    std::vector<Setting> settings;
    for (const Parameter& parameter : effect.parameters) {
        Value value;
        value.count = parameter.components;
        for (std::size_t i = 0; i < value.count; ++i) {
            const double usual = parameter.default_value[i];
            value.numbers[i] = parameter.type == ScalarType::boolean   ? 1 - usual
                               : parameter.type == ScalarType::integer ? usual + 1
                                                                       : 0.8 * usual + 0.03 * double(i + 1);
        }
        settings.push_back({std::string(parameter.name), value});
    }
    return settings;
}

testing::AssertionResult same_floats(const Picture& actual, const Picture& expected) {
    for (std::size_t at = 0; at < expected.bytes.size(); at += 4) {
        std::array<float, 2> pair{};
        std::memcpy(pair.data(), &actual.bytes.at(at), 4);
        std::memcpy(&pair[1], &expected.bytes[at], 4);
        if (const bool close = std::abs(pair[0] - pair[1]) <= 1e-4F; !close) {
            return testing::AssertionFailure() << "float " << at / 4 << " is " << pair[0] << ", not " << pair[1];
        }
    }
    return testing::AssertionSuccess();
}

struct GraphWork : Work {
    Status submitted() { return finish(this); }
};

class UnrealRenderer : public test::GpuTest {
protected:
    struct Target : unreal::Image {
        std::shared_ptr<test::VulkanTexture> owned;
    };

    Target target_of(const Picture& picture, Format format = Format::rgba8,
                     VkFormat native = VK_FORMAT_R8G8B8A8_UNORM) {
        auto texture = std::make_shared<test::VulkanTexture>(image_of(picture, {.format = native}));
        return {{texture.get(), picture.size, {0, 0, picture.size.width, picture.size.height}, format}, texture};
    }

    Picture picture_of(const Target& target) { return download(target.owned->image); }

    std::shared_ptr<unreal::CaptureOrder> capture_order(Size size) {
        auto order = std::make_shared<unreal::CaptureOrder>();
        order->target = graph.make_texture(size, Format::rgba8);
        order->size = size;
        order->format = Format::rgba8;
        return order;
    }

    Picture picture_of(const unreal::CaptureOrder& order) { return download(graph.image_of(*order.target)); }

    static std::shared_ptr<unreal::ReadOrder> read_order(Size size, bool floats = false) {
        auto order = std::make_shared<unreal::ReadOrder>();
        const auto memory = std::make_shared<Picture>(size, floats ? 16 : 4);
        order->size = size;
        order->floats = floats;
        order->destination = memory->bytes;
        order->owner = memory;
        return order;
    }

    /// Returns the most bytes that one tick downloaded.
    std::size_t finish(unreal::Renderer& renderer, const unreal::ReadOrder& order) {
        std::size_t most = 0;
        while (!order.outcome()) {
            renderer.collect();
            renderer.advance();
            most = std::max(most, std::exchange(graph.bytes_downloaded, 0));
        }
        return most;
    }

    static const Picture& pixels_of(const unreal::ReadOrder& order) {
        return *static_cast<Picture*>(order.owner.get());
    }

    test::VulkanDevice graph{*this};
};

/// Draws each blend twice: as GLSL by the Vulkan back end, and as HLSL by the plugin's.
class UnrealShaders : public UnrealRenderer {
protected:
    static constexpr Size size{104, 66};
    static constexpr Rect rect{5, 3, 96, 60};

    UnrealShaders() {
        host::require(render::Access::attach(ours, unreal::make_backend(graph, downloads), {}));
        from.rect = to.rect = rect;
    }

    static vulkan::Image described(const Target& target) {
        vulkan::Image image = target.owned->image;
        image.rect = target.rect;
        return image;
    }

    Picture as_glsl(const std::function<Status(Work&, ImageRef, ImageRef, ImageRef)>& draw, const Target& target) {
        auto work = theirs.record(frames.begin());
        host::require(draw(work, described(from), described(to), described(target)));
        frames.submit();
        host::require(work.submitted(vulkan_host().queue.handle));
        return picture_of(target);
    }

    Picture as_hlsl(const std::function<Status(Work&, ImageRef, ImageRef, ImageRef)>& draw, const Target& target) {
        GraphWork work;
        render::Access::begin(work, ours, this, {});
        host::require(draw(work, from, to, target));
        host::require(work.submitted());
        return picture_of(target);
    }

    void expect_equal(const std::function<Status(Work&, ImageRef, ImageRef, ImageRef)>& draw,
                      Format format = Format::rgba8, VkFormat native = VK_FORMAT_R8G8B8A8_UNORM) {
        std::array targets{target_of(Picture(size), format, native), target_of(Picture(size), format, native)};
        targets[0].rect = targets[1].rect = {2, 4, rect.width, rect.height};
        EXPECT_TRUE(same_picture(as_hlsl(draw, targets[0]), as_glsl(draw, targets[1]), 1));
    }

    Target from = target_of(gradient(size, 30));
    Target to = target_of(gradient(size, 220));
    unreal::Downloads downloads{graph};
    Gpu ours;
    vulkan::Gpu theirs = attach();
};

TEST_F(UnrealShaders, EveryEffectEqualsItsGlsl) {
    ASSERT_GE(effects::all().size(), 32U);
    for (const CompiledEffect& built_in : effects::all()) {
        const Effect effect = std::make_shared<unreal::BoundEffect>(unreal::BoundEffect{built_in, {}});
        const std::vector<Setting> other = other_settings(built_in);
        for (const float progress : {0.15F, 0.4F, 0.75F}) {
            SCOPED_TRACE(std::string(built_in.name) + " at " + std::to_string(progress));
            expect_equal([&](Work& work, ImageRef first, ImageRef second, ImageRef target) {
                const auto settings = progress == 0.4F ? other : std::span<const Setting>();
                return work.draw(Blend{effect, progress, first, second, settings}, target);
            });
        }
    }
}

TEST_F(UnrealShaders, ShrinkingBlurringAndCurvesEqualTheirGlsl) {
    for (const FreezeOptions& options : {FreezeOptions{.size = {20, 0}}, FreezeOptions{.blur = 0.05F, .dim = 0.2F}}) {
        expect_equal([&](Work& work, ImageRef first, ImageRef /*second*/, ImageRef target) {
            return work.draw(host::require(work.freeze(first, options)), target);
        });
    }
    // Each of the three flags in turn.
    const auto fade = [](Work& work, ImageRef first, ImageRef second, ImageRef target) {
        return work.draw(Blend{effects::fade(), 0.3F, first, second}, target);
    };
    expect_equal(fade, Format::rgba8_srgb, VK_FORMAT_R8G8B8A8_SRGB);
    for (Target* end : {&from, &to}) {
        frames.wait();
        *end = target_of(gradient(size, 90), Format::rgba8_srgb, VK_FORMAT_R8G8B8A8_SRGB);
        expect_equal(fade);
    }
}

TEST_F(UnrealRenderer, FreezesTheViewRectUnseenAndFillsTheOverride) {
    test::Theatre theatre(graph);
    const Picture first = test::pattern({80, 50});
    Target scene = target_of(first);
    scene.rect = {8, 6, 64, 40};
    // As a back buffer is: another format and rect, and not to be sampled.
    Target output = target_of(Picture(Size{70, 44}), Format::bgra8, VK_FORMAT_B8G8R8A8_UNORM);
    output.rect = {3, 1, 64, 40};
    output.usage.sample = false;
    const Picture frozen = test::red_and_blue_swapped(test::opaque(test::cropped(first, scene.rect)));

    theatre.director.play(unreal::Programme{.legs = {test::leg_of(true, effects::iris())}, .hold = true});
    for (std::uint32_t frame = 1; frame <= 3; ++frame) {
        theatre.tick();
        EXPECT_FALSE(theatre.renderer.present(unreal::Layer::ui, scene, output));
        ASSERT_TRUE(theatre.renderer.present(unreal::Layer::scene, scene, output));
        EXPECT_TRUE(same_picture(test::cropped(picture_of(output), output.rect), frozen));
        EXPECT_EQ(picture_of(output).at(2, 1), test::Rgba{});
        frames.run([&](VkCommandBuffer commands) { upload_pattern(commands, scene.owned->image, frame); });
    }
    EXPECT_TRUE(theatre.director.holding());
    EXPECT_TRUE(theatre.errors.empty());
}

TEST_F(UnrealRenderer, CoversPartOfAWindowInPlaceThroughAMask) {
    test::Theatre theatre(graph);
    Target window = target_of(test::solid({40, 30}, {200, 0, 0, 255}));
    window.rect = {4, 4, 32, 20};
    window.usage.sample = false;
    Picture top_first = test::solid({8, 8}, {255, 255, 255, 255});
    std::fill_n(top_first.bytes.begin(), top_first.bytes.size() / 2, std::byte{0});
    unreal::Leg leg = test::leg_of(false, effects::texture_mask());
    leg.layer = unreal::Layer::ui;
    ASSERT_TRUE(unreal::set_texture(leg, "Mask", target_of(top_first).owned));

    theatre.director.play(unreal::Programme{.legs = {leg}});
    for (int i = 0; i < 4; ++i) {
        theatre.tick();
    }
    ASSERT_TRUE(theatre.renderer.present(unreal::Layer::ui, window, window));
    const Picture shown = picture_of(window);
    EXPECT_EQ(shown.at(20, 5), (test::Rgba{0, 0, 255, 255}));
    EXPECT_EQ(shown.at(20, 22), (test::Rgba{200, 0, 0, 255}));
    EXPECT_EQ(shown.at(20, 3), (test::Rgba{200, 0, 0, 255}));
}

TEST_F(UnrealRenderer, CapturesOnceIntoOpaqueRenderTargets) {
    test::Theatre theatre(graph);
    const Picture first = gradient({80, 50}, 10);
    Target scene = target_of(test::red_and_blue_swapped(first), Format::bgra8, VK_FORMAT_B8G8R8A8_UNORM);
    scene.rect = {8, 6, 64, 40};
    const auto native = capture_order({64, 40});
    const auto quarter = capture_order({16, 10});
    theatre.director.capture(native, theatre.waiter("native"));
    theatre.director.capture(quarter, theatre.waiter("quarter"));
    theatre.tick();
    // A frame is rendered twice without a tick, as during a resize.
    for (int i = 0; i < 2; ++i) {
        EXPECT_FALSE(theatre.renderer.present(unreal::Layer::scene, scene, {}));
        frames.run([&](VkCommandBuffer commands) { upload_pattern(commands, scene.owned->image); });
    }
    EXPECT_FALSE(native->outcome()) << "its graph may not have run";
    theatre.tick();
    theatre.tick();
    EXPECT_EQ(theatre.log, (std::vector<std::string>{"native:completed", "quarter:completed"}));
    EXPECT_TRUE(same_picture(picture_of(*native), test::opaque(test::cropped(first, scene.rect))));
    // The middle of its pixel (5, 5) is between the scene's (29, 27) and (30, 28).
    const test::Rgba middle = picture_of(*quarter).at(5, 5);
    EXPECT_NEAR(middle[0], 29.5 * 255 / 80, 1.5);
    EXPECT_NEAR(middle[1], 27.5 * 255 / 50, 1.5);
    EXPECT_EQ(middle[3], 255);
}

TEST_F(UnrealRenderer, AMaterialGetsThePictureThatWasOnScreen) {
    test::Theatre theatre(graph);
    const Picture first = test::pattern({32, 20});
    const Target scene = target_of(first);
    const Target output = target_of(first);
    theatre.order_frame = [&] { return capture_order(first.size); };
    unreal::Leg material = test::leg_of(true);
    material.by_material = true;
    unreal::Leg inverted = material;
    inverted.step.invert = true;
    theatre.director.play(
        unreal::Programme{unreal::Programme::Kind::sequence, {material, test::leg_of(false), material, inverted}});
    while (theatre.director.playing()) {
        // The render thread lags: the next tick has run before it draws this one.
        unreal::Packet next = theatre.director.tick(1.0 / 32, false);
        theatre.renderer.present(unreal::Layer::scene, scene, output);
        theatre.renderer.show(std::move(next));
        theatre.renderer.advance();
    }
    ASSERT_EQ(theatre.material_frames.size(), 3U);
    EXPECT_TRUE(same_picture(picture_of(*theatre.material_frames[0]), test::opaque(first)));
    EXPECT_TRUE(same_picture(picture_of(*theatre.material_frames[1]), test::solid(first.size, {0, 0, 255, 255})));
    EXPECT_TRUE(same_picture(picture_of(*theatre.material_frames[2]), test::opaque(first)));
    EXPECT_TRUE(theatre.errors.empty());
}

TEST_F(UnrealRenderer, ReadsEveryHeightWithinTheBudgetFromASnapshot) {
    constexpr std::size_t budget = 100'000;
    unreal::Renderer renderer(graph, {.frame_budget = budget});
    for (const Size size : {Size{1, 1}, Size{61, 1083}, Size{4097, 3}, Size{128, 32}, Size{33, 900}}) {
        SCOPED_TRACE(size.height);
        const Picture picture = test::pattern(size);
        const Target source = target_of(picture);
        const auto order = read_order(size);
        renderer.read(source, order);
        frames.run([&](VkCommandBuffer commands) { upload_pattern(commands, source.owned->image, 1); });
        // A slice may start and end within rows.
        EXPECT_LE(finish(renderer, *order), budget + 2 * unreal::row_bytes);
        ASSERT_EQ(order->outcome(), Outcome::done) << order->error().message();
        // An FColor is blue first in memory.
        EXPECT_TRUE(same_picture(pixels_of(*order), test::red_and_blue_swapped(picture)));
    }
    EXPECT_LE(graph.stagings_made, 8);
}

TEST_F(UnrealRenderer, ConvertsAsTheVulkanBackEndDoes) {
    constexpr Size size{37, 21};
    unreal::Renderer renderer(graph, {});
    vulkan::Gpu theirs = attach();
    Picture halves(size, 8);
    for (std::size_t i = 0; i < halves.bytes.size(); ++i) {
        // Up to 8, and so past white.
        halves.bytes[i] = static_cast<std::byte>(i % 2 == 0 ? i * 37 : 0x28 + i / 2 % 31);
    }
    Picture grey(size, 1);
    std::copy_n(halves.bytes.begin(), grey.bytes.size(), grey.bytes.begin());
    const Picture bytes = test::pattern(size);
    for (const Target& source : {target_of(bytes, Format::bgra8, VK_FORMAT_B8G8R8A8_UNORM),
                                 target_of(bytes, Format::bgra8_srgb, VK_FORMAT_B8G8R8A8_SRGB),
                                 target_of(bytes, Format::rgb10a2, VK_FORMAT_A2B10G10R10_UNORM_PACK32),
                                 target_of(halves, Format::rgba16f, VK_FORMAT_R16G16B16A16_SFLOAT),
                                 target_of(grey, Format::r8, VK_FORMAT_R8_UNORM)}) {
        for (int options = 0; options < 4; ++options) {
            SCOPED_TRACE(std::string(name(source.format)) + " with options " + std::to_string(options));
            const auto order = read_order(size, options % 2 == 1);
            order->as_stored = options >= 2;
            order->opaque = options == 0 || options == 3;
            renderer.read(source, order);
            finish(renderer, *order);
            ASSERT_EQ(order->outcome(), Outcome::done) << order->error().message();

            auto work = theirs.record(frames.begin());
            Read read = host::require(work.read(
                source.owned->image, {.output = order->floats ? Output::rgba32f : Output::bgra8,
                                      .alpha = order->opaque ? Alpha::opaque : Alpha::keep,
                                      .color_space = order->as_stored ? ColorSpace::data : ColorSpace::automatic}));
            frames.submit();
            host::require(work.submitted(vulkan_host().queue.handle));
            host::require(theirs.drain());
            const Picture expected(read.take()->pixels);
            EXPECT_TRUE(order->floats ? same_floats(pixels_of(*order), expected)
                                      : same_picture(pixels_of(*order), expected, 1));
        }
    }
}

TEST_F(UnrealRenderer, EveryReadEnds) {
    constexpr Size size{200, 300};
    const Picture picture = test::pattern(size);
    const Target source = target_of(picture);
    std::optional<unreal::Renderer> renderer(std::in_place, graph, unreal::Renderer::Options{.frame_budget = 1});
    const auto start = [&](const unreal::Image& image) {
        auto order = read_order(size);
        renderer->read(image, order);
        renderer->advance();
        return order;
    };
    const auto expect_failure = [&](const unreal::Image& image, const char* words) {
        const auto order = start(image);
        finish(*renderer, *order);
        EXPECT_EQ(order->outcome(), Outcome::failed);
        EXPECT_NE(std::string(order->error().message()).find(words), std::string::npos) << order->error().message();
    };
    expect_failure({}, "no texture");
    expect_failure({source.texture, size, source.rect}, "pixel format");
    expect_failure({source.texture, size, {0, 0, 10, 10}, source.format}, "10x10");
    graph.locks_fail = true;
    expect_failure(source, "could not lock");
    graph.locks_fail = false;

    // It reuses the memory of the one that failed, and shares the budget with one that is cancelled midway.
    const auto cancelled = start(source);
    const auto kept = start(source);
    cancelled->end(Outcome::cancelled);
    finish(*renderer, *kept);
    EXPECT_TRUE(same_picture(pixels_of(*kept), test::red_and_blue_swapped(picture)));
    EXPECT_TRUE(same_picture(pixels_of(*cancelled), Picture(size)));

    const auto in_flight = start(source);
    const auto recorded = read_order(size);
    renderer->read(source, recorded);
    renderer.reset();
    EXPECT_EQ(in_flight->outcome(), Outcome::cancelled);
    EXPECT_EQ(recorded->outcome(), Outcome::cancelled);
}

} // namespace
