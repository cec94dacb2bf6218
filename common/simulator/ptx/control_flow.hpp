/// @file
/// Where control can go in a function's instructions: its basic blocks, calls, branches and loops.
#pragma once

#include <functional>
#include <span>

#include "simulator/ptx/module.hpp"

namespace cudalab::sim::ptx {

/// Instructions from `begin` up to `end` that are entered only at the top.
struct BasicBlock {
    std::uint32_t begin = 0;
    std::uint32_t end = 0;
    bool falls_through = true;
    std::vector<std::uint32_t> successors;  ///< Indices of blocks, in the code's own order.
};

/// In the code's own order. A successor one past the last block is the function's end.
std::vector<BasicBlock> basic_blocks(const std::vector<Instruction>& code);

/// The operands of `call [(results),] callee [, (arguments)] [, prototype]`.
struct CallOperands {
    explicit CallOperands(const Instruction& call);

    std::span<const Operand> results;
    const Operand* callee = nullptr;
    std::span<const Operand> arguments;
};

/// Something for each instruction of a function.
using InstructionSet = std::vector<bool>;

/// The instructions that are control dependent on a guarded one: for a branch, those that can run
/// before its ways have joined again.
InstructionSet decided_by(const Function& function, std::uint32_t guarded);

/// The instructions that can run after one: the rest of its block, and then each block beyond.
std::vector<const Instruction*> instructions_after(const Function& function, std::uint32_t start);

/// Whether an instruction can run again without one that `blocks` in between.
bool can_repeat(const Function& function, std::uint32_t start,
                const std::function<bool(const Instruction&)>& blocks);

}  // namespace cudalab::sim::ptx
