#include "authoring/condition.hpp"

#include <array>
#include <charconv>
#include <functional>

namespace stillframe::authoring {
namespace {

/// Holds the result of any operation on two numbers of 32 bits.
using Wide = std::int64_t;
/// Empty after a division by zero, which `&&` and `||` may yet leave out.
using Number = std::optional<std::int32_t>;

struct Operator {
    std::string_view spelling;
    int rank;
    Wide (*apply)(Wide, Wide);
};

template <class Function>
Wide call(Wide left, Wide right) {
    return Function()(left, right);
}

/// Those of two characters come first.
constexpr auto operators = std::to_array<Operator>({{"||", 1, call<std::logical_or<>>},
                                                    {"&&", 2, call<std::logical_and<>>},
                                                    {"==", 6, call<std::equal_to<>>},
                                                    {"!=", 6, call<std::not_equal_to<>>},
                                                    {"<=", 7, call<std::less_equal<>>},
                                                    {">=", 7, call<std::greater_equal<>>},
                                                    {"<<", 8, [](Wide bits, Wide by) { return bits << (by & 31); }},
                                                    {">>", 8, [](Wide bits, Wide by) { return bits >> (by & 31); }},
                                                    {"|", 3, call<std::bit_or<>>},
                                                    {"^", 4, call<std::bit_xor<>>},
                                                    {"&", 5, call<std::bit_and<>>},
                                                    {"<", 7, call<std::less<>>},
                                                    {">", 7, call<std::greater<>>},
                                                    {"+", 9, call<std::plus<>>},
                                                    {"-", 9, call<std::minus<>>},
                                                    {"*", 10, call<std::multiplies<>>},
                                                    {"/", 10, call<std::divides<>>},
                                                    {"%", 10, call<std::modulus<>>}});

Number combine(const Operator& operation, Number left, Number right) {
    const std::string_view sign = operation.spelling;
    if (left && sign == (*left != 0 ? "||" : "&&")) {
        return *left != 0 ? 1 : 0;
    }
    if (!left || !right || (*right == 0 && (sign == "/" || sign == "%"))) {
        return std::nullopt;
    }
    return static_cast<std::int32_t>(operation.apply(*left, *right));
}

class Evaluator {
public:
    explicit Evaluator(std::span<const Token> tokens) : cursor_(tokens) {}

    Number run() && {
        const Number number = read_expression(0, 0);
        return !malformed_ && cursor_.rest().empty() ? number : std::nullopt;
    }

private:
    /// Takes the next operator if it binds more tightly than `rank`.
    const Operator* take_operator(int rank) {
        for (const Operator& operation : operators) {
            Cursor after = cursor_;
            const std::string_view sign = operation.spelling;
            if (after.accept(sign.substr(0, 1)) && (sign.size() == 1 || after.accept(sign.substr(1)))) {
                if (operation.rank <= rank) {
                    break;
                }
                cursor_ = after;
                return &operation;
            }
        }
        return nullptr;
    }

    Number read_expression(int rank, int depth) {
        Number left = read_operand(depth);
        while (const Operator* operation = malformed_ ? nullptr : take_operator(rank)) {
            left = combine(*operation, left, read_expression(operation->rank, depth));
        }
        return left;
    }

    Number read_operand(int depth) {
        constexpr int deepest = 64;
        const Token token = cursor_.take();
        if (token.kind != Token::Kind::symbol) {
            return token.kind == Token::Kind::number ? read_literal(token.text) : 0;
        }
        if (depth == deepest || token.text.find_first_of("(+-~!") != 0) {
            malformed_ = true;
            return std::nullopt;
        }
        if (token.text == "(") {
            const Number inside = read_expression(0, depth + 1);
            malformed_ = malformed_ || !cursor_.accept(")");
            return inside;
        }
        const Number operand = read_operand(depth + 1);
        if (!operand || token.text == "+") {
            return operand;
        }
        const Wide number = *operand;
        return static_cast<std::int32_t>(token.text == "-" ? -number : token.text == "~" ? ~number : Wide{number == 0});
    }

    std::int32_t read_literal(std::string_view text) {
        const int base = text.find_first_of("xX") == 1 ? 16 : text.starts_with('0') ? 8 : 10;
        text.remove_prefix(base == 16 ? 2 : 0);
        std::uint32_t number = 0;
        const char* const end = std::to_address(text.end());
        const auto [stop, problem] = std::from_chars(std::to_address(text.begin()), end, number, base);
        malformed_ = malformed_ || problem != std::errc{} || stop != end;
        return static_cast<std::int32_t>(number);
    }

    Cursor cursor_;
    bool malformed_ = false;
};

} // namespace

std::optional<std::int32_t> evaluate_integer(std::span<const Token> tokens) {
    return Evaluator(tokens).run();
}

} // namespace stillframe::authoring
