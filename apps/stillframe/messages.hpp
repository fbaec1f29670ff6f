// Lines for the terminal. Unlike std::println, these never end a run because a stream has failed.
#pragma once

#include <cstdio>
#include <format>

namespace cli {

/// To standard output. Its error flag says whether all was written.
template <class... Values>
void print_line(std::format_string<Values...> format, Values&&... values) {
    std::puts(std::format(format, std::forward<Values>(values)...).c_str());
}

/// To standard error.
template <class... Values>
void tell(std::format_string<Values...> format, Values&&... values) {
    std::fputs((std::format(format, std::forward<Values>(values)...) + '\n').c_str(), stderr);
}

} // namespace cli
