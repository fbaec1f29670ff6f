#include "authoring/uniforms.hpp"

#include <algorithm>
#include <charconv>
#include <cmath>
#include <limits>
#include <optional>
#include <set>
#include <string>

namespace stillframe::authoring {
namespace {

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

/// A parameter with only its type filled in.
std::optional<Parameter> parse_type(std::string_view word) {
    struct Family {
        std::string_view scalar;
        std::string_view vector;
        ScalarType type;
    };
    for (const Family& family : {Family{"float", "vec", ScalarType::real}, Family{"int", "ivec", ScalarType::integer},
                                 Family{"bool", "bvec", ScalarType::boolean}}) {
        if (word == family.scalar) {
            return Parameter{.type = family.type};
        }
        if (word.starts_with(family.vector) && word.size() == family.vector.size() + 1 && word.back() >= '2' &&
            word.back() <= '4') {
            return Parameter{.type = family.type, .components = static_cast<std::uint32_t>(word.back() - '0')};
        }
    }
    return std::nullopt;
}

std::optional<double> parse_scalar(Cursor& cursor, ScalarType type) {
    if (cursor.accept("true")) {
        return 1;
    }
    if (cursor.accept("false")) {
        return 0;
    }
    const bool negative = !cursor.accept("+") && cursor.accept("-");
    const Token token = cursor.take();
    if (token.kind != Token::Kind::number) {
        return std::nullopt;
    }
    double value = 0;
    const char* const end = std::to_address(token.text.end());
    const auto [stop, problem] = std::from_chars(std::to_address(token.text.begin()), end, value);
    const std::string_view suffix(stop, end);
    // A full stop may end the comment's sentence.
    if (problem != std::errc{} || !(suffix.empty() || suffix == "f" || suffix == ".")) {
        return std::nullopt;
    }
    value = negative ? -value : value;

    if (type == ScalarType::boolean) {
        return value != 0 ? 1 : 0;
    }
    using Integer = std::numeric_limits<std::int32_t>;
    const bool fits = type == ScalarType::real
                          ? std::abs(value) <= std::numeric_limits<float>::max()
                          : value == std::trunc(value) && value >= Integer::min() && value <= Integer::max();
    return fits ? std::optional(value) : std::nullopt;
}

/// Words may follow a default, but taking the 1.0 of `1.0 / 3.0` would be a silent mistake.
bool starts_arithmetic(Cursor cursor) {
    const bool has_operator = cursor.accept("*") || cursor.accept("/") || cursor.accept("+") || cursor.accept("-");
    return has_operator && cursor.peek().kind == Token::Kind::number;
}

/// Reads `0.5`, `true`, `vec2(0.5)` or `vec2(0.5, -1)` into the default of `parameter`.
bool parse_default(std::string_view text, Parameter& parameter) {
    const std::vector<Token> tokens = tokenize(text);
    Cursor cursor(tokens);
    const std::optional<Parameter> constructor = parse_type(cursor.peek().text);
    if (constructor) {
        cursor.take();
        if (constructor->components != parameter.components || !cursor.accept("(")) {
            return false;
        }
    }
    std::vector<double> numbers;
    do {
        const std::optional<double> number = parse_scalar(cursor, parameter.type);
        if (!number) {
            return false;
        }
        numbers.push_back(*number);
    } while ((constructor || parameter.components > 1) && cursor.accept(","));
    if (numbers.size() == 1) {
        numbers = std::vector(parameter.components, numbers.front());
    }
    if ((constructor && !cursor.accept(")")) || numbers.size() != parameter.components || starts_arithmetic(cursor)) {
        return false;
    }
    std::ranges::copy(numbers, parameter.default_value.begin());
    return true;
}

using DefaultText = std::optional<std::string_view>;

/// Takes the comments that come next and start by `last_line`. Gives what follows the `=` that opens one of them.
DefaultText take_comments(Cursor& cursor, int last_line = std::numeric_limits<int>::max()) {
    DefaultText found;
    while (cursor.peek().kind == Token::Kind::comment && cursor.peek().line <= last_line) {
        const std::string_view comment = cursor.take().text;
        const std::size_t start = comment.find_first_not_of(" \t", 2);
        if (!found && start != std::string_view::npos && comment[start] == '=' &&
            !comment.substr(start).starts_with("==")) {
            found = comment.substr(start + 1);
        }
    }
    return found;
}

Token take_code(Cursor& cursor) {
    take_comments(cursor);
    return cursor.take();
}

class Finder {
public:
    Finder(std::span<const Token> tokens, std::string_view file) : cursor_(tokens), file_(file) {}

