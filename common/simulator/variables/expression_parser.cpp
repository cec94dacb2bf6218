#include <fmt/format.h>

#include <bit>
#include <cmath>

#include "simulator/variables/expression.hpp"

namespace cudalab::sim::variables {
namespace {

/// Keeps the recursion shallow.
constexpr std::size_t longest_expression = 1000;

bool is_digit(char letter) {
    return letter >= '0' && letter <= '9';
}

bool is_in_word(char letter) {
    return std::isalnum(static_cast<unsigned char>(letter)) != 0 || letter == '_' || letter == '$';
}

std::size_t token_length(std::string_view rest) {
    const bool is_number =
        is_digit(rest[0]) || (rest[0] == '.' && rest.size() > 1 && is_digit(rest[1]));
    std::size_t length = 1;
    if (is_number || is_in_word(rest[0])) {
        const auto goes_on_number = [&] {
            const bool is_sign = rest[length] == '-' || rest[length] == '+';
            return rest[length] == '.' ||
                   (is_sign && std::tolower(rest[length - 1]) == 'e' && !rest.starts_with("0x"));
        };
        while (length < rest.size() &&
               (is_in_word(rest[length]) || (is_number && goes_on_number())))
            ++length;
        return length;
    }
    if (rest.size() > 2 && rest[0] == '\'' && rest[2] == '\'') return 3;
    for (const char* pair :
         {"->", "<<", ">>", "<=", ">=", "==", "!=", "&&", "||", "::", "++", "--"}) {
        if (rest.starts_with(pair)) return 2;
    }
    return 1;
}

Value number_from(const std::string& token) {
    const bool is_hexadecimal = token.starts_with("0x") || token.starts_with("0X");
    const bool is_binary = token.starts_with("0b");
    char* end = nullptr;
    errno = 0;
    if (!is_hexadecimal && token.find_first_of(".eE") != std::string::npos) {
        const double number = std::strtod(token.c_str(), &end);
        if (*end == 0)
            return value_from_bits(*builtin_type("double"), std::bit_cast<std::uint64_t>(number));
        if (std::tolower(*end) == 'f' && end[1] == 0)
            return value_from_bits(*builtin_type("float"),
                                   std::bit_cast<std::uint32_t>(static_cast<float>(number)));
    } else {
        const std::uint64_t number =
            std::strtoull(token.c_str() + (is_binary ? 2 : 0), &end, is_binary ? 2 : 0);
        const std::string_view suffix = end;
        bool is_unsigned = suffix.find_first_of("uU") != std::string_view::npos;
        const bool is_long = suffix.find_first_of("lL") != std::string_view::npos ||
                             number > (is_unsigned || is_hexadecimal ? UINT32_MAX : INT32_MAX);
        is_unsigned |= number > (is_long ? INT64_MAX : INT32_MAX);
        if (errno == 0 && suffix.find_first_not_of("uUlL") == std::string_view::npos) {
            return value_from_bits(*builtin_type(is_long ? (is_unsigned ? "unsigned long" : "long")
                                                         : (is_unsigned ? "unsigned" : "int")),
                                   number);
        }
    }
    throw Problem(fmt::format("{} is not a number.", token));
}

/// 0 for what is no binary operator.
int precedence_of(const std::string& token) {
    static const std::map<std::string, int> table{
        {"||", 1}, {"&&", 2}, {"|", 3},  {"^", 4},  {"&", 5},  {"==", 6}, {"!=", 6},
        {"<", 7},  {">", 7},  {"<=", 7}, {">=", 7}, {"<<", 8}, {">>", 8}, {"@", 9},
        {"+", 10}, {"-", 10}, {"*", 11}, {"/", 11}, {"%", 11}};
    return table.contains(token) ? table.at(token) : 0;
}

class ExpressionParser {
public:
    using enum Expression::Kind;

    explicit ExpressionParser(std::string_view text) : rest_(text) { take(); }

    Expression whole() {
        Expression expression = any();
        if (!token_.empty()) fail("an operator");
        return expression;
    }

private:
    std::string take() {
        rest_.remove_prefix(std::min(rest_.find_first_not_of(" \t"), rest_.size()));
        const std::string_view next = rest_.substr(0, rest_.empty() ? 0 : token_length(rest_));
        rest_.remove_prefix(next.size());
        return std::exchange(token_, next);
    }

