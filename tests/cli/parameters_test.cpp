// The notation of --param, for every type, whether or not a built-in effect has it.
#include "stillframe/arguments.hpp"
#include "stillframe/effect_arguments.hpp"

#include <gmock/gmock.h>

namespace {

using stillframe::Parameter;
using stillframe::ScalarType;
using testing::ElementsAre;

constexpr std::array parameters{
    Parameter{"amount", ScalarType::real, 1},   Parameter{"tint", ScalarType::real, 3},
    Parameter{"shade", ScalarType::real, 4},    Parameter{"count", ScalarType::integer, 1},
    Parameter{"cells", ScalarType::integer, 2}, Parameter{"mirror", ScalarType::boolean, 1}};

std::vector<double> parsed(std::string_view assignment) {
    const stillframe::CompiledEffect probe{.name = "probe", .parameters = parameters};
    stillframe::PresetFile file{.preset = {.effect = {stillframe::Effect(), &probe}}};
    cli::set_parameter(file, assignment);
    const stillframe::Value value = file.preset.settings.at(0).value;
    return {value.numbers.begin(), value.numbers.begin() + value.count};
}

TEST(Parameters, TakeNumbersFlagsVectorsAndColours) {
    EXPECT_THAT(parsed("amount=-0.5"), ElementsAre(-0.5));
    EXPECT_THAT(parsed("count=3.0"), ElementsAre(3));
    EXPECT_THAT(parsed("mirror=true"), ElementsAre(1));
    EXPECT_THAT(parsed("mirror=false"), ElementsAre(0));
    EXPECT_THAT(parsed("mirror=1"), ElementsAre(1));
    EXPECT_THAT(parsed("cells=ivec2(4, 5)"), ElementsAre(4, 5));
    EXPECT_THAT(parsed("cells=vec2(4, 5)"), ElementsAre(4, 5));
    EXPECT_THAT(parsed("cells=(4,5)"), ElementsAre(4, 5));
    EXPECT_THAT(parsed("tint=vec3(0.25)"), ElementsAre(0.25));
    EXPECT_THAT(parsed("tint=#ff8800"), ElementsAre(1, 136 / 255.0, 0));
    EXPECT_THAT(parsed("shade=#F80"), ElementsAre(1, 136 / 255.0, 0, 1));
    EXPECT_THAT(parsed("shade=#ff880033"), ElementsAre(1, 136 / 255.0, 0, 0.2));
}

TEST(Parameters, RefuseWhatTheirTypeCannotHold) {
    for (const char* assignment :
         {"amount=", "amount=1,2", "amount=1e39", "amount=0.5x", "amount=#fff", "count=0.5", "count=3e9", "mirror=2",
          "mirror=maybe", "tint=1,2", "tint=vec2(1,2,3)", "tint=#ff88001", "tint=#gg8800", "tint=#ff880033",
          "tint=vec3(1,2,3", "tint=()", "tint=255,136,0"}) {
        EXPECT_THROW(parsed(assignment), cli::UsageError) << assignment;
    }
}

} // namespace
