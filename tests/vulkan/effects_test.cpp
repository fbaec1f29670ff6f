// What the built-in effects look like, and what the compiler's WebGL dialect draws.
#include "vulkan/host.hpp"

#include <stillframe/authoring.hpp>

#include <cmath>
#include <fstream>
#include <sstream>

namespace {

using namespace stillframe;
using test::Picture;
using test::same_picture;

constexpr Size landscape{160, 90};
constexpr std::array shapes{landscape, Size{91, 161}, Size{100, 100}};
constexpr test::Rgba white{255, 255, 255, 255};

class Effects : public test::GpuTest {
protected:
    Picture draw(const Blend& blend, Size size) {
        host::Image target = image_of(Picture(size));
        test::frame(*this, gpu_, [&](Work& work, VkCommandBuffer) { host::require(work.draw(blend, target)); });
        return download(target);
    }

    /// From black to white.
    Picture draw_mask(const Effect& effect, float progress, Size size, const std::vector<Setting>& settings = {}) {
        return draw(
            {.effect = effect, .progress = progress, .from = Color{}, .to = Color{1, 1, 1}, .settings = settings},
            size);
    }

    /// Two pictures that differ everywhere, and an effect's way between them.
    struct Run {
        Picture first;
        Picture last;
        std::vector<Picture> between{};
    };

    Run run(const Effect& effect, Size size, const std::vector<float>& progresses) {
        Run result{test::opaque(test::pattern(size)), test::opaque(test::upside_down(test::pattern(size, 21)))};
        const host::Image from = image_of(result.first);
        const host::Image to = image_of(result.last);
        for (const float progress : progresses) {
            result.between.push_back(
                draw({.effect = effect, .progress = progress, .from = ImageRef(from), .to = ImageRef(to)}, size));
        }
        return result;
    }

