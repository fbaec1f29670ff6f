// Effects and their parameters, by the names and in the notation of the command line.
#pragma once

#include <stillframe/effect.hpp>

#include <string_view>

namespace cli {

/// Throws a UsageError, with the nearest name, if there is no such effect.
stillframe::Effect find_effect(std::string_view name);

/// Reads "NAME=VALUE" for one of the effect's parameters, or throws a UsageError.
stillframe::Setting parse_setting(const stillframe::CompiledEffect& effect, std::string_view assignment);

/// `stillframe effects`.
void list_effects(bool names_only);

} // namespace cli
