#include "authoring/tokens.hpp"

#include "authoring/words.hpp"
#include "base/text.hpp"

#include <algorithm>

namespace stillframe::authoring {
namespace {

bool is_digit(char c) {
    return c >= '0' && c <= '9';
}

bool is_word_part(char c) {
    return is_digit(c) || c == '_' || (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z');
}

bool starts_with_line_end(std::string_view text) {
    return text.starts_with('\n') || (text.starts_with('\r') && !text.starts_with("\r\n"));
}

std::size_t number_length(std::string_view text) {
    const bool is_hex = text.starts_with("0x") || text.starts_with("0X");
    std::size_t length = 1;
    for (; length < text.size(); ++length) {
        const char c = text[length];
        const bool signs_exponent = (c == '+' || c == '-') && (text[length - 1] == 'e' || text[length - 1] == 'E');
        if (!is_word_part(c) && c != '.' && (is_hex || !signs_exponent)) {
            break;
        }
    }
    return length;
}

Token first_token(std::string_view text) {
    if (text.starts_with("//")) {
        return {Token::Kind::comment, text.substr(0, text.find_first_of("\r\n"))};
    }
    if (text.starts_with("/*")) {
        const std::size_t end = text.find("*/", 2);
        return {Token::Kind::comment, end == std::string_view::npos ? text : text.substr(0, end + 2)};
    }
    if (is_digit(text[0]) || (text[0] == '.' && text.size() > 1 && is_digit(text[1]))) {
        return {Token::Kind::number, text.substr(0, number_length(text))};
    }
    if (is_word_part(text[0])) {
        return {Token::Kind::word, {text.begin(), std::ranges::find_if_not(text, is_word_part)}};
    }
    return {Token::Kind::symbol, text.substr(0, 1)};
}

} // namespace

std::vector<Token> tokenize(std::string_view source) {
    constexpr std::string_view byte_order_mark = "\xEF\xBB\xBF";
    constexpr std::string_view white_space = " \t\v\f\r\n";
    if (source.starts_with(byte_order_mark)) {
        source.remove_prefix(byte_order_mark.size());
    }

    std::vector<Token> tokens;
    int line = 1;
    bool in_directive = false;
    bool line_has_code = false;
    while (!source.empty()) {
        std::size_t length = 1;
        if (source.starts_with(no_break_space)) {
            length = no_break_space.size();
        } else if (!white_space.contains(source[0])) {
            Token token = first_token(source);
            token.opens_directive = token.text == "#" && !line_has_code;
            in_directive = in_directive || token.opens_directive;
            line_has_code = line_has_code || token.kind != Token::Kind::comment;
            token.line = line;
            token.in_directive = in_directive;
            tokens.push_back(token);
            length = token.text.size();
        } else if (starts_with_line_end(source)) {
            in_directive = in_directive && tokens.back().text == "\\" && tokens.back().line == line;
            line_has_code = in_directive;
        }
        for (; length > 0; --length) {
            line += starts_with_line_end(source) ? 1 : 0;
            source.remove_prefix(1);
        }
    }
    return tokens;
}

Error error_at(std::string_view file, int line, std::string_view what) {
    return base::make_error(ErrorCode::shader, file, ":", line, ": ", what);
}

} // namespace stillframe::authoring
