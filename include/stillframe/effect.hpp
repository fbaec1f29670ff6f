// An effect blends `from` into `to` as progress goes from 0 to 1.
#pragma once

#include <stillframe/still.hpp>

#include <array>
#include <cstdint>
#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <utility>

namespace stillframe {

enum class ScalarType : std::uint8_t { real, integer, boolean };

/// One `uniform` of an effect, or one part of it: a matrix's column `m[0]`, an element `a[1]` or a member `s.x`.
struct Parameter {
    std::string_view name{};
    ScalarType type = ScalarType::real;
    std::uint32_t components = 1; ///< 1 to 4.
    std::uint32_t offset = 0;     ///< In bytes, within the effect's parameter block.
    std::array<double, 4> default_value{};
    std::string_view description{}; ///< The words of the comment beside it.
};

/// The most bytes that an effect's parameters may fill.
inline constexpr std::uint32_t max_parameter_bytes = 1024;
/// The most `uniform sampler2D`s that an effect may declare.
inline constexpr std::uint32_t max_effect_textures = 4;

/// What the effect compiler makes of a GL Transitions file.
struct CompiledEffect {
    std::string_view name{};
    std::uint64_t hash = 0; ///< Of the code. Effects with equal hashes share their pipelines.
    std::span<const Parameter> parameters{};
    std::span<const std::uint32_t> spirv{};
    /// The names of its own textures, which are bound at set 0, bindings 4, 5 and so on.
    std::span<const std::string_view> textures{};
    /// One for each of `textures`.
    std::span<const std::string_view> texture_descriptions{};
    /// The first paragraph of the comment that opens the file, without lines such as `Author:` and `License:`.
    std::string_view description{};
    /// GLSL ES 3.00 without its first line, which is also GLSL 3.30. Empty unless the OpenGL back end is built.
    std::string_view glsl{};
};

/// Immutable, and safe to share between threads.
using Effect = std::shared_ptr<const CompiledEffect>;

/// A number, a flag, a vector or a texture. One number serves all components of a vector parameter.
struct Value {
    Value(double x = 0) : numbers{x, x, x, x}, count(1) {}
    Value(double x, double y) : numbers{x, y}, count(2) {}
    Value(double x, double y, double z) : numbers{x, y, z}, count(3) {}
    Value(double x, double y, double z, double w) : numbers{x, y, z, w}, count(4) {}

    /// For one of the effect's own `sampler2D`s, which is opaque black until it is given one.
    Value(Still still) : texture(std::move(still)) {}

    std::array<double, 4> numbers{};
    std::uint32_t count = 0;
    Still texture;
};

/// A value for the parameter called `name`: `{"origin", {0.3, 0.6}}`.
struct Setting {
    std::string name{};
    Value value{};
};

/// The built-in effects. They live for ever; these calls suit any thread and neither block nor allocate.
namespace effects {

Effect blinds();
Effect box();
Effect burn_dissolve();
Effect checkerboard();
Effect corner_wipe();
Effect cross_wipe();
Effect diamond();
Effect diamond_band();
Effect dissolve();
Effect fade();
Effect flower_iris();
Effect glitch_freeze();
Effect hexagon();
Effect iris();
Effect linear_wipe();
Effect page_turn();
Effect pixelate();
Effect polka_dots();
Effect radial_wipe();
Effect random_tiles();
Effect shatter();
Effect slide_away();
Effect sliding_doors();
Effect spiral();
Effect split();
Effect texture_mask();
Effect tile_spin();
Effect tiles();
Effect triangle();
Effect tv_off();
Effect wavy_curtain();
Effect wind();

/// In alphabetical order.
std::span<const CompiledEffect> all();

/// Null if no built-in effect has that name.
Effect find(std::string_view name);

} // namespace effects
} // namespace stillframe
