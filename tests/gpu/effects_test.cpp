// What the built-in effects look like, and what the compiler's WebGL dialect draws.
#include "support/host.hpp"

#include <stillframe/authoring.hpp>

#include <algorithm>
#include <cmath>
#include <fstream>
#include <limits>
#include <numbers>
#include <sstream>

namespace {

using namespace stillframe;
using test::Image;
using test::Picture;
using test::same_picture;
using Settings = std::vector<Setting>;

constexpr Size landscape{160, 90};
constexpr Size portrait{91, 161};
constexpr std::array shapes{landscape, portrait, Size{100, 100}};
constexpr std::array any_shapes{landscape, portrait, Size{100, 100}, Size{320, 32}, Size{32, 320}};
constexpr test::Rgba white{255, 255, 255, 255};

/// Two pictures that differ everywhere, and an effect's way between them.
struct Film {
    Picture first;
    Picture last;
    std::vector<Picture> between{};
};

/// Draws between images only, so that each effect needs just one pipeline.
class Studio : public test::Host {
public:
    Film draw(const Effect& effect, Film film, const std::vector<float>& progresses, const Settings& settings) {
        const Image from = image_of(film.first);
        const Image to = image_of(film.last);
        Image target = image_of(film.first);
        for (const float progress : progresses) {
            const Blend blend{.effect = effect,
                              .progress = progress,
                              .from = ImageRef(from),
                              .to = ImageRef(to),
                              .settings = settings};
            frame([&](Work& work) { host::require(work.draw(blend, target)); });
            film.between.push_back(download(target));
        }
        return film;
    }

    Still still_of(const Picture& picture) { return freeze(image_of(picture)); }
};

/// The tests share a device, since compiling takes the driver longer than all of their drawing.
class Effects : public testing::Test {
protected:
    static void SetUpTestSuite() { studio = std::make_unique<Studio>(); }
    static void TearDownTestSuite() { studio.reset(); }

    static Film run(const Effect& effect, Size size, const std::vector<float>& progresses,
                    const Settings& settings = {}) {
        return studio->draw(
            effect, {test::opaque(test::pattern(size)), test::opaque(test::upside_down(test::pattern(size, 21)))},
            progresses, settings);
    }

    /// From black to white.
    static std::vector<Picture> draw_masks(const Effect& effect, const std::vector<float>& progresses, Size size,
                                           const Settings& settings = {}) {
        return studio->draw(effect, {test::solid(size, test::black), test::solid(size, white)}, progresses, settings)
            .between;
    }

    static Picture draw_mask(const Effect& effect, float progress, Size size, const Settings& settings = {}) {
        return draw_masks(effect, {progress}, size, settings)[0];
    }

