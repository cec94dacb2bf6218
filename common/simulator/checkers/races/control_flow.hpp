/// @file
/// Which instructions of a function a branch decides, and which can run again.
#pragma once

#include <functional>

#include "simulator/ptx/module.hpp"

namespace cudalab::sim {

/// Something for each instruction of a function.
using InstructionSet = std::vector<bool>;

/// The instructions that are control dependent on a guarded one: for a branch, those that can run
/// before its ways have joined again.
InstructionSet decided_by(const ptx::Function& function, std::uint32_t guarded);

/// Whether an instruction can run again without one that `blocks` in between.
bool can_repeat(const ptx::Function& function, std::uint32_t start,
                const std::function<bool(const ptx::Instruction&)>& blocks);

}  // namespace cudalab::sim
