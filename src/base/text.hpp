// Builds error messages. The standard libraries that engines bring cannot all be relied on for <format>.
#pragma once

#include "base/hot_code.hpp"

#include <stillframe/picture.hpp>
#include <stillframe/result.hpp>

#include <concepts>
#include <string>
#include <string_view>

namespace stillframe::base {

inline std::string to_text(std::string_view words) {
    return std::string(words);
}

inline std::string to_text(std::integral auto number) {
    return std::to_string(number);
}

inline std::string to_text(Size size) {
    return to_text(size.width) + "x" + to_text(size.height);
}

inline std::string to_text(const Rect& rect) {
    return to_text(rect.size()) + " at (" + to_text(rect.x) + ", " + to_text(rect.y) + ")";
}

template <class Enum>
    requires requires(Enum value) { name(value); }
std::string to_text(Enum value) {
    return name(value);
}

/// `spell` gives the text of an item.
template <class Range, class Spell>
std::string join(const Range& items, std::string_view separator, Spell spell) {
    std::string text;
    std::string_view gap;
    for (const auto& item : items) {
        text.append(gap).append(spell(item));
        gap = separator;
    }
    return text;
}

template <class... Parts>
STILLFRAME_SELDOM Error make_error(ErrorCode code, const Parts&... parts) {
    return {code, (to_text(parts) + ...)};
}

} // namespace stillframe::base
