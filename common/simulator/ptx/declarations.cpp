#include "simulator/ptx/declarations.hpp"

#include <bit>

namespace cudalab::sim::ptx {
namespace {

constexpr std::uint64_t largest_variable = std::uint64_t{1} << 32;

Operand parse_address_of(Lexer& lexer, const Names& names) {
    const bool wrapped = lexer.accept("generic");
    if (wrapped) lexer.expect("(");
    const auto found = names.find(lexer.take_name());
    if (found == names.end()) lexer.fail("an initial value names something undeclared");
    if (wrapped) lexer.expect(")");
    Operand target = found->second;
    target.value = parse_offset(lexer);
    return target;
}

void parse_initial_element(Lexer& lexer, const Names& names, Type type, Variable& variable) {
    Relocation relocation{.offset = variable.initial.size(), .size = type.bytes()};
    std::uint64_t bits = 0;
    if (lexer.at_number()) {
        bits = literal_bits(lexer.take_literal(), type);
        // 0xFF00(name) stands for the second byte of an address.
        if (lexer.accept("(")) {
            relocation.shift = std::countr_zero(bits) % 64;
            relocation.target = parse_address_of(lexer, names);
            variable.relocations.push_back(relocation);
            lexer.expect(")");
        }
    } else {
        relocation.target = parse_address_of(lexer, names);
        variable.relocations.push_back(relocation);
    }
    for (std::uint32_t byte = 0; byte < type.bytes(); ++byte, bits >>= 8) {
        variable.initial.push_back(static_cast<std::uint8_t>(bits));
    }
}

void parse_initial_value(Lexer& lexer, const Names& names, Type type, Variable& variable) {
    if (type.bits > 64) lexer.fail("128-bit initial values are not known");
    int depth = 0;
    do {
        while (lexer.accept("{")) ++depth;
        parse_initial_element(lexer, names, type, variable);
        while (depth > 0 && lexer.accept("}")) --depth;
    } while (depth > 0 && lexer.accept(","));
    if (depth != 0) lexer.fail("expected '}'");
    if (variable.size == 0) variable.size = variable.initial.size();
    if (variable.initial.size() > variable.size) lexer.fail("the initial value is too long");
}

}  // namespace

Variable parse_variable(Lexer& lexer, const Names& names) {
    Variable variable;
    const auto space = lexer.at_directive() ? space_named(lexer.peek().substr(1)) : std::nullopt;
    if (!space) lexer.fail("expected a state space");
    lexer.take();
    variable.space = *space;

    std::optional<Type> type;
    std::uint64_t elements = 1;
    bool describes_pointee = false;
    while (lexer.at_directive()) {
        const std::string_view word = lexer.take().substr(1);
        if (word == "align") {
            const auto alignment = static_cast<std::uint32_t>(lexer.take_count(4096));
            if (!describes_pointee) variable.alignment = std::max(alignment, 1U);
        } else if (word == "attribute") {
            lexer.skip_past(")");
        } else if (word == "v2" || word == "v4") {
            elements = word[1] - '0';
        } else if (word == "ptr") {
            describes_pointee = true;
        } else if (const auto named = type_named(word)) {
            type = named;
        }
    }
    if (!type) lexer.fail("expected a type");
    variable.alignment = std::max(variable.alignment, type->bytes());
    variable.name = lexer.take_name();
    variable.size = elements * type->bytes();
    while (lexer.accept("[")) {
        const std::uint64_t most = largest_variable / std::max<std::uint64_t>(variable.size, 1);
        variable.size *= lexer.peek() == "]" ? 0 : lexer.take_count(most);
        lexer.expect("]");
    }
    if (lexer.accept("=")) parse_initial_value(lexer, names, *type, variable);
    return variable;
}

std::int64_t parse_offset(Lexer& lexer) {
    return lexer.accept("+") || lexer.peek() == "-" ? lexer.take_literal().value : 0;
}

std::uint64_t literal_bits(const Operand& literal, Type type) {
    const auto bits = static_cast<std::uint64_t>(literal.value);
    if (type.family != Type::Family::floating || type.paired || type.bits < 32) return bits;
    if (literal.kind == Operand::Kind::single && type.bits == 32) return bits;

    auto real = static_cast<double>(literal.value);
    if (literal.kind == Operand::Kind::single) {
        real = std::bit_cast<float>(static_cast<std::uint32_t>(bits));
    } else if (literal.kind == Operand::Kind::double_precision) {
        real = std::bit_cast<double>(bits);
    }
    return type.bits == 32 ? std::bit_cast<std::uint32_t>(static_cast<float>(real))
                           : std::bit_cast<std::uint64_t>(real);
}

}  // namespace cudalab::sim::ptx