    Result<Uniforms> run() && {
        while (!cursor_.rest().empty()) {
            if (cursor_.peek().text != "uniform" || cursor_.peek().in_directive) {
                cursor_.take();
            } else if (const Status status = read_declaration(); !status) {
                return status.error();
            }
        }
        return std::move(found_);
    }

private:
    struct Declarator {
        std::string_view name;
        DefaultText default_text;
    };

    Error refuse(const std::string& what) const { return error_at(file_, line_, what); }

    Status read_declaration() {
        const std::span<const Token> start = cursor_.rest();
        line_ = cursor_.take().line;
        std::string_view type_name = take_code(cursor_).text;
        if (type_name == "lowp" || type_name == "mediump" || type_name == "highp") {
            type_name = take_code(cursor_).text;
        }
        const std::optional<Parameter> type = parse_type(type_name);
        if (!type && type_name != "sampler2D") {
            return refuse("a uniform must be a float, int or bool, a vector of those, or a sampler2D, not '" +
                          std::string(type_name) + "'");
        }

        const Result<std::vector<Declarator>> declarators = read_declarators();
        if (!declarators) {
            return declarators.error();
        }
        if (type) {
            return add_parameters(*type, type_name, *declarators);
        }
        found_.texture_declarations.push_back(start.first(start.size() - cursor_.rest().size()));
        return add_textures(*declarators);
    }

    /// Reads `a /* = 1 */, b; // = 2`. The comment after the semicolon serves the names without one of their own.
    Result<std::vector<Declarator>> read_declarators() {
        std::vector<Declarator> declarators;
        Token separator;
        do {
            const Token name = take_code(cursor_);
            if (name.kind != Token::Kind::word) {
                return refuse("expected the name of a uniform");
            }
            const std::string quoted = "'" + std::string(name.text) + "'";
            if (!names_.insert(name.text).second) {
                return refuse("the uniform " + quoted + " is declared twice");
            }
            declarators.push_back({name.text, take_comments(cursor_)});
            separator = cursor_.take();
            if (separator.text == "[") {
                return refuse("the uniform " + quoted + " cannot be an array");
            }
            if (separator.text == "=") {
                return refuse("the default of " + quoted + " belongs in a comment: '; // = value'");
            }
            if (separator.text != "," && separator.text != ";") {
                return refuse("expected ';' after the uniform " + quoted);
            }
        } while (separator.text == ",");

        const DefaultText shared = take_comments(cursor_, separator.line);
        for (Declarator& declarator : declarators) {
            declarator.default_text = declarator.default_text ? declarator.default_text : shared;
        }
        return declarators;
    }

    Status add_parameters(const Parameter& type, std::string_view type_name, std::span<const Declarator> declarators) {
        for (const auto& [name, default_text] : declarators) {
            Parameter& parameter = found_.parameters.emplace_back(type);
            parameter.name = name;
            if (default_text && !parse_default(*default_text, parameter)) {
                return refuse("the default of '" + std::string(name) + "' is not a literal of type " +
                              std::string(type_name));
            }
        }
        return {};
    }

    Status add_textures(std::span<const Declarator> declarators) {
        for (const Declarator& declarator : declarators) {
            if (declarator.name == "from" || declarator.name == "to") {
                return refuse("the textures 'from' and 'to' are declared already");
            }
            found_.textures.push_back(declarator.name);
        }
        if (found_.textures.size() > max_effect_textures) {
            return refuse("an effect may have at most " + std::to_string(max_effect_textures) + " textures");
        }
        return {};
    }

    Cursor cursor_;
    std::string_view file_;
    int line_ = 0;
    std::set<std::string_view> names_;
    Uniforms found_;
};

} // namespace

Result<Uniforms> find_uniforms(std::span<const Token> tokens, std::string_view file) {
    return Finder(tokens, file).run();
}

} // namespace stillframe::authoring
