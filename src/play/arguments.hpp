#pragma once

#include <stillframe/effect.hpp>
#include <stillframe/result.hpp>
#include <stillframe/still.hpp>

#include <array>
#include <cstddef>
#include <span>

namespace stillframe::play {

/// An effect with values for its parameters, laid out as its shader reads them.
struct Arguments {
    /// Takes the effect's defaults, and then `settings`.
    Status assign(const Effect& chosen, std::span<const Setting> settings);

    /// Changes the values that `settings` name.
    Status apply(std::span<const Setting> settings);

    std::span<const std::byte> bytes() const { return {block.data(), used_bytes}; }

    Effect effect;
    std::array<std::byte, max_parameter_bytes> block{};
    std::size_t used_bytes = 0;
    std::array<Still, max_effect_textures> textures;
};

} // namespace stillframe::play
