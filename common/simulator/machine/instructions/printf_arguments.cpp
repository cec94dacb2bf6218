// Recovers the types of printf's arguments. Unoptimised code stores each into a buffer on the
// stack just before the call, with an instruction that shows its size and kind.
#include "simulator/machine/instructions/builtins.hpp"

namespace cudalab::sim {
namespace {

using OperandKind = ptx::Operand::Kind;
using Code = std::span<const ptx::Instruction>;

/// The last instruction whose first operand is this register or variable.
template <typename Matches>
const ptx::Instruction* last_writing(Code code, Matches matches) {
    for (std::size_t at = code.size(); at-- > 0;) {
        if (code[at].operands.size() >= 2 && matches(code[at])) return &code[at];
    }
    return nullptr;
}

const ptx::Instruction* definition_of(const ptx::Operand& value, Code code) {
    if (value.kind != OperandKind::reg) return nullptr;
    return last_writing(code, [&](const ptx::Instruction& instruction) {
        const ptx::Operand& result = instruction.operands[0];
        return instruction.opcode != "st" && result.kind == OperandKind::reg &&
               result.index == value.index;
    });
}

bool is_constant(const ptx::Operand& value, Code code) {
    const ptx::Instruction* definition = definition_of(value, code);
    if (definition == nullptr) return value.kind == OperandKind::integer;
    return definition->opcode == "mov" && definition->operands[1].kind == OperandKind::integer;
}

}  // namespace

std::optional<std::vector<PassedArgument>> printf_arguments(const ptx::Function& function,
                                                            const ptx::Instruction& call,
                                                            const ptx::Variable& buffer_argument) {
    const Code before(function.code.data(), &call);
    const ptx::Instruction* passing =
        last_writing(before, [&](const ptx::Instruction& instruction) {
            const ptx::Operand& to = instruction.operands[0];
            return to.kind == OperandKind::frame_variable &&
                   &function.variables[to.index] == &buffer_argument;
        });
    if (passing == nullptr) return std::nullopt;
    std::vector<PassedArgument> passed;
    if (is_constant(passing->operands[1], before)) return passed;

    // The buffer is `add %buffer, %SP, start`.
    const ptx::Instruction* buffer = definition_of(passing->operands[1], before);
    if (buffer == nullptr || buffer->opcode != "add" || buffer->operands.size() != 3)
        return std::nullopt;
    for (std::size_t at = before.size(); at-- > 0;) {
        const ptx::Instruction& store = before[at];
        if (store.opcode == "call" || store.opcode == "bra") break;
        if (store.opcode != "st" || store.space() == ptx::Space::param) continue;
        if (store.operands.size() != 2 || store.types.empty()) break;
        const ptx::Operand& address = store.operands[0];
        const ptx::Operand& value = store.operands[1];
        if (address.index != buffer->operands[1].index || value.kind == OperandKind::list) break;

        const ptx::Type type = store.types[0];
        // Newer compilers store everything as untyped bits.
        const bool untyped =
            type.family == ptx::Type::Family::bits || is_constant(value, before.first(at));
        using enum PassedArgument::Type;
        passed.insert(passed.begin(), {type.is_float() ? real
                                       : untyped       ? bits
                                                       : integer,
                                       type.bytes()});
        if (address.value == buffer->operands[2].value) return passed;
    }
    return std::nullopt;
}

}  // namespace cudalab::sim
