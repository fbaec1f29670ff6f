// Compiles effects while the program runs. Link stillframe::authoring; the built-in effects do not need it.
#pragma once

#include <stillframe/effect.hpp>
#include <stillframe/result.hpp>

#include <array>
#include <cstddef>
#include <filesystem>
#include <string_view>

namespace stillframe {

/// The longest source that `compile_effect` accepts.
inline constexpr std::size_t max_effect_source_bytes = std::size_t{256} * 1024;
/// The most text that its macros may take in and give out, over all uses and levels.
inline constexpr std::size_t max_effect_macro_bytes = std::size_t{256} * 1024;

/// Compiles `source`, which is in the GL Transitions v1 format, to an effect called `name`.
///
/// Parameters are `float`, `int`, `bool` or vectors of those, and take their defaults from comments, as in
/// `uniform vec2 origin; // = vec2(0.5)`. `#include "lib/NAME.glsl"` gives the helpers of the built-in effects, which
/// are part of the library: no file is opened.
///
/// Fails with ErrorCode::shader and lines of the form `file:line: what`, where `file` defaults to `name`.
/// The effect owns copies of all that it needs. Suits any thread, but blocks for milliseconds, so keep it
/// off the frame path. A shader is code: compile only sources that you would run.
Result<Effect> compile_effect(std::string_view name, std::string_view source, std::string_view file = {});

/// Reads `file` and compiles it, to an effect that has its name without the extension.
/// Fails with ErrorCode::io unless it is a regular file that can be read.
Result<Effect> load_effect(const std::filesystem::path& file);

inline constexpr std::array<std::string_view, 3> shader_extensions{".glsl", ".frag", ".fs"};

/// For tools that take both kinds of file: whether the name ends in one of `shader_extensions`, or in `.toml`, in any
/// letter case. Loading takes any name. These suit any thread, and do not block.
bool is_shader_name(const std::filesystem::path& file);
bool is_preset_name(const std::filesystem::path& file);

} // namespace stillframe
