// Reading what people type.
#pragma once

#include <stillframe/picture.hpp>
#include <stillframe/result.hpp>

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

/// Throws a failure as a UsageError.
template <class T>
T require_usage(stillframe::Result<T> result) {
    if (!result) {
        throw UsageError(result.error().message());
    }
    return *std::move(result);
}

/// The parts between commas.
std::vector<std::string_view> split_list(std::string_view text);

/// Throws a UsageError that names `option` unless `text` is a number from `lowest` to `highest`.
double parse_number(std::string_view option, std::string_view text, double lowest, double highest);

/// Reads "1920x1080", or throws a UsageError.
stillframe::Size parse_size(std::string_view option, std::string_view text);

} // namespace cli