    Still still_of(const Picture& picture) {
        const host::Image image = image_of(picture);
        Still still = test::freeze_now(*this, gpu_, image);
        frames.wait();
        return still;
    }

private:
    vulkan::Gpu gpu_ = attach();
};

template <class Visit>
void for_each_pixel(Size size, Visit visit) {
    for (std::uint32_t y = 0; y < size.height; ++y) {
        for (std::uint32_t x = 0; x < size.width; ++x) {
            visit(x, y);
        }
    }
}

/// The share of pixels that differ.
double changed(const Picture& a, const Picture& b) {
    double count = 0;
    for_each_pixel(a.size, [&](auto x, auto y) { count += a.at(x, y) != b.at(x, y) ? 1 : 0; });
    return count / (a.size.width * a.size.height);
}

TEST_F(Effects, MeetTheirEndsWithoutAJump) {
    for (const CompiledEffect& effect : effects::all()) {
        for (const Size size : shapes) {
            const Run ends = run(effects::find(effect.name), size, {1e-4F, 1 - 1e-4F});
            EXPECT_TRUE(same_picture(ends.between[0], ends.first, 3)) << effect.name << ' ' << size.width;
            EXPECT_TRUE(same_picture(ends.between[1], ends.last, 3)) << effect.name << ' ' << size.width;
        }
    }
}

TEST_F(Effects, ChangeInEveryTenthOfTheirDuration) {
    for (const CompiledEffect& effect : effects::all()) {
        for (const Size size : shapes) {
            const Run steps =
                run(effects::find(effect.name), size, {0, 0.1F, 0.2F, 0.3F, 0.4F, 0.5F, 0.6F, 0.7F, 0.8F, 0.9F, 1});
            for (std::size_t i = 1; i < steps.between.size(); ++i) {
                EXPECT_GT(changed(steps.between[i - 1], steps.between[i]), 0.01)
                    << effect.name << ' ' << size.width << ", tenth " << i;
            }
        }
    }
}

TEST_F(Effects, FadeIsAPlainMix) {
    constexpr float progress = 0.3F;
    const Run fade = run(effects::fade(), landscape, {progress});
    Picture expected(landscape);
    for (std::size_t i = 0; i < expected.bytes.size(); ++i) {
        const float mixed = std::lerp(float(fade.first.bytes[i]), float(fade.last.bytes[i]), progress);
        expected.bytes[i] = static_cast<std::byte>(std::lround(mixed));
    }
    EXPECT_TRUE(same_picture(fade.between[0], expected, 1));
}

TEST_F(Effects, IrisIsASmoothCircleAboutItsOriginOnAnyShape) {
    for (const Size size : shapes) {
        const Picture mask = draw_mask(effects::iris(), 0.25F, size, {{"origin", {0.4, 0.7}}});
        // The origin counts upward, and rows downward.
        const double radius = 0.25 * std::hypot(0.6 * size.width, 0.7 * size.height);
        int misplaced = 0;
        int grey = 0;
        for_each_pixel(size, [&](auto x, auto y) {
            const double outside = std::hypot(x + 0.5 - 0.4 * size.width, y + 0.5 - 0.3 * size.height) - radius;
            const int level = mask.at(x, y)[0];
            misplaced += (outside < -1.5 && level != 255) || (outside > 1 && level != 0) ? 1 : 0;
            grey += level != 0 && level != 255 ? 1 : 0;
        });
        EXPECT_EQ(misplaced, 0) << size.width;
        EXPECT_GT(grey, 6 * radius) << size.width;
    }
}

TEST_F(Effects, ASoftIrisWidensItsEdgeAndKeepsItsEnds) {
    const std::vector<Setting> soft{{"softness", 0.3}};
    const Picture mask = draw_mask(effects::iris(), 0.5F, landscape, soft);
    int grey = 0;
    for (std::uint32_t x = 0; x < landscape.width / 2; ++x) {
        grey += mask.at(x, landscape.height / 2)[0] % 255 != 0 ? 1 : 0;
    }
    EXPECT_NEAR(grey, 0.3 * landscape.height, 3);
    EXPECT_TRUE(same_picture(draw_mask(effects::iris(), 1e-3F, landscape, soft), test::solid(landscape, test::black)));
    EXPECT_TRUE(same_picture(draw_mask(effects::iris(), 0.999F, landscape, soft), test::solid(landscape, white)));
}

TEST_F(Effects, ShatterOpensAtItsOriginFirstAndLeavesByTheBottom) {
    // Without shine, only what is behind the glass is white.
    const std::vector<Setting> settings{{"origin", {0.25, 0.75}}, {"shine", 0}};
    const auto covered = [&](float progress, Rect part) {
        const Picture mask = test::cropped(draw_mask(effects::shatter(), progress, landscape, settings), part);
        return changed(mask, test::solid(part.size(), white));
    };
    EXPECT_EQ(covered(0.1F, {0, 0, 160, 90}), 1);
    EXPECT_LT(covered(0.22F, {34, 17, 12, 12}), 0.6);
    EXPECT_EQ(covered(0.22F, {100, 0, 60, 90}), 1);
    EXPECT_LT(covered(0.85F, {0, 0, 160, 30}), 0.02);
    EXPECT_GT(covered(0.85F, {0, 60, 160, 30}), 0.04);
}

TEST_F(Effects, ShatterDependsOnItsSeedAlone) {
    const auto with_seed = [&](int seed) { return draw_mask(effects::shatter(), 0.5F, landscape, {{"seed", seed}}); };
    EXPECT_TRUE(same_picture(with_seed(1), with_seed(1)));
    EXPECT_GT(changed(with_seed(1), with_seed(2)), 0.3);
}

/// Settings at the ends of their ranges, and beyond.
std::vector<std::vector<Setting>> shatter_extremes() {
    return {
        {},
        {{"seed", -5}, {"cracks", 30}, {"force", 2}, {"spin", 2}},
        {{"seed", 7}, {"cracks", 12}, {"force", 0}, {"spin", 2}, {"origin", {0.5, 0}}},
        {{"seed", 2147483647}, {"cracks", 13}, {"spin", 0}, {"origin", 1}},
        {{"cracks", 0}, {"force", 100}, {"spin", -1}, {"origin", -3}},
    };
}

TEST_F(Effects, ShatterIsWholeAtFirstAndGoneAtLastWhateverItsSettings) {
    for (const std::vector<Setting>& settings : shatter_extremes()) {
        for (const Size size : shapes) {
            EXPECT_TRUE(
                same_picture(draw_mask(effects::shatter(), 1e-4F, size, settings), test::solid(size, test::black), 3));
            EXPECT_TRUE(
                same_picture(draw_mask(effects::shatter(), 1 - 1e-4F, size, settings), test::solid(size, white)));
        }
    }
}

TEST_F(Effects, ShatterFindsEveryShardThatAnExhaustiveSearchDoes) {
    std::ostringstream source;
    source << "#define transition shatter\n"
           << std::ifstream(EFFECTS_FOLDER "/shatter.glsl").rdbuf() << R"(
        #undef transition
        vec4 transition(vec2 uv) {
            Pane pane = makePane();
            vec2 point = (toScreen(uv) - pane.impact) / pane.scale;
            bool covered = false;
            for (int ring = 0; ring < RINGS; ++ring) {
                for (float sector = 0.0; sector < pane.sectors; ++sector) {
                    Hit hit = hitShard(pane, point, ring, sector - floor(0.5 * pane.sectors));
                    covered = covered || hit.depth > 0.5 * pane.pixel;
                }
            }
            return vec4(covered, stackShards(pane, point).uncovered < 0.1, 0.0, 1.0);
        })";
    const Effect both_searches = host::require(compile_effect("both_searches", source.str()));
    for (const std::vector<Setting>& settings : shatter_extremes()) {
        int covered = 0;
        int missed = 0;
        for (const float progress : {0.14F, 0.2F, 0.3F, 0.43F, 0.6F}) {
            const Picture picture = draw_mask(both_searches, progress, landscape, settings);
            for_each_pixel(landscape, [&](auto x, auto y) {
                const test::Rgba found = picture.at(x, y);
                covered += found[0] != 0 ? 1 : 0;
                missed += found[0] > found[1] ? 1 : 0;
            });
        }
        EXPECT_GT(covered, 10000);
        EXPECT_EQ(missed, 0);
    }
}

