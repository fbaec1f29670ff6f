#include "arguments.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cctype>
#include <charconv>
#include <cmath>
#include <numeric>
#include <utility>

namespace cli {
namespace {

template <class Number>
std::optional<Number> whole_text_as(std::string_view text) {
    Number number{};
    const auto [end, error] = std::from_chars(std::to_address(text.begin()), std::to_address(text.end()), number);
    if (error != std::errc() || end != std::to_address(text.end())) {
        return std::nullopt;
    }
    return number;
}

/// Levenshtein's, ignoring case.
std::size_t edit_distance(std::string_view from, std::string_view to) {
    std::vector<std::size_t> row(to.size() + 1);
    std::iota(row.begin(), row.end(), 0);
    for (const unsigned char letter : from) {
        std::size_t diagonal = row[0]++;
        for (std::size_t i = 0; i < to.size(); ++i) {
            const bool same = std::tolower(letter) == std::tolower(static_cast<unsigned char>(to[i]));
            diagonal = std::exchange(row[i + 1], std::min({diagonal + (same ? 0 : 1), row[i] + 1, row[i + 1] + 1}));
        }
    }
    return row.back();
}

} // namespace

std::string_view trim(std::string_view text) {
    text.remove_prefix(std::min(text.find_first_not_of(" \t"), text.size()));
    return text.substr(0, text.find_last_not_of(" \t") + 1);
}

std::vector<std::string_view> split_list(std::string_view text) {
    std::vector<std::string_view> parts;
    for (std::size_t start = 0; start <= text.size();) {
        const std::size_t end = std::min(text.find(',', start), text.size());
        parts.push_back(trim(text.substr(start, end - start)));
        start = end + 1;
    }
    return parts;
}

std::optional<double> to_number(std::string_view text) {
    if (text.starts_with('+') && !text.starts_with("+-")) {
        text.remove_prefix(1);
    }
    const auto number = whole_text_as<double>(text);
    return number && std::isfinite(*number) ? number : std::nullopt;
}

double parse_number(std::string_view option, std::string_view text, double lowest, double highest) {
    const auto number = to_number(trim(text));
    if (!number || *number < lowest || *number > highest) {
        throw UsageError(fmt::format("{} takes a number from {} to {}, not '{}'", option, lowest, highest, text));
    }
    return *number;
}

stillframe::Size parse_size(std::string_view option, std::string_view text) {
    if (const std::size_t cross = text.find_first_of("xX"); cross != std::string_view::npos) {
        const stillframe::Size size{whole_text_as<std::uint32_t>(text.substr(0, cross)).value_or(0),
                                    whole_text_as<std::uint32_t>(text.substr(cross + 1)).value_or(0)};
        if (size.width > 0 && size.height > 0) {
            return size;
        }
    }
    throw UsageError(fmt::format("{} takes a width and a height in pixels, such as 1920x1080, not '{}'", option, text));
}

std::string_view nearest_name(std::string_view typed, std::span<const std::string_view> names) {
    return std::ranges::min(names, {}, [&](std::string_view name) { return edit_distance(typed, name); });
}

} // namespace cli
