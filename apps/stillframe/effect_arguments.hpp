// Effects and their parameters, by the names and in the notation of the command line.
#pragma once

#include <stillframe/preset_file.hpp>

#include <string_view>

namespace cli {

/// Compiles `name` if it has a dot or a slash, and throws if that fails. Otherwise gives the built-in effect, or throws
/// a UsageError with the nearest name.
stillframe::Effect find_effect(std::string_view name);

/// Reads "NAME=VALUE" into `preset`, in place of any earlier value, or throws a UsageError.
void set_parameter(stillframe::PresetFile& preset, std::string_view assignment);

} // namespace cli
