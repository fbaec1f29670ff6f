// The names under which manifest.json.in offers the layer.
#pragma once

namespace layer {

inline constexpr const char* discrete_name = "VK_LAYER_STILLFRAME_discrete";
inline constexpr const char* discrete_uncached_name = "VK_LAYER_STILLFRAME_discrete_uncached";

} // namespace layer
