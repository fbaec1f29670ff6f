// Each feeds any text to one of the library's parsers, and throws if a promise about the result is broken.
#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace fuzz {

struct Target {
    std::string_view name;
    /// Returns whether the parser accepted `text`.
    bool (*run)(std::string_view text);
    /// Texts that it accepts.
    std::vector<std::string> (*seeds)();
};

std::span<const Target> targets();

} // namespace fuzz
