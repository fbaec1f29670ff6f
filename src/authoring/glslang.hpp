// The only code that calls glslang.
#pragma once

#include "authoring/dialect.hpp"
#include "authoring/spirv.hpp"

namespace stillframe::authoring {

struct Module {
    std::vector<std::uint32_t> spirv{};
    /// Under the names that the effect gave them.
    std::vector<Member> members{};
};

/// `file` is for messages.
Result<Module> compile_module(const Translation& translation, std::string_view file);

} // namespace stillframe::authoring
