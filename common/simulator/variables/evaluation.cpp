#include <fmt/format.h>

#include <bit>
#include <cmath>

#include "simulator/variables/expression.hpp"

namespace cudalab::sim::variables {
namespace {

using TypeKind = Type::Kind;

bool is_float(const Value& value) {
    return value.type->bare().kind == TypeKind::floating;
}

bool is_pointer(const Value& value) {
    return value.type->bare().kind == TypeKind::pointer;
}

std::uint64_t bits_of(const Value& value) {
    return bits_in(*value.type, value.bytes);
}

double number_of(const Value& value) {
    return number_in(*value.type, value.bytes);
}

bool is_true(const Value& value) {
    return is_float(value) ? number_of(value) != 0 : bits_of(value) != 0;
}

Value truth(bool is_so, bool is_set) {
    return value_from_bits(*builtin_type("bool"), is_so ? 1 : 0, is_set);
}

Value float_value(const Type& type, double number, bool is_set) {
    return value_from_bits(type,
                           type.size() == 8
                               ? std::bit_cast<std::uint64_t>(number)
                               : std::bit_cast<std::uint32_t>(static_cast<float>(number)),
                           is_set);
}

/// @param type A builtin one, or a pointer.
Value converted(const Value& value, const Type& type) {
    const bool is_set = value.is_wholly_set();
    if (type.kind == TypeKind::floating) return float_value(type, number_of(value), is_set);
    if (type.kind == TypeKind::boolean) return truth(is_true(value), is_set);
    if (!is_float(value)) return value_from_bits(type, bits_of(value), is_set);
    // As on a GPU, it saturates.
    const double limit =
        std::ldexp(1, static_cast<int>(8 * type.size()) - (type.is_signed ? 1 : 0));
    const double number =
        std::isnan(number_of(value))
            ? 0
            : std::clamp(number_of(value), type.is_signed ? -limit : 0, std::nextafter(limit, 0));
    return value_from_bits(
        type, number < 0 ? static_cast<std::int64_t>(number) : static_cast<std::uint64_t>(number),
        is_set);
}

/// The usual arithmetic conversions.
const Type& common_type(const Value& left, const Value& right) {
    const Type& a = left.type->bare();
    const Type& b = right.type->bare();
    if (is_float(left) || is_float(right)) {
        const bool is_double =
            (is_float(left) && a.size() == 8) || (is_float(right) && b.size() == 8);
        return *builtin_type(is_double ? "double" : "float");
    }
    const std::uint64_t size = std::max<std::uint64_t>({a.size(), b.size(), 4});
    const bool is_unsigned =
        (a.size() == size && !a.is_signed) || (b.size() == size && !b.is_signed);
    return *builtin_type(size == 8 ? (is_unsigned ? "unsigned long" : "long")
                                   : (is_unsigned ? "unsigned" : "int"));
}

template <typename Number>
std::optional<bool> compared(const std::string& sign, Number a, Number b) {
    if (sign == "==") return a == b;
    if (sign == "!=") return a != b;
    if (sign == "<") return a < b;
    if (sign == ">") return a > b;
    if (sign == "<=") return a <= b;
    if (sign == ">=") return a >= b;
    return std::nullopt;
}

std::uint64_t divided(char sign, std::uint64_t a, std::uint64_t b, bool is_signed) {
    if (b == 0) throw Problem("That divides by zero.");
    if (!is_signed) return sign == '/' ? a / b : a % b;
    if (b == UINT64_MAX) return sign == '/' ? -a : 0;
    const auto [x, y] = std::pair<std::int64_t, std::int64_t>(a, b);
    return sign == '/' ? x / y : x % y;
}

Value on_whole_numbers(const std::string& sign, const Type& type, std::uint64_t a,
                       std::uint64_t b) {
    const auto [x, y] = std::pair<std::int64_t, std::int64_t>(a, b);
    if (const auto result = type.is_signed ? compared(sign, x, y) : compared(sign, a, b))
        return truth(*result, true);
    const std::uint64_t shift = std::min<std::uint64_t>(b, 63);
    switch (sign[0]) {
        case '+': return value_from_bits(type, a + b);
        case '-': return value_from_bits(type, a - b);
        case '*': return value_from_bits(type, a * b);
        case '&': return value_from_bits(type, a & b);
        case '|': return value_from_bits(type, a | b);
        case '^': return value_from_bits(type, a ^ b);
        case '<': return value_from_bits(type, a << shift);
        case '>': return value_from_bits(type, type.is_signed ? x >> shift : a >> shift);
        default: return value_from_bits(type, divided(sign[0], a, b, type.is_signed));
    }
}

Value on_floats(const std::string& sign, const Type& type, double a, double b) {
    if (const auto result = compared(sign, a, b)) return truth(*result, true);
    if (sign == "+") return float_value(type, a + b, true);
    if (sign == "-") return float_value(type, a - b, true);
    if (sign == "*") return float_value(type, a * b, true);
    if (sign == "/") return float_value(type, a / b, true);
    throw Problem(fmt::format("{} needs whole numbers.", sign));
}

Value calculated(const std::string& sign, const Value& left, const Value& right) {
    if (!left.is_wholly_set() || !right.is_wholly_set())
        return value_from_bits(is_pointer(left) ? *left.type : common_type(left, right), 0, false);
    if (sign == "+" && is_pointer(right) && !is_pointer(left)) return calculated(sign, right, left);
    if (is_pointer(left) && !is_float(right) && (sign == "+" || sign == "-")) {
        const std::uint64_t size = std::max<std::uint64_t>(left.type->bare().target->size(), 1);
        if (!is_pointer(right))
            return value_from_bits(*left.type,
                                   bits_of(left) + (sign == "+" ? size : -size) * bits_of(right));
        return value_from_bits(*builtin_type("long"),
                               divided('/', bits_of(left) - bits_of(right), size, true));
    }
    const bool is_shift = (sign == "<<" || sign == ">>") && !is_float(right);
    const Type& type = common_type(left, is_shift ? left : right);
    const Value a = converted(left, type);
    const Value b = converted(right, type);
    return is_float(a) ? on_floats(sign, type, number_of(a), number_of(b))
                       : on_whole_numbers(sign, type, bits_of(a), bits_of(b));
}

class Evaluator {
public:
    explicit Evaluator(const ThreadView& thread) : thread_(thread) {}

