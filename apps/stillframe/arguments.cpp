#include "arguments.hpp"

#include <stillframe/notation.hpp>

#include <algorithm>
#include <charconv>
#include <format>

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

} // namespace

std::vector<std::string_view> split_list(std::string_view text) {
    std::vector<std::string_view> parts;
    for (std::size_t start = 0; start <= text.size();) {
        const std::size_t end = std::min(text.find(',', start), text.size());
        parts.push_back(text.substr(start, end - start));
        start = end + 1;
    }
    return parts;
}

double parse_number(std::string_view option, std::string_view text, double lowest, double highest) {
    const auto number = stillframe::parse_number(text);
    if (!number || *number < lowest || *number > highest) {
        throw UsageError(
            std::format("{} takes a number from {:.10g} to {:.10g}, not '{}'", option, lowest, highest, text));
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
    throw UsageError(std::format("{} takes a width and a height in pixels, such as 1920x1080, not '{}'", option, text));
}

} // namespace cli
