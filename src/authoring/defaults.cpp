#include "authoring/defaults.hpp"

#include "authoring/tokens.hpp"

#include <algorithm>
#include <charconv>
#include <cmath>
#include <limits>

namespace stillframe::authoring {
namespace {

using Numbers = std::vector<double>;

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
bool parse_item(Cursor& cursor, Numbers& numbers, int depth = 0) {
    constexpr int deepest = 8;
    if (!starts_constructor(cursor)) {
        const std::optional<double> number = parse_scalar(cursor);
        numbers.push_back(number.value_or(0));
        return number.has_value();
    }
    std::optional<Shape> shape = shape_of(cursor.take().text);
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
        if (!parse_item(cursor, inside, depth + 1)) {
            return false;
        }
    } while (cursor.accept(","));
    if (shape && inside.size() == 1) {
        inside = spread(inside.front(), *shape);
    }
    numbers.insert(numbers.end(), inside.begin(), inside.end());
    return cursor.accept(")") && (!shape || inside.size() == shape->rows * shape->columns);
}

/// Words may follow a default, but taking the 1.0 of `1.0 / 3.0` or the 0 of `0,5` would be a silent mistake.
bool goes_on(Cursor cursor) {
    const Token sign = cursor.take();
    const Token next = cursor.peek();
    const bool decimal_comma = sign.text == "," && std::to_address(sign.text.end()) == next.text.data();
    const bool has_operator = sign.text == "*" || sign.text == "/" || sign.text == "+" || sign.text == "-";
    return (has_operator || decimal_comma) && next.kind == Token::Kind::number;
}

bool store(double number, ScalarType type, double& place) {
    using Integer = std::numeric_limits<std::int32_t>;
    place = type == ScalarType::boolean ? static_cast<double>(number != 0) : number;
    return type == ScalarType::integer
               ? number == std::trunc(number) && number >= Integer::min() && number <= Integer::max()
               : std::abs(number) <= std::numeric_limits<float>::max();
}

} // namespace

std::optional<std::string_view> read_default(std::string_view text, std::string_view type_name,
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
        if (!parse_item(cursor, numbers)) {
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
