// The only code that calls toml++. It gives a plain tree that remembers lines and the order of keys.
#pragma once

#include <stillframe/result.hpp>

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace stillframe::authoring {

struct Node {
    enum class Kind : std::uint8_t { table, array, text, integer, real, flag, date };

    Kind kind = Kind::table;
    std::string key{}; ///< An element has that of its array.
    std::uint32_t line = 1;
    double number = 0; ///< Of an integer, a real or a flag.
    std::string text{};
    std::vector<Node> children{};
};

/// Refuses text beyond the limits of preset_file.hpp. `file` is for messages.
Result<Node> parse_toml(std::string_view text, std::string_view file);

} // namespace stillframe::authoring
