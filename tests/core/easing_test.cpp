#include <stillframe/easing.hpp>

#include <gmock/gmock.h>
#include <rapidcheck/gtest.h>

#include <cmath>
#include <map>

namespace stillframe {
namespace {

using testing::HasSubstr;

TEST(Easing, NamedCurvesMatchThePublishedOnes) {
    // Penner's equations in their usual closed forms, worked out at 0.3, 0.5 and 0.8.
    const std::map<std::string, std::array<double, 3>> published{
        {"linear", {0.3, 0.5, 0.8}},
        {"in_sine", {0.108993, 0.292893, 0.690983}},
        {"out_sine", {0.45399, 0.707107, 0.951057}},
        {"in_out_sine", {0.206107, 0.5, 0.904508}},
        {"in_quad", {0.09, 0.25, 0.64}},
        {"out_quad", {0.51, 0.75, 0.96}},
        {"in_out_quad", {0.18, 0.5, 0.92}},
        {"in_cubic", {0.027, 0.125, 0.512}},
        {"out_cubic", {0.657, 0.875, 0.992}},
        {"in_out_cubic", {0.108, 0.5, 0.968}},
        {"in_quart", {0.0081, 0.0625, 0.4096}},
        {"out_quart", {0.7599, 0.9375, 0.9984}},
        {"in_out_quart", {0.0648, 0.5, 0.9872}},
        {"in_quint", {0.00243, 0.03125, 0.32768}},
        {"out_quint", {0.83193, 0.96875, 0.99968}},
        {"in_out_quint", {0.03888, 0.5, 0.99488}},
        {"in_expo", {0.007812, 0.03125, 0.25}},
        {"out_expo", {0.875, 0.96875, 0.996094}},
        {"in_out_expo", {0.03125, 0.5, 0.992188}},
        {"in_circ", {0.046061, 0.133975, 0.4}},
        {"out_circ", {0.714143, 0.866025, 0.979796}},
        {"in_out_circ", {0.1, 0.5, 0.958258}},
        {"in_back", {-0.0802, -0.087698, 0.294198}},
        {"out_back", {0.907132, 1.0877, 1.04645}},
        {"in_out_back", {-0.078833, 0.5, 1.09256}},
        {"in_elastic", {-0.003906, -0.015625, -0.125}},
        {"out_elastic", {0.875, 1.01562, 1.00195}},
        {"in_out_elastic", {0.023939, 0.5, 1.00391}},
        {"in_bounce", {0.069375, 0.234375, 0.6975}},
        {"out_bounce", {0.680625, 0.765625, 0.94}},
        {"in_out_bounce", {0.045, 0.5, 0.88625}},
    };
    ASSERT_EQ(published.size(), ease_count);
    for (std::uint8_t index = 0; index < ease_count; ++index) {
        const auto curve = static_cast<Ease>(index);
        const auto& expected = published.at(name(curve));
        EXPECT_THAT((std::array{ease(curve, 0.3), ease(curve, 0.5), ease(curve, 0.8)}),
                    testing::Pointwise(testing::DoubleNear(1e-5), expected))
            << name(curve);
        EXPECT_EQ(ease(curve, 0), 0);
        EXPECT_EQ(ease(curve, 1), 1);
        EXPECT_EQ(ease(curve, NAN), 0);
    }
}

TEST(Easing, CubicBezierMatchesCss) {
    EXPECT_NEAR(ease(CubicBezier{}, 0.25), 0.40851, 1e-5);
    EXPECT_NEAR(ease(CubicBezier{}, 0.5), 0.80240, 1e-5);
    EXPECT_NEAR(ease(CubicBezier{0.42, 0, 1, 1}, 0.5), 0.31536, 1e-5);
    EXPECT_NEAR(ease(CubicBezier{1, 0, 0, 1}, 0.5), 0.5, 1e-4);
}

TEST(Easing, NonsenseIsRefusedByName) {
    EXPECT_THAT(validate(CubicBezier{1.5, 0, 0, 1}).error().message(), HasSubstr("x1 and x2"));
    EXPECT_THAT(validate(CubicBezier{0, NAN, 0, 1}).error().message(), HasSubstr("y1 and y2"));
    EXPECT_THAT(validate(Keyframes({})).error().message(), HasSubstr("start at (0, 0)"));
    EXPECT_THAT(validate(Keyframes({{0, 0}, {0.5, 1}, {0.5, 0}, {1, 1}})).error().message(), HasSubstr("keyframe 2"));
    EXPECT_THAT(validate(Keyframes({{0, 0}, {NAN, 1}, {1, 1}})).error().message(), HasSubstr("keyframe 1"));
}

RC_GTEST_PROP(Easing, KeyframesPassThroughTheirKeysAndStayBetweenThem,
              (const std::map<std::uint8_t, std::int8_t>& inner)) {
    std::vector<Keyframe> keys{{0, 0}};
    for (const auto& [time, value] : inner) {
        keys.push_back({(time + 1) / 257.0, value / 100.0});
    }
    keys.push_back({1, 1});
    const Easing curve = Keyframes(keys);
    RC_ASSERT(validate(curve).ok());
    for (std::size_t i = 0; i + 1 < keys.size(); ++i) {
        RC_ASSERT(ease(curve, keys[i].time) == keys[i].value);
        for (const double share : {0.1, 0.5, 0.9}) {
            const double value = ease(curve, std::lerp(keys[i].time, keys[i + 1].time, share));
            RC_ASSERT((value - keys[i].value) * (value - keys[i + 1].value) <= 1e-12);
        }
    }
}

} // namespace
} // namespace stillframe
