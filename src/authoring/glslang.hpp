// The only code that calls glslang.
#pragma once

#include "authoring/dialect.hpp"

#include <map>

namespace stillframe::authoring {

struct Module {
    std::vector<std::uint32_t> spirv{};
    /// Of every member of the parameter block, used or not, under the name that the effect gave it.
    std::map<std::string, std::uint32_t, std::less<>> offsets{};
};

/// `file` is for messages.
Result<Module> compile_module(const Translation& translation, std::string_view file);

} // namespace stillframe::authoring
