#include "authoring/limits.hpp"

#include "authoring/condition.hpp"
#include "authoring/words.hpp"

#include <map>
#include <ranges>
#include <set>

namespace stillframe::authoring {
namespace {

/// glslang recurses once for each operator of an expression.
constexpr std::size_t max_statement_tokens = 1000;
constexpr std::size_t max_functions = 1000;
/// It recurses for each statement within another too, and copies a struct into each that holds it.
constexpr std::size_t max_statement_depth = 256;
constexpr std::size_t max_type_depth = 16;
/// It may visit or copy every part of an array or a struct wherever one is named, as in `a == b` or `S(a, a)`.
constexpr std::uint64_t max_named_parts = 262144;
/// For each use of a constant it searches all the different ones so far, and those of vectors are made of numbers.
constexpr std::size_t max_distinct_numbers = 4096;
constexpr std::size_t max_numbers = 16384;

/// Words that start so would hide the size of a type.
constexpr auto unsupported = std::to_array<std::string_view>(
    {// The translation's own names, and its specialisation constants.
     "_zero_", "_webgl_", "_DECLARE_TEXTURE", "_encodeFrom", "_encodeTo", "_decodeOutput", "_fromShape", "_toShape",
     // It grows to fit any index.
     "gl_SampleMask",
     // The strings and types of extensions.
     "\"", "spirv_", "coopmat", "fcoopmat", "icoopmat", "ucoopmat"});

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
        return token.text == "]" || (token.kind == Token::Kind::word && !std::ranges::contains(keywords, token.text));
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

/// Tells numbers apart by their spelling and a minus before them.
class NumberCount {
public:
    /// False past a limit.
    bool add(const Token& token, const Token& before) {
        if (token.kind == Token::Kind::number) {
            ++count_;
            distinct_.emplace(before.text == "-", token.text);
        }
        return count_ <= max_numbers && distinct_.size() <= max_distinct_numbers;
    }

private:
    std::size_t count_ = 0;
    std::set<std::pair<bool, std::string_view>> distinct_;
};

using Code = std::span<const Token* const>;

/// Follows declarations to learn how large each name can be, and adds that up over its uses. A name that is declared
/// several times has its greatest size. Throws a Fault past a limit.
class Sizes {
public:
    explicit Sizes(Code code) : code_(code) {}

    std::vector<ArrayBound> run() && {
        read_declarations(false);
        return std::move(bounds_);
    }

private:
    struct Size {
        /// An array or a struct is a part itself.
        std::uint64_t parts = 1;
        std::size_t depth = 0;
        /// It has a `[]`, which the initialiser fills.
        bool is_open = false;
    };

    /// Reads to the end of the code or of a struct. Returns the size of a struct of all that is declared there.
    Size read_declarations(bool in_struct) {
        Size all{.depth = 1};
        // Set while a name that comes next is being declared.
        std::optional<Size> type;
        bool is_constant = false;
        while (at_ < code_.size() && !(in_struct && next_is("}"))) {
            const Token& token = take();
            if (token.kind != Token::Kind::word) {
                follow_scope(token.text);
                type.reset();
                is_constant = false;
                continue;
            }
            const Size element = next_is("{") && (type || token.text == "struct") ? read_struct(token) : type_of(token);
            const bool is_struct = code_[at_ - 1] != &token;
            const std::vector<Code> dimensions = read_dimensions();
            if (at_ < code_.size() && code_[at_]->kind == Token::Kind::word) {
                constexpr std::array before_expressions{"return", "else", "do", "case"};
                const bool is_type = !std::ranges::contains(before_expressions, token.text);
                type = is_type ? std::optional(array_of(element, dimensions)) : std::nullopt;
                is_constant = is_constant || token.text == "const";
            } else if (type && !is_struct) {
                const Size size = read_variable(token, array_of(*type, dimensions), is_constant);
                all = {all.parts + size.parts + spelling_of(token), std::max(all.depth, size.depth + 1)};
                type = accept(",") ? type : std::nullopt;
            }
        }
        return all;
    }

    Size read_struct(const Token& name) {
        accept("{");
        Size size = read_declarations(true);
        accept("}");
        size.parts += spelling_of(name);
        // One without a name must not make the keyword large.
        declare(name.text == "struct" ? *code_[at_ - 1] : name, size);
        return size;
    }

    Size read_variable(const Token& name, Size size, bool is_constant) {
        const Code value = accept("=") ? read_expression(",;)]}") : Code();
        if (size.is_open && value.empty()) {
            throw Fault{name.line, "the array " + quote(name.text) + " needs a size or an initialiser"};
        }
        // Each part comes from a word, a number or a brace.
        for (const Token* token : size.is_open ? value : Code()) {
            size.parts += token->kind != Token::Kind::symbol || token->text == "{" ? size_of(*token).parts : 0;
        }
        if (is_constant && !value.empty()) {
            const std::optional<std::int32_t> number = evaluate(value);
            scopes_.back()[name.text] = number ? shortest(*number) : "";
        }
        declare(name, size);
        return size;
    }

    /// Each with its brackets.
    std::vector<Code> read_dimensions() {
        std::vector<Code> dimensions;
        for (std::size_t start = at_; accept("["); start = at_) {
            read_expression("]");
            if (accept("]")) {
                dimensions.push_back(code_.subspan(start, at_ - start));
            }
        }
        return dimensions;
    }