    static inline std::unique_ptr<Studio> studio;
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

bool has_parameter(const CompiledEffect& effect, std::string_view name) {
    return std::ranges::find(effect.parameters, name, &Parameter::name) != effect.parameters.end();
}

/// Those of `settings` that the effect knows.
Settings known_to(const CompiledEffect& effect, Settings settings) {
    std::erase_if(settings, [&](const Setting& setting) { return !has_parameter(effect, setting.name); });
    return settings;
}

/// Names a case in the messages of failed checks.
std::string describe(const CompiledEffect& effect, Size size, const Settings& settings) {
    std::ostringstream text;
    text << effect.name << " at " << size.width << 'x' << size.height;
    for (const Setting& setting : settings) {
        text << ' ' << setting.name << '=' << setting.value.numbers[0];
    }
    return text.str();
}

/// Visits every built-in effect on every shape, with its defaults and with other sensible settings.
template <class Visit>
void for_each_case(Visit visit) {
    const std::array<Settings, 3> choices{{
        {},
        {{"origin", {0.3, 0.8}}, {"angle", 217}, {"count", 7}, {"seed", -3}},
        {{"origin", {1, 0}}, {"angle", -60}, {"count", 4}, {"seed", 99}, {"softness", 0.1}},
    }};
    for (const CompiledEffect& effect : effects::all()) {
        for (const Size size : any_shapes) {
            for (const Settings& choice : choices) {
                const Settings settings = known_to(effect, choice);
                SCOPED_TRACE(describe(effect, size, settings));
                visit(effects::find(effect.name), size, settings);
            }
        }
    }
}

TEST_F(Effects, MeetTheirEndsWithoutAJump) {
    for_each_case([](const Effect& effect, Size size, const Settings& settings) {
        const Film ends = run(effect, size, {2e-5F, 1 - 2e-5F}, settings);
        EXPECT_TRUE(same_picture(ends.between[0], ends.first, 3));
        EXPECT_TRUE(same_picture(ends.between[1], ends.last, 3));
    });
}

TEST_F(Effects, ChangeThroughoutTheirDuration) {
    const std::vector<float> tenths{0, 0.1F, 0.2F, 0.3F, 0.4F, 0.5F, 0.6F, 0.7F, 0.8F, 0.9F, 1};
    const std::vector<float> quarters{0, 0.25F, 0.5F, 0.75F, 1};
    for_each_case([&](const Effect& effect, Size size, const Settings& settings) {
        // A narrow strip has too few rows to show fine steps, and an edge in a corner has few pixels to change.
        const bool strip = !std::ranges::contains(shapes, size);
        const double least = strip || !settings.empty() ? 0 : 0.005;
        const Film steps = run(effect, size, strip ? quarters : tenths, settings);
        for (std::size_t i = 1; i < steps.between.size(); ++i) {
            EXPECT_GT(changed(steps.between[i - 1], steps.between[i]), least) << "step " << i;
        }
    });
}

/// Each number alone and all together at 0, below it and far beyond any range. Colours are taken at their word.
std::vector<Settings> silly_settings(const CompiledEffect& effect) {
    std::vector<Settings> all;
    for (const double number : {0.0, -1.0, 1e30, -1e30}) {
        Settings together;
        for (const Parameter& parameter : effect.parameters) {
            const double limit = parameter.type == ScalarType::real ? 1e30 : std::numeric_limits<std::int32_t>::max();
            if (parameter.components <= 2) {
                together.push_back({std::string(parameter.name), std::clamp(number, -limit, limit)});
                all.push_back({together.back()});
            }
        }
        all.push_back(together);
    }
    return all;
}

TEST_F(Effects, KeepTheirEndsAndStayOpaqueWithSillySettings) {
    // Odd sides put a pixel right on the default origin.
    constexpr Size size{129, 73};
    for (const CompiledEffect& effect : effects::all()) {
        for (const Settings& settings : silly_settings(effect)) {
            SCOPED_TRACE(describe(effect, size, settings));
            const Film drawn = run(effects::find(effect.name), size, {2e-5F, 0.4F, 1 - 2e-5F}, settings);
            EXPECT_TRUE(same_picture(drawn.between[0], drawn.first, 3));
            // A share that is not a number spoils the alpha too.
            EXPECT_TRUE(same_picture(drawn.between[1], test::opaque(drawn.between[1])));
            EXPECT_TRUE(same_picture(drawn.between[2], drawn.last, 3));
        }
    }
}

TEST_F(Effects, StayOpaqueOnPicturesOnePixelWide) {
    for (const CompiledEffect& effect : effects::all()) {
        for (const Size size : {Size{1, 1}, Size{1, 301}, Size{301, 1}}) {
            for (const Picture& drawn : run(effects::find(effect.name), size, {0.1F, 0.5F, 0.9F}).between) {
                EXPECT_TRUE(same_picture(drawn, test::opaque(drawn))) << describe(effect, size, {});
            }
        }
    }
}

/// Not the parameter's default, but near enough to be in its range.
Value other_value(const Parameter& parameter) {
    const double usual = parameter.default_value[0];
    switch (parameter.type) {
    case ScalarType::boolean: return usual == 0 ? 1 : 0;
    case ScalarType::integer: return usual > 12 ? 12 : usual + 1;
    default: return usual != 0 ? 0.4 * usual : parameter.name == "angle" ? 25 : 0.2;
    }
}

TEST_F(Effects, HeedEachOfTheirParameters) {
    const std::vector progresses{0.3F, 0.6F};
    for (const CompiledEffect& effect : effects::all()) {
        Settings settings;
        for (const std::string_view texture : effect.textures) {
            settings.push_back({std::string(texture), studio->still_of(test::pattern({400, 100}))});
        }
        const auto usual = run(effects::find(effect.name), landscape, progresses, settings).between;
        for (const Parameter& parameter : effect.parameters) {
            settings.push_back({std::string(parameter.name), other_value(parameter)});
            const auto other = run(effects::find(effect.name), landscape, progresses, settings).between;
            EXPECT_GT(changed(usual[0], other[0]) + changed(usual[1], other[1]), 0)
                << effect.name << ' ' << parameter.name;
            settings.pop_back();
        }
    }
}

/// How many pixels differ from the one to their right or below by more than `step`.
int count_steps(const Picture& mask, int step) {
    int count = 0;
    for_each_pixel({mask.size.width - 1, mask.size.height - 1}, [&](auto x, auto y) {
        const int level = mask.at(x, y)[0];
        count += std::abs(level - mask.at(x + 1, y)[0]) > step || std::abs(level - mask.at(x, y + 1)[0]) > step ? 1 : 0;
    });
    return count;
}

TEST_F(Effects, HaveSharpButAntiAliasedEdgesAtSoftnessZero) {
    for (const CompiledEffect& effect : effects::all()) {
        if (!has_parameter(effect, "softness")) {
            continue;
        }
        const Settings settings = known_to(effect, {{"softness", 0}, {"angle", 17}, {"count", 5}, {"grain", 0}});
        int sharp = 0;
        int jagged = 0;
        for (const Picture& mask :
             draw_masks(effects::find(effect.name), {0.2F, 0.37F, 0.5F, 0.63F, 0.8F}, {240, 135}, settings)) {
            sharp += count_steps(mask, 120);
            jagged += count_steps(mask, 235);
        }
        EXPECT_GT(sharp, 200) << effect.name;
        // Where several tiles meet in one pixel, only two of them are blended.
        EXPECT_LE(jagged, sharp / 200) << effect.name;
    }
}

/// Checks a mask against `outside(x, y)`: how many pixels a point, counted from the bottom left, is outside the shape.
template <class Distance>
testing::AssertionResult shows_shape(const Picture& mask, Distance outside) {
    int misplaced = 0;
    for_each_pixel(mask.size, [&](auto x, auto y) {
        const double distance = outside(x + 0.5, mask.size.height - y - 0.5);
        const int level = mask.at(x, y)[0];
        misplaced += (distance < -1.5 && level != 255) || (distance > 1.5 && level != 0) ? 1 : 0;
    });
    return misplaced == 0 ? testing::AssertionSuccess() : testing::AssertionFailure() << misplaced << " are misplaced";
}

TEST_F(Effects, PlainWipesTravelEvenlyToTheFarthestCornerFromAnyOriginAndAngle) {
    // Of a point in pixels from the origin, which is turned so that the angle points right.
    using Measure = double (*)(double, double);
    const std::vector<std::pair<Effect, Measure>> wipes{
        {effects::iris(), [](double x, double y) { return std::hypot(x, y); }},
        {effects::diamond(), [](double x, double y) { return (std::abs(x) + std::abs(y)) / std::numbers::sqrt2; }},
        {effects::box(), [](double x, double y) { return std::max(std::abs(x), std::abs(y)); }},
        {effects::split(), [](double x, double /*y*/) { return std::abs(x); }},
        {effects::linear_wipe(), [](double x, double /*y*/) { return x; }},
    };
    const auto check = [](const Effect& effect, Measure measure, Size size, double degrees) {
        const Settings settings = known_to(*effect, {{"origin", {0.4, 0.7}}, {"angle", degrees}});
        const double angle = has_parameter(*effect, "angle") ? degrees * std::numbers::pi / 180 : 0;
        const auto place = [&](double x, double y) {
            x -= 0.4 * size.width;
            y -= 0.7 * size.height;
            return measure(x * std::cos(angle) + y * std::sin(angle), y * std::cos(angle) - x * std::sin(angle));
        };
        const auto [first, last] = std::minmax(
            {place(0, 0), place(size.width, 0), place(0, size.height), place(size.width, size.height), 0.0});
        for (const float progress : {0.25F, 0.9F}) {
            const double edge = std::lerp(first, last, double{progress});
            EXPECT_TRUE(shows_shape(draw_mask(effect, progress, size, settings), [&](double x, double y) {
                return place(x, y) - edge;
            })) << describe(*effect, size, settings);
        }
    };
    for (const auto& [effect, measure] : wipes) {
        for (const Size size : any_shapes) {
            check(effect, measure, size, 30);
            check(effect, measure, size, -470);
        }
    }
}

TEST_F(Effects, CornerWipeGrowsARectangleFromTheNearestCorner) {
    const Picture mask = draw_mask(effects::corner_wipe(), 0.4F, landscape, {{"origin", {0.8, 0.1}}, {"roundness", 0}});
    EXPECT_TRUE(shows_shape(mask, [](double x, double y) { return std::max(0.42 * 160 - x, y - 0.58 * 90); }));
}

TEST_F(Effects, WipesAlongBothAxesStillUncoverEvenly) {
    for (const Effect& effect : {effects::corner_wipe(), effects::cross_wipe()}) {
        for (const float progress : {0.25F, 0.5F, 0.75F}) {
            const Picture mask = draw_mask(effect, progress, landscape);
            EXPECT_NEAR(changed(mask, test::solid(landscape, test::black)), progress, 0.12) << effect->name;
        }
    }
}

TEST_F(Effects, RadialWipeTurnsLikeAClockAndFansFromABorder) {
    EXPECT_TRUE(shows_shape(draw_mask(effects::radial_wipe(), 0.125F, landscape), [](double x, double y) {
        return std::max(80 - x, (x - 80 - (y - 45)) / std::numbers::sqrt2);
    }));
    EXPECT_TRUE(shows_shape(draw_mask(effects::radial_wipe(), 0.25F, landscape, {{"origin", {0.5, 0}}}),
                            [](double x, double y) { return (x - 80 + y) / std::numbers::sqrt2; }));
}

TEST_F(Effects, SlidingDoorsCarryTheHalvesOfTheNewPicture) {
    // Each door is 40 pixels from home, once its edge of 1.5 is allowed for.
    const Film doors = run(effects::sliding_doors(), landscape, {40 / 81.5F}, {{"shadow", 0}});
    const Picture& drawn = doors.between[0];
    EXPECT_TRUE(same_picture(test::cropped(drawn, {0, 0, 38, 90}), test::cropped(doors.last, {40, 0, 38, 90}), 1));
    EXPECT_TRUE(same_picture(test::cropped(drawn, {122, 0, 38, 90}), test::cropped(doors.last, {82, 0, 38, 90}), 1));
    EXPECT_TRUE(same_picture(test::cropped(drawn, {42, 0, 76, 90}), test::cropped(doors.first, {42, 0, 76, 90}), 1));
}

TEST_F(Effects, CheckerboardIsOneHalfWay) {
    const Picture mask = draw_mask(effects::checkerboard(), 0.5F, {100, 60}, {{"count", 3}});
    EXPECT_TRUE(shows_shape(mask, [](double x, double y) {
        const double depth = std::min(std::abs(std::remainder(x, 20)), std::abs(std::remainder(y, 20)));
        return static_cast<int>(x / 20) % 2 == static_cast<int>(y / 20) % 2 ? depth : -depth;
    }));
}

TEST_F(Effects, CellsAreRegularOnAnyShape) {
    struct Grid {
        Effect effect;
        double step_x; ///< From a cell to one like it, in cells.
        double step_y;
    };
    const double root3 = std::numbers::sqrt3;
    for (const Grid& grid :
         {Grid{effects::tiles(), 1, 1}, Grid{effects::hexagon(), 0.5, 0.5 * root3},
          Grid{effects::triangle(), 1 / root3, 1}, Grid{effects::polka_dots(), std::sqrt(0.5), std::sqrt(0.5)}}) {
        // Four cells of 52 pixels make all of those steps nearly whole.
        for (const Size size : {Size{330, 208}, Size{208, 400}}) {
            const Picture mask = draw_mask(grid.effect, 0.3F, size, {{"count", 4}, {"stagger", 0}, {"softness", 0.03}});
            const Rect near{0, 0, 120, 120};
            const Rect far{static_cast<decltype(near.x)>(std::lround(52 * grid.step_x)),
                           static_cast<decltype(near.y)>(std::lround(52 * grid.step_y)), 120, 120};
            EXPECT_TRUE(same_picture(test::cropped(mask, near), test::cropped(mask, far), 30)) << grid.effect->name;
            EXPECT_FALSE(same_picture(test::cropped(mask, near), test::cropped(mask, {13, 0, 120, 120}), 100));
        }
    }
}

TEST_F(Effects, TextureMaskRevealsBlackFirstAndIsCroppedUnlessStretched) {
    // From black at the top to white at the bottom.
    Picture ramp(Size{256, 256});
    for_each_pixel(ramp.size, [&](auto x, auto y) { ramp.set(x, y, {static_cast<std::uint8_t>(y), 0, 0, 255}); });
    const Still mask = studio->still_of(ramp);
    EXPECT_TRUE(shows_shape(draw_mask(effects::texture_mask(), 0.4F, landscape, {{"mask", mask}}),
                            [](double /*x*/, double y) { return 45 + 0.1 * 160 - y; }));
    EXPECT_TRUE(shows_shape(draw_mask(effects::texture_mask(), 0.4F, landscape, {{"mask", mask}, {"stretch", 1}}),
                            [](double /*x*/, double y) { return 0.6 * 90 - y; }));
}

TEST_F(Effects, FadeIsAPlainMix) {
    constexpr float progress = 0.3F;
    const Film fade = run(effects::fade(), landscape, {progress});
    Picture expected(landscape);
    for (std::size_t i = 0; i < expected.bytes.size(); ++i) {
        const float mixed = std::lerp(float(fade.first.bytes[i]), float(fade.last.bytes[i]), progress);
        expected.bytes[i] = static_cast<std::byte>(std::lround(mixed));
    }
    EXPECT_TRUE(same_picture(fade.between[0], expected, 1));
}

TEST_F(Effects, ASoftIrisWidensItsEdgeAndKeepsItsEnds) {
    const Settings soft{{"softness", 0.3}};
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
    const Settings settings{{"origin", {0.25, 0.75}}, {"shine", 0}};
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
std::vector<Settings> shatter_extremes() {
    return {
        {},
        {{"seed", -5}, {"cracks", 30}, {"force", 2}, {"spin", 2}},
        {{"seed", 7}, {"cracks", 12}, {"force", 0}, {"spin", 2}, {"origin", {0.5, 0}}},
        {{"seed", 2147483647}, {"cracks", 13}, {"spin", 0}, {"origin", 1}},
        {{"cracks", 0}, {"force", 100}, {"spin", -1}, {"origin", -3}},
    };
}

TEST_F(Effects, ShatterIsWholeAtFirstAndGoneAtLastWhateverItsSettings) {
    for (const Settings& settings : shatter_extremes()) {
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
    for (const Settings& settings : shatter_extremes()) {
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
    const Film drawn = run(split, landscape, {0.5F});
    const Rect top{0, 0, 160, 60};
    const Rect bottom{0, 60, 160, 30};
    EXPECT_TRUE(same_picture(test::cropped(drawn.between[0], top), test::cropped(drawn.last, top), 1));
    EXPECT_TRUE(same_picture(test::cropped(drawn.between[0], bottom), test::cropped(drawn.first, bottom), 1));
}

TEST_F(Effects, TakeDerivativesRightAndUpWhicheverWayTheRowsRun) {
    const Effect slopes = host::require(compile_effect("slopes", R"(
        #extension GL_OES_standard_derivatives : enable
        vec4 transition(vec2 uv) { return vec4(dFdx(uv.x) * 160.0, dFdy(uv).y * 90.0, dFdy(gl_FragCoord.y), 5) * 0.2; })"));
    for (const Origin origin : {Origin::top_left, Origin::bottom_left}) {
        test::Image target = studio->image_of(test::solid(landscape, white));
        target.origin = origin;
        const Blend blend{.effect = slopes, .progress = 0.5F, .from = Color{}, .to = Color{}};
        studio->frame([&](Work& work) { host::require(work.draw(blend, target)); });
        EXPECT_TRUE(same_picture(studio->download(target), test::solid(landscape, {51, 51, 51, 255})));
    }
}

TEST_F(Effects, MayAskTheSizesOfTheirTexturesAndStillUseThatName) {
    const Effect sizes = host::require(compile_effect("sizes", R"(
        uniform sampler2D given, missing;
        float textureSize = 255.0;
        vec4 transition(vec2 uv) {
            return vec4(textureSize(given, 0), textureSize(missing, 0).x, textureSize(from, 0).y) / textureSize;
        })"));
    const Picture drawn = draw_mask(sizes, 0.5F, landscape, {{"given", studio->still_of(test::pattern({30, 20}))}});
    EXPECT_TRUE(same_picture(drawn, test::solid(landscape, {30, 20, 1, 90})));
}

TEST_F(Effects, AreFilteredHoweverTheyLeaveTheCentreOfTheirPixel) {
    Picture stripes = test::solid({16, 4}, test::black);
    for (std::uint32_t index = 0; index < 16 * 4; index += 2) {
        stripes.set(index % 16, index / 16, white);
    }
    const std::string helpers = R"(
        const vec2 HALF = vec2(1.0 / 32.0, 0.0);
        vec2 shared_;
        void nudge(inout vec2 place) { place += HALF; }
        vec4 fetch(vec2 place) { return getFromColor(place); }
        vec4 transition(vec2 uv) { )";
    for (const char* body :
         {"uv.x += HALF.x; return getFromColor(uv);", "nudge(uv); return getToColor(uv);",
          "shared_ = uv + HALF; return getFromColor(shared_);", "return 0.0 * fetch(uv) + fetch(uv + HALF);",
          "vec2 at = uv; if (progress > 0.1) { at = uv + HALF; } return getToColor(at);",
          "vec2 both[2]; both[0] = uv; both[1] = uv + HALF; return getFromColor(both[1]);",
          "return 0.0 * getFromColor(uv) + getToColor(uv + HALF);",
          "return 0.0 * getFromColor(uv) + texture2D(from, uv + HALF);"}) {
        const Effect shifted = host::require(compile_effect("shifted", helpers + body + " }"));
        const Picture drawn = studio->draw(shifted, {stripes, stripes}, {0.5F}, {}).between[0];
        EXPECT_NEAR(drawn.at(6, 1)[0], 128, 2) << body;
    }
}

TEST_F(Effects, SeeTheirOwnTexturesUpright) {
    const Effect second = host::require(compile_effect("second", R"(
        uniform sampler2D first, second;
        vec4 transition(vec2 uv) { return texture2D(second, uv); })"));
    const Picture picture = test::opaque(test::pattern(landscape));
    const Settings settings{{"first", studio->still_of(test::solid(landscape, white))},
                            {"second", studio->still_of(picture)}};
    EXPECT_TRUE(same_picture(draw_mask(second, 0.5F, landscape, settings), picture, 1));
}

} // namespace
