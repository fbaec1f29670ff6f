#pragma once

#include <cstdint>
#include <string>
#include <vector>

namespace cli {

enum class Listing : std::uint8_t { text, names, markdown };

/// `stillframe effects`. `names` are built-in effects or shader files; none means all the built-in ones.
void list_effects(const std::vector<std::string>& names, Listing listing);

} // namespace cli
