// Small pieces of text handling that ignore the locale.
#pragma once

#include <algorithm>
#include <array>
#include <charconv>
#include <string>
#include <string_view>

namespace stillframe::authoring {

inline constexpr std::string_view blanks = " \t\r\n";
/// Code that is copied from a web page has these for spaces.
inline constexpr std::string_view no_break_space = "\xC2\xA0";

inline std::string_view trim(std::string_view text, std::string_view unwanted = blanks) {
    text.remove_prefix(std::min(text.find_first_not_of(unwanted), text.size()));
    return text.substr(0, text.find_last_not_of(unwanted) + 1);
}

/// What is left of a name without its letter case and the marks between its words.
inline std::string fold(std::string_view name) {
    std::string folded;
    for (const char c : trim(name)) {
        if (c != '_' && c != '-' && c != ' ') {
            folded += c >= 'A' && c <= 'Z' ? static_cast<char>(c - 'A' + 'a') : c;
        }
    }
    return folded;
}

/// For messages: in quotes, short, and without the control characters that would drive a terminal.
inline std::string quote(std::string_view typed) {
    constexpr std::size_t longest = 80;
    std::string shown(typed.substr(0, longest));
    std::ranges::replace_if(shown, [](unsigned char c) { return c < ' ' || c == 0x7f; }, '?');
    return "'" + shown + (typed.size() > longest ? "...'" : "'");
}

/// The fewest digits that read back as the same number.
template <class Number>
std::string shortest(Number number) {
    std::array<char, 32> digits{};
    return {digits.data(), std::to_chars(digits.data(), digits.data() + digits.size(), number).ptr};
}

} // namespace stillframe::authoring