TEST_F(Effects, MayReadTheirEndsAsSamplersAndTheirPixelFromTheBottomLeft) {
    const Effect split = host::require(compile_effect("split", R"(
        vec4 read(sampler2D picture, vec2 uv) { return texture2D(picture, uv); }
        vec4 transition(vec2 uv) { return gl_FragCoord.y < 30.0 ? read(from, uv) : read(to, uv); })"));
    const Run drawn = run(split, landscape, {0.5F});
    const Rect top{0, 0, 160, 60};
    const Rect bottom{0, 60, 160, 30};
    EXPECT_TRUE(same_picture(test::cropped(drawn.between[0], top), test::cropped(drawn.last, top), 1));
    EXPECT_TRUE(same_picture(test::cropped(drawn.between[0], bottom), test::cropped(drawn.first, bottom), 1));
}

TEST_F(Effects, SeeTheirOwnTexturesUpright) {
    const Effect second = host::require(compile_effect("second", R"(
        uniform sampler2D first, second;
        vec4 transition(vec2 uv) { return texture2D(second, uv); })"));
    const Picture picture = test::opaque(test::pattern(landscape));
    const std::vector<Setting> settings{{"first", still_of(test::solid(landscape, white))},
                                        {"second", still_of(picture)}};
    EXPECT_TRUE(same_picture(draw_mask(second, 0.5F, landscape, settings), picture, 1));
}

} // namespace
