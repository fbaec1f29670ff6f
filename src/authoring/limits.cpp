#include "authoring/limits.hpp"

#include "authoring/spirv.hpp"
#include "authoring/words.hpp"

#include <map>

namespace stillframe::authoring {
namespace {

/// glslang recurses once for each operator of an expression.
constexpr std::size_t max_statement_tokens = 1000;
constexpr std::size_t max_functions = 1000;
/// It recurses for each statement within another too, and copies a struct into each that holds it.
constexpr std::size_t max_statement_depth = 256;
constexpr std::size_t max_struct_depth = 16;

/// Counts the tokens of a statement, and of each list of arguments only the longest, as glslang loops over those.
class StatementLength {
public:
    std::size_t add(const Token& token, const Token& before) {
        const std::string_view mark = token.text;
        const bool in_list = !open_.empty() && open_.back().is_list;
        ++length_;
        if (mark == ";") {
            *this = {};
        } else if (mark == "(" || mark == "[" || mark == "{") {
            const bool is_list = mark == "{" ? in_list || before.text == "=" : mark == "(" && is_called(before);
            open_.push_back({length_, length_, is_list});
        } else if (mark == "," && in_list) {
            open_.back().longest = std::max(open_.back().longest, length_);
            length_ = open_.back().start;
        } else if ((mark == ")" || mark == "]" || mark == "}") && !open_.empty()) {
            length_ = std::max(open_.back().longest, length_);
            open_.pop_back();
        }
        return length_;
    }

private:
    struct Bracket {
        std::size_t start;
        std::size_t longest;
        /// In any other, a comma is an operator.
        bool is_list;
    };

    static bool is_called(const Token& token) {
        constexpr std::array keywords{"return", "if", "else", "for", "while", "do", "switch", "case"};
        return token.text == "]" || (token.kind == Token::Kind::word && std::ranges::count(keywords, token.text) == 0);
    }

    std::size_t length_ = 0;
    std::vector<Bracket> open_;
};

/// Counts the blocks, branches and loops that a token is in. An `else if` is in the `if` before it.
class StatementDepth {
public:
    std::size_t add(const Token& token, const Token& before) {
        const std::string_view mark = token.text;
        const bool follows_statement = before.text == "}" || (before.text == ";" && parentheses_ == 0);
        // The `while` may be that of a `do`, and so come before an `else`.
        if (follows_statement && mark != "else" && mark != "while") {
            depth_ = blocks_.empty() ? 0 : blocks_.back();
        }
        parentheses_ += static_cast<int>(mark == "(") - static_cast<int>(mark == ")");
        if (mark == "{") {
            blocks_.push_back(++depth_);
        } else if (mark == "}" && !blocks_.empty()) {
            depth_ = blocks_.back() - 1;
            blocks_.pop_back();
        } else if (mark == "if" || mark == "for" || mark == "while" || mark == "do") {
            ++depth_;
        }
        return depth_;
    }

private:
    std::size_t depth_ = 0;
    std::vector<std::size_t> blocks_;
    int parentheses_ = 0;
};

/// Counts the members of the struct that is being defined, with those of the structs in it, as glslang visits each.
class StructSize {
public:
    struct Size {
        std::size_t members = 0;
        std::size_t depth = 1;
    };

    Size add(const Token& token, const Token& before) {
        if (token.text == "struct") {
            size_ = {};
            inside_ = true;
        } else if (before.text == "struct") {
            name_ = token.text;
        } else if (inside_ && token.text == "}") {
            Size& known = sizes_[name_];
            known = {std::max(known.members, size_.members), std::max(known.depth, size_.depth)};
            inside_ = false;
        } else if (inside_ && (token.text == "," || token.text == ";")) {
            size_.members += member_;
            member_ = token.text == "," ? member_ : 1;
        } else if (inside_ && token.kind == Token::Kind::word && sizes_.contains(token.text)) {
            member_ = std::max(member_, sizes_[token.text].members);
            size_.depth = std::max(size_.depth, sizes_[token.text].depth + 1);
        }
        return size_;
    }

private:
    std::map<std::string_view, Size> sizes_;
    std::string_view name_;
    bool inside_ = false;
    Size size_;
    std::size_t member_ = 1;
};

} // namespace

Status check_limits(std::span<const Token> tokens, std::string_view file) {
    StatementLength length;
    StatementDepth nesting;
    StructSize structs;
    std::size_t functions = 0;
    int depth = 0;
    Token before;
    for (const Token& token : tokens) {
        if (token.kind == Token::Kind::comment || token.in_directive) {
            continue;
        }
        if (length.add(token, before) > max_statement_tokens) {
            return error_at(file, token.line,
                            "a statement may have at most " + shortest(max_statement_tokens) + " tokens");
        }
        if (nesting.add(token, before) > max_statement_depth) {
            return error_at(file, token.line,
                            "blocks, branches and loops may nest at most " + shortest(max_statement_depth) + " deep");
        }
        const StructSize::Size size = structs.add(token, before);
        if (size.depth > max_struct_depth) {
            return error_at(file, token.line, "structs may nest at most " + shortest(max_struct_depth) + " deep");
        }
        if (size.members > max_variable_parts) {
            return error_at(file, token.line,
                            "a struct may have at most " + shortest(max_variable_parts) + " members in all");
        }
        if (depth == 0 && before.text == ")" && token.text == "{" && ++functions > max_functions) {
            return error_at(file, token.line, "an effect may have at most " + shortest(max_functions) + " functions");
        }
        depth += static_cast<int>(token.text == "{") - static_cast<int>(token.text == "}");
        before = token;
    }
    return {};
}

} // namespace stillframe::authoring