    /// Stops at one of `ends` that is outside brackets.
    Code read_expression(std::string_view ends) {
        constexpr std::string_view openers = "([{";
        constexpr std::string_view closers = ")]}";
        const std::size_t start = at_;
        std::string awaited;
        while (at_ < code_.size() && (!awaited.empty() || !ends.contains(code_[at_]->text[0]))) {
            const Token& token = take();
            if (token.text == "struct") {
                throw Fault{token.line, "a struct cannot be defined within an expression"};
            }
            if (const std::size_t kind = openers.find(token.text[0]); kind != std::string_view::npos) {
                awaited += closers[kind];
            } else if (awaited.ends_with(token.text[0])) {
                awaited.pop_back();
            } else if (closers.contains(token.text[0])) {
                throw Fault{token.line, "the " + quote(token.text) + " does not match the bracket that is open"};
            }
        }
        return code_.subspan(start, at_ - start);
    }

    Size array_of(Size size, std::span<const Code> dimensions) {
        for (const Code dimension : dimensions | std::views::reverse) {
            const Code inside = dimension.subspan(1, dimension.size() - 2);
            const std::optional<std::int32_t> known = evaluate(inside);
            const std::int32_t count = inside.empty() ? 1 : std::max(known.value_or(max_computed_array_size), 1);
            const bool is_literal = known && inside.size() == 1 && inside[0]->kind == Token::Kind::number;
            if (!inside.empty() && !is_literal) {
                bounds_.push_back({{dimension.begin(), dimension.end()}, count});
            }
            size = {std::min(size.parts * static_cast<std::uint64_t>(count), max_named_parts) + 1, size.depth + 1,
                    size.is_open || inside.empty()};
        }
        return size;
    }

    /// Empty unless it is arithmetic on integers and the constants that are made so.
    std::optional<std::int32_t> evaluate(Code expression) const {
        std::vector<Token> tokens;
        for (const Token* token : expression) {
            tokens.push_back(*token);
            if (token->kind != Token::Kind::word) {
                continue;
            }
            const auto outwards = std::views::reverse(scopes_);
            const auto scope =
                std::ranges::find_if(outwards, [&](const Constants& names) { return names.contains(token->text); });
            if (scope == outwards.end() || scope->at(token->text).empty()) {
                return std::nullopt;
            }
            tokens.back() = {Token::Kind::number, scope->at(token->text)};
        }
        return evaluate_integer(tokens);
    }

    void follow_scope(std::string_view mark) {
        if (mark == "{") {
            scopes_.emplace_back();
        } else if (mark == "}" && scopes_.size() > 1) {
            scopes_.pop_back();
        }
    }

    /// glslang spells out every name within a struct, in signatures and in messages.
    static std::uint64_t spelling_of(const Token& name) { return name.text.size() / 32; }

    Size size_of(const Token& name) const {
        const auto found = sizes_.find(name.text);
        return found != sizes_.end() ? found->second : Size{};
    }

    Size type_of(const Token& name) const {
        constexpr std::array scalars{"float", "int", "uint", "bool"};
        constexpr std::uint64_t matrix_parts = 5;
        Size size = size_of(name);
        if (size.depth == 0) {
            // What is neither is a matrix, or a helper's struct of about that size.
            const bool is_vector = name.text.find("vec") <= 1;
            size.parts = is_vector || std::ranges::contains(scalars, name.text) ? 1 : matrix_parts;
        }
        return size;
    }

    void declare(const Token& name, Size size) {
        if (size.depth > max_type_depth) {
            throw Fault{name.line, "arrays and structs may nest at most " + shortest(max_type_depth) + " deep"};
        }
        charge(name, size);
        if (name.kind == Token::Kind::word) {
            Size& known = sizes_[name.text];
            known = {std::max(known.parts, size.parts), std::max(known.depth, size.depth)};
        }
    }

    void charge(const Token& name, Size size) {
        spent_ += size.depth > 0 ? size.parts : 0;
        if (spent_ > max_named_parts) {
            throw Fault{name.line, "at " + quote(name.text) + ", arrays and structs go beyond " +
                                       shortest(max_named_parts) +
                                       " elements in all, counting each one every time it is named"};
        }
    }

    const Token& take() {
        const Token& token = *code_[at_++];
        charge(token, size_of(token));
        return token;
    }

    bool next_is(std::string_view mark) const { return at_ < code_.size() && code_[at_]->text == mark; }

    bool accept(std::string_view mark) {
        const bool found = next_is(mark);
        at_ += found ? 1 : 0;
        return found;
    }

    /// The value of each in digits, or nothing if it is unknown.
    using Constants = std::map<std::string_view, std::string>;

    Code code_;
    std::size_t at_ = 0;
    std::map<std::string_view, Size> sizes_;
    std::vector<Constants> scopes_{1};
    std::vector<ArrayBound> bounds_;
    std::uint64_t spent_ = 0;
};

} // namespace

Result<std::vector<ArrayBound>> check_limits(std::span<const Token> tokens, std::string_view file) {
    StatementLength length;
    StatementDepth nesting;
    NumberCount numbers;
    std::vector<const Token*> code;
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
        if (!numbers.add(token, before)) {
            return error_at(file, token.line,
                            "an effect may have at most " + shortest(max_numbers) + " numbers, and " +
                                shortest(max_distinct_numbers) + " different ones; put a large table in a texture");
        }
        if (std::ranges::any_of(unsupported, [&](std::string_view start) { return token.text.starts_with(start); })) {
            return error_at(file, token.line, "an effect cannot use " + quote(token.text));
        }
        if (depth == 0 && before.text == ")" && token.text == "{" && ++functions > max_functions) {
            return error_at(file, token.line, "an effect may have at most " + shortest(max_functions) + " functions");
        }
        depth += static_cast<int>(token.text == "{") - static_cast<int>(token.text == "}");
        before = token;
        code.push_back(&token);
    }
    try {
        return Sizes(code).run();
    } catch (const Fault& fault) {
        return error_at(file, fault.line, fault.what);
    }
}

} // namespace stillframe::authoring
