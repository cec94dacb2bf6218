/// @file
/// Puts a function's basic blocks in the order in which paths run through them.
///
/// The machine runs the earliest lanes first, so that the others wait where paths join. That only
/// works if a join comes after all its ways in, and optimised code moves rare paths to the end.
#pragma once

#include "simulator/ptx/module.hpp"

namespace cudalab::sim::ptx {

/// Instructions from `begin` up to `end` that are entered only at the top.
struct BasicBlock {
    std::uint32_t begin = 0;
    std::uint32_t end = 0;
    bool falls_through = true;
    std::vector<std::uint32_t> successors;  ///< Indices of blocks, in the code's own order.
};

/// The instructions that a branch can go to. Any other instruction has none.
std::vector<std::uint32_t> targets_of(const Instruction& instruction);

/// In the code's own order. A successor one past the last block is the function's end.
std::vector<BasicBlock> basic_blocks(const std::vector<Instruction>& code);

/// Each block comes after those that lead to it, each loop is in one piece, and the entry is first.
/// Otherwise the code's own order is kept.
std::vector<BasicBlock> blocks_in_flow_order(const Function& function);

}  // namespace cudalab::sim::ptx
