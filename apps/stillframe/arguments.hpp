// Reading what people type.
#pragma once

#include <stillframe/picture.hpp>

#include <optional>
#include <span>
#include <stdexcept>
#include <string>
#include <string_view>
#include <vector>

namespace cli {

/// The command line is wrong, whatever the files and the machine: exit status 2.
class UsageError : public std::runtime_error {
public:
    using std::runtime_error::runtime_error;
};

std::string_view trim(std::string_view text);

/// The trimmed parts between commas.
std::vector<std::string_view> split_list(std::string_view text);

/// Empty unless all of `text` is a finite decimal number, in any locale.
std::optional<double> to_number(std::string_view text);

/// Throws a UsageError that names `option` unless `text` is a number from `lowest` to `highest`.
double parse_number(std::string_view option, std::string_view text, double lowest, double highest);

/// Reads "1920x1080", or throws a UsageError.
stillframe::Size parse_size(std::string_view option, std::string_view text);

/// The one of `names`, which must not be empty, that the fewest edits make of `typed`.
std::string_view nearest_name(std::string_view typed, std::span<const std::string_view> names);

} // namespace cli
