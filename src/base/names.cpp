#include <stillframe/read.hpp>

#include <initializer_list>

namespace stillframe {
namespace {

/// `names` are in the order of the enumerators.
template <class Enum>
const char* pick_name(Enum value, std::initializer_list<const char*> names) {
    const auto index = static_cast<std::size_t>(value);
    return index < names.size() ? names.begin()[index] : "unknown";
}

} // namespace

const char* name(ErrorCode code) {
    return pick_name(code, {"none", "invalid_argument", "empty", "out_of_range", "unsupported", "missing_usage",
                            "too_large", "memory_cap", "out_of_memory", "not_submitted", "timeout", "device_lost",
                            "closed", "driver", "io", "shader"});
}

const char* name(Outcome outcome) {
    return pick_name(outcome, {"done", "cancelled", "replaced", "dropped", "device_lost", "failed"});
}

const char* name(ColorSpace space) {
    return pick_name(space, {"automatic", "srgb", "linear", "pq", "data"});
}

const char* name(Output output) {
    return pick_name(output, {"automatic", "raw", "rgba8", "bgra8", "rgb8", "grey8", "grey16", "rgba16", "rgba16f",
                              "rgba32f", "r32f", "floating", "depth", "linear_depth", "stencil", "nv12", "i420"});
}

} // namespace stillframe
