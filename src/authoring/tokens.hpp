// Splits GLSL into just enough tokens to find declarations and comments. Checking the rest is glslang's job.
#pragma once

#include <stillframe/result.hpp>

#include <cstdint>
#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace stillframe::authoring {

struct Token {
    enum class Kind : std::uint8_t { word, number, comment, symbol };

    Kind kind = Kind::symbol;
    std::string_view text{}; ///< Points into the source. A comment includes its markers.
    int line = 0;            ///< Where it starts, from 1.
    bool in_directive = false;
    bool opens_directive = false;
};

/// Whether nothing parts them in the source.
inline bool touch(const Token& first, const Token& second) {
    return std::to_address(first.text.end()) == std::to_address(second.text.begin());
}

/// Skips white space and a leading byte order mark. Lines end in LF, CRLF or CR.
std::vector<Token> tokenize(std::string_view source);

/// Walks through tokens. Past the last one it gives an empty symbol.
class Cursor {
public:
    explicit Cursor(std::span<const Token> tokens) : rest_(tokens) {}

    std::span<const Token> rest() const { return rest_; }
    Token peek() const { return rest_.empty() ? Token{} : rest_.front(); }

    Token take() {
        const Token token = peek();
        rest_ = rest_.subspan(rest_.empty() ? 0 : 1);
        return token;
    }

    bool accept(std::string_view text) {
        const bool found = peek().text == text;
        if (found) {
            take();
        }
        return found;
    }

private:
    std::span<const Token> rest_;
};

/// Thrown within a pass over tokens, which turns it into an Error.
struct Fault {
    int line;
    std::string what;
};

/// `file:line: what`.
Error error_at(std::string_view file, int line, std::string_view what);

} // namespace stillframe::authoring
