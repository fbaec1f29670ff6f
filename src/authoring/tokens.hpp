// Splits GLSL into just enough tokens to find declarations and comments. Checking the rest is glslang's job.
#pragma once

#include <stillframe/result.hpp>

#include <cstdint>
#include <string_view>
#include <vector>

namespace stillframe::authoring {

struct Token {
    enum class Kind : std::uint8_t { word, number, comment, symbol };

    Kind kind = Kind::symbol;
    std::string_view text{}; ///< Points into the source. A comment includes its markers.
    int line = 0;            ///< Where it starts, from 1.
    bool in_directive = false;
};

/// Skips white space and a leading byte order mark. Lines end in LF, CRLF or CR.
std::vector<Token> tokenize(std::string_view source);

/// `file:line: what`.
Error error_at(std::string_view file, int line, std::string_view what);

} // namespace stillframe::authoring
