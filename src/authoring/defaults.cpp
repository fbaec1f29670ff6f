#include "authoring/defaults.hpp"

#include "authoring/tokens.hpp"
#include "authoring/words.hpp"

#include <algorithm>
#include <charconv>
#include <cmath>
#include <limits>

namespace stillframe::authoring {
namespace {

using Numbers = std::vector<double>;
using Names = std::span<const std::string_view>;

struct Shape {
    std::size_t rows = 1;
    std::size_t columns = 1;
};

/// Empty for a struct or any other word.
std::optional<Shape> shape_of(std::string_view type) {
    if (type == "float" || type == "int" || type == "bool") {
        return Shape{};
    }
    if (type.empty() || type.back() < '2' || type.back() > '4') {
        return std::nullopt;
    }
    const auto size = static_cast<std::size_t>(type.back() - '0');
    type.remove_suffix(1);
    if (type == "mat") {
        return Shape{size, size};
    }
    return type == "vec" || type == "ivec" || type == "bvec" ? std::optional(Shape{size}) : std::nullopt;
}

/// As in GLSL, one number fills a vector, and the diagonal of a matrix.
Numbers spread(double number, Shape shape) {
    Numbers numbers(shape.rows * shape.columns, shape.columns == 1 ? number : 0);
    for (std::size_t column = 0; column < shape.columns; ++column) {
        numbers[column * shape.rows + column] = number;
    }
    return numbers;
}

std::optional<double> parse_scalar(Cursor& cursor) {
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
    return negative ? -value : value;
}

bool starts_constructor(const Cursor& cursor) {
    const Token token = cursor.peek();
    return token.kind == Token::Kind::word && token.text != "true" && token.text != "false";
}

/// Appends the numbers of a scalar or a constructor.
bool parse_item(Cursor& cursor, Names structs, Numbers& numbers, int depth = 0) {
    constexpr int deepest = 8;
    if (!starts_constructor(cursor)) {
        const std::optional<double> number = parse_scalar(cursor);
        numbers.push_back(number.value_or(0));
        return number.has_value();
    }
    const std::string_view type = cursor.take().text;
    std::optional<Shape> shape = shape_of(type);
    // Any other name is a function, such as `radians`.
    if (!shape && !std::ranges::contains(structs, type)) {
        return false;
    }
    if (cursor.accept("[")) {
        shape.reset();
        if (cursor.take().text != "]" && !cursor.accept("]")) {
            return false;
        }
    }
    if (depth > deepest || !cursor.accept("(")) {
        return false;
    }
    Numbers inside;
    do {
        if (!parse_item(cursor, structs, inside, depth + 1)) {
            return false;
        }
    } while (cursor.accept(","));
    if (shape && inside.size() == 1) {
        inside = spread(inside.front(), *shape);
    }
    numbers.insert(numbers.end(), inside.begin(), inside.end());
    return cursor.accept(")") && (!shape || inside.size() == shape->rows * shape->columns);
}

bool is_one_of(const Token& token, std::string_view signs) {
    return token.kind == Token::Kind::symbol && token.text.find_first_of(signs) == 0;
}

bool is_circle_constant(const Token& token) {
    const std::string word = fold(token.text);
    return word == "pi" || word == "mpi" || word == "tau";
}

/// After a dash: the `PI` or `width / 2.0` of a sum, but not `the width`.
bool starts_operand(Cursor cursor) {
    const Token first = cursor.take();
    if (first.kind != Token::Kind::word) {
        return first.kind == Token::Kind::number || first.text == "(";
    }
    const Token next = cursor.peek();
    const bool in_capitals =
        first.text.size() > 1 && std::ranges::none_of(first.text, [](char c) { return c >= 'a' && c <= 'z'; });
    const bool ends = cursor.rest().empty() || next.kind == Token::Kind::comment || next.text == ";";
    const bool hyphenated = next.text == "-" && touch(first, next);
    return in_capitals || is_circle_constant(first) || ends || (is_one_of(next, "*/+-") && !hyphenated) ||
           (is_one_of(next, "(.[") && touch(first, next));
}

/// Words may follow a default, but taking the 2.0 of `2.0 * PI` or the 0 of `0,5` would be a silent mistake.
bool goes_on(Cursor cursor) {
    const Token first = cursor.peek();
    // For the signs of times, divided by and pi, in UTF-8.
    const auto starts_with = [&](std::string_view sign) {
        return cursor.rest().size() > 1 && first.text[0] == sign[0] && cursor.rest()[1].text[0] == sign[1];
    };
    if (first.kind == Token::Kind::number || is_one_of(first, "*/+^%") || is_circle_constant(first) ||
        std::ranges::any_of(std::array{"\xC3\x97", "\xC3\xB7", "\xCF\x80"}, starts_with)) {
        return true;
    }
    if (cursor.accept(",") || cursor.accept(".")) {
        const Token next = cursor.peek();
        return touch(first, next) && next.kind == (first.text == "," ? Token::Kind::number : Token::Kind::word);
    }
    std::size_t signs = 0;
    while (is_one_of(cursor.peek(), "-<>&|?") || (signs == 0 && cursor.peek().text == "x")) {
        cursor.take();
        ++signs;
    }
    const std::string_view written(std::to_address(first.text.begin()), signs);
    return signs > 0 && written != "--" && written != "->" && written != "<-" && starts_operand(cursor);
}

bool store(double number, ScalarType type, double& place) {
    using Integer = std::numeric_limits<std::int32_t>;
    place = type == ScalarType::boolean ? static_cast<double>(number != 0) : number;
    return type == ScalarType::integer
               ? number == std::trunc(number) && number >= Integer::min() && number <= Integer::max()
               : std::abs(number) <= std::numeric_limits<float>::max();
}

} // namespace

std::optional<std::string_view> read_default(std::string_view text, std::string_view type_name, Names structs,
                                             std::span<Parameter> parts) {
    std::size_t wanted = 0;
    for (const Parameter& part : parts) {
        wanted += part.components;
    }
    const std::vector<Token> tokens = tokenize(text);
    Cursor cursor(tokens);
    const bool is_list = !starts_constructor(cursor) && wanted > 1;
    Numbers numbers;
    do {
        if (!parse_item(cursor, structs, numbers)) {
            return std::nullopt;
        }
    } while (is_list && cursor.accept(","));

    const std::optional<Shape> shape = shape_of(type_name);
    if (is_list && numbers.size() == 1) {
        numbers = spread(numbers.front(), shape.value_or(Shape{wanted}));
    }
    // One element serves a whole array.
    const bool is_element = shape && numbers.size() == shape->rows * shape->columns;
    if ((numbers.size() != wanted && !is_element) || goes_on(cursor)) {
        return std::nullopt;
    }
    std::size_t next = 0;
    for (Parameter& part : parts) {
        for (double& place : std::span(part.default_value).first(part.components)) {
            if (!store(numbers[next++ % numbers.size()], part.type, place)) {
                return std::nullopt;
            }
        }
    }
    return cursor.rest().empty() ? "" : std::string_view(cursor.peek().text.begin(), text.end());
}

} // namespace stillframe::authoring
