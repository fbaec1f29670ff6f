// Reads and mends the SPIR-V that glslang has just written, which is trusted to be well formed.
#pragma once

#include <stillframe/effect.hpp>
#include <stillframe/result.hpp>

#include <vector>

namespace stillframe::authoring {

inline constexpr const char* parameter_block = "_Parameters";

/// A scalar or a vector in the parameter block.
struct Member {
    std::string name{}; ///< As the translation would write it: `a`, `m[1]` or `s.x`.
    ScalarType type = ScalarType::real;
    std::uint32_t components = 1;
    std::uint32_t offset = 0;
};

/// Used or not, in order. Refuses those beyond `max_parameter_bytes`. glslang's own reflection gets the offsets within
/// arrays and structs of this block wrong.
Result<std::vector<Member>> find_members(std::span<const std::uint32_t> spirv);

/// The most scalars, vectors and matrices in one array or struct.
inline constexpr std::uint64_t max_variable_parts = 65536;
/// The longest constant array that `==` may compare with a variable. The work is the square of that, and adds up.
inline constexpr std::uint64_t max_compared_constant_parts = 512;
/// The most instructions in an effect, once each call is replaced by its function, as drivers do.
inline constexpr std::uint64_t max_inlined_instructions = 1'000'000;

/// Refuses what goes beyond those three, which SPIRV-Cross and drivers would write out in full.
Status check_size(std::span<const std::uint32_t> spirv);

/// GLSL cannot spell the zero of any array or struct, so an effect's translation copies it from a variable that has
/// this prefix and is never written.
inline constexpr std::string_view zero_prefix = "_zero_";

/// Gives those variables a null initialiser.
std::vector<std::uint32_t> initialise_zeroes(const std::vector<std::uint32_t>& spirv);

} // namespace stillframe::authoring
