// The words of preset files, which reading and writing share. Files are stored data: never change or remove one.
#pragma once

#include <array>
#include <string_view>

namespace stillframe::authoring {

/// In the order of Fit.
inline constexpr auto fit_names = std::to_array<std::string_view>({"cover", "contain", "stretch"});
/// By SequenceStep::reverse.
inline constexpr auto direction_names = std::to_array<std::string_view>({"forward", "reverse"});
inline constexpr std::string_view endless_loops = "forever";

} // namespace stillframe::authoring
