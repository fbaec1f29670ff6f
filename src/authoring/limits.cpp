#include "authoring/limits.hpp"

#include "authoring/spirv.hpp"
#include "authoring/words.hpp"

#include <map>

namespace stillframe::authoring {
namespace {

/// glslang recurses once for each operator of an expression.
constexpr std::size_t max_statement_tokens = 1000;
constexpr std::size_t max_functions = 1000;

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

/// Counts the members of the struct that is being defined, with those of the structs in it, as glslang visits each.
class StructSize {
public:
    std::size_t add(const Token& token, const Token& before) {
        if (token.text == "struct") {
            size_ = 0;
            inside_ = true;
        } else if (before.text == "struct") {
            name_ = token.text;
        } else if (inside_ && token.text == "}") {
            sizes_[name_] = std::max(sizes_[name_], size_);
            inside_ = false;
        } else if (inside_ && (token.text == "," || token.text == ";")) {
            size_ += member_;
            member_ = token.text == "," ? member_ : 1;
        } else if (inside_ && token.kind == Token::Kind::word && sizes_.contains(token.text)) {
            member_ = std::max(member_, sizes_[token.text]);
        }
        return size_;
    }

private:
    std::map<std::string_view, std::size_t> sizes_;
    std::string_view name_;
    bool inside_ = false;
    std::size_t size_ = 0;
    std::size_t member_ = 1;
};

} // namespace

Status check_limits(std::span<const Token> tokens, std::string_view file) {
    StatementLength length;
    StructSize members;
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
        if (members.add(token, before) > max_variable_parts) {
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