    Value value(const Expression& expression) const {
        using enum Expression::Kind;
        const std::vector<Expression>& operands = expression.operands;
        switch (expression.kind) {
            case literal: return expression.value;
            case name: return thread_.look_up(expression.word);
            case member: return member_of(value(operands[0]), expression.word);
            case index: return thread_.element(value(operands[0]), whole_number(operands[1]));
            case cast: return converted(scalar(operands[0]), *expression.value.type);
            case call: return called(expression.word, operands);
            case unary: return prefixed(expression.word[0], operands[0]);
            case binary: return combined(expression.word, operands[0], operands[1]);
            case choice: break;
        }
        const Value condition = scalar(operands[0]);
        return condition.is_wholly_set() ? value(operands[is_true(condition) ? 1 : 2]) : condition;
    }

    /// An array becomes a pointer.
    Value scalar(const Expression& expression) const {
        const Value whole = value(expression);
        const Type& type = whole.type->bare();
        if (whole.is_lost) throw Problem("The compiler kept no value for that.");
        if (type.kind == TypeKind::array && whole.address)
            return value_from_bits(pointer_to(*type.target), *whole.address);
        if (!type.is_number() && type.kind != TypeKind::pointer)
            throw Problem(
                fmt::format("A value of type {} is not a number.", whole.type->spelling()));
        return thread_.loaded(whole);
    }

private:
    std::int64_t whole_number(const Expression& expression) const {
        const Value number = scalar(expression);
        if (is_float(number) || is_pointer(number))
            throw Problem("An index must be a whole number.");
        if (!number.is_wholly_set()) throw Problem("The index is unset.");
        return static_cast<std::int64_t>(bits_of(number));
    }

    Value member_of(Value whole, const std::string& name) const {
        if (is_pointer(whole)) whole = thread_.element(whole, 0);
        if (const std::optional<Value> found = thread_.member(whole, name)) return *found;
        throw Problem(fmt::format("{} has no member {}.", whole.type->spelling(), name));
    }

    Value prefixed(char sign, const Expression& operand) const {
        if (sign == '*') return thread_.element(value(operand), 0);
        if (sign == '&') {
            const Value object = value(operand);
            if (!object.address) throw Problem("That is not in memory, so it has no address.");
            return value_from_bits(pointer_to(*object.type), *object.address);
        }
        const Value number = scalar(operand);
        if (sign == '!') return truth(!is_true(number), number.is_wholly_set());
        return calculated(sign == '~' ? "^" : "*", number,
                          value_from_bits(*builtin_type("int"), sign == '+' ? 1 : -1));
    }

    Value combined(const std::string& sign, const Expression& left, const Expression& right) const {
        if (sign == "@") {
            const Value first = value(left);
            const std::int64_t count = whole_number(right);
            if (!first.address || count < 1)
                throw Problem("Write an element, @ and a count, as in data[0]@8.");
            return {&array_of(*first.type, count), first.address};
        }
        const Value first = scalar(left);
        if (sign != "&&" && sign != "||") return calculated(sign, first, scalar(right));
        const bool decides = !first.is_wholly_set() || is_true(first) == (sign == "||");
        return converted(decides ? first : scalar(right), *builtin_type("bool"));
    }

    Value called(const std::string& name, const std::vector<Expression>& arguments) const {
        if (arguments.size() == 2 && (name == "min" || name == "max")) {
            const Value a = scalar(arguments[0]);
            const Value b = scalar(arguments[1]);
            Value is_less = calculated("<", a, b);
            if (!is_less.is_wholly_set()) return is_less;
            return converted(is_true(is_less) == (name == "min") ? a : b, common_type(a, b));
        }
        if (arguments.size() == 1 && name == "sizeof")
            return value_from_bits(*builtin_type("size_t"), value(arguments[0]).type->size());
        if (arguments.size() != 1 || (name != "isnan" && name != "isinf" && name != "abs"))
            throw Problem(
                "The debugger calls only min(a, b), max(a, b), abs, isnan, isinf and sizeof.");
        const Value number = scalar(arguments[0]);
        if (name == "abs") return prefixed(number_of(number) < 0 ? '-' : '+', arguments[0]);
        return truth(
            name == "isnan" ? std::isnan(number_of(number)) : std::isinf(number_of(number)),
            number.is_wholly_set());
    }

    const ThreadView& thread_;
};

}  // namespace

Value evaluate(const Expression& expression, const ThreadView& thread) {
    return Evaluator(thread).value(expression);
}

bool holds(const Expression& condition, const ThreadView& thread) {
    const Value value = Evaluator(thread).scalar(condition);
    return value.is_wholly_set() && is_true(value);
}

}  // namespace cudalab::sim::variables