    bool accept(std::string_view token) { return token_ == token && !take().empty(); }

    void expect(const std::string& token) {
        if (!accept(token)) fail(token);
    }

    [[noreturn]] void fail(const std::string& wanted) const {
        if (token_ == "=" || token_ == "++" || token_ == "--")
            throw Problem("The debugger changes no values. To compare two, write ==.");
        if (token_.empty())
            throw Problem(fmt::format("The expression ends where {} should come.", wanted));
        throw Problem(fmt::format("Expected {} before {}{}.", wanted, token_, rest_));
    }

    Expression any() {
        Expression condition = operation(1);
        if (!accept("?")) return condition;
        Expression if_true = any();
        expect(":");
        return {choice, "", {std::move(condition), std::move(if_true), any()}};
    }

    Expression operation(int least) {
        Expression left = prefixed();
        while (precedence_of(token_) >= least) {
            Expression both{binary, take()};
            both.operands.push_back(std::move(left));
            both.operands.push_back(operation(precedence_of(both.word) + 1));
            left = std::move(both);
        }
        return left;
    }

    static Expression around(Expression inner, Expression outer) {
        outer.operands.insert(outer.operands.begin(), std::move(inner));
        return outer;
    }

    /// Up to and with its closing bracket.
    const Type& named_type() {
        std::string words = take();
        while (builtin_type(words + " " + token_) != nullptr) words += " " + take();
        const Type* type = builtin_type(words);
        while (accept("*")) type = &pointer_to(*type);
        expect(")");
        return *type;
    }

    Expression prefixed() {
        if (token_.size() == 1 &&
            std::string_view("-+!~*&").find(token_) != std::string_view::npos) {
            const std::string sign = take();
            return around(prefixed(), {unary, sign});
        }
        if (!accept("(")) return suffixed(atom());
        if (builtin_type(token_) != nullptr) {
            const Type& type = named_type();
            return around(prefixed(), {cast, "", {}, {&type}});
        }
        Expression inner = any();
        expect(")");
        return suffixed(std::move(inner));
    }

    Expression suffixed(Expression base) {
        while (true) {
            if (accept("[")) {
                base = around(std::move(base), {index, "", {any()}});
                expect("]");
            } else if (token_ == "." || token_ == "->") {
                take();
                base = around(std::move(base), {member, word()});
            } else {
                return base;
            }
        }
    }

    std::string word() {
        if (token_.empty() || !is_in_word(token_[0]) || is_digit(token_[0]))
            fail("a name or a value");
        return take();
    }

    Expression atom() {
        if (!token_.empty() && (is_digit(token_[0]) || (token_[0] == '.' && token_.size() > 1)))
            return {.value = number_from(take())};
        if (token_.size() == 3 && token_[0] == '\'')
            return {.value = value_from_bits(*builtin_type("char"), take()[1])};
        std::string first = word();
        while (accept("::")) first += "::" + word();
        if (first == "true" || first == "false")
            return {.value = value_from_bits(*builtin_type("bool"), first == "true" ? 1 : 0)};
        if (first == "nullptr")
            return {.value = value_from_bits(pointer_to(*builtin_type("void")), 0)};
        if (first == "INFINITY")
            return {.value = value_from_bits(*builtin_type("float"),
                                             std::bit_cast<std::uint32_t>(HUGE_VALF))};
        if (!accept("(")) return {name, first};
        Expression result{call, first.substr(first.rfind(':') + 1)};
        if (first == "sizeof" && builtin_type(token_) != nullptr)
            return {.value = value_from_bits(*builtin_type("size_t"), named_type().size())};
        do {
            result.operands.push_back(any());
        } while (accept(","));
        expect(")");
        return result;
    }

    std::string_view rest_;
    std::string token_;
};

}  // namespace

Expression parse_expression(const std::string& text) {
    if (text.size() > longest_expression) throw Problem("That expression is too long.");
    return ExpressionParser(text).whole();
}

}  // namespace cudalab::sim::variables
