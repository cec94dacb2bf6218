/// @file
/// Finds `__shared__` and `__constant__` data that is too large for a card. Only the step from PTX
/// to machine code checks this, and the simulator's build stops short of it.
#pragma once

#include "simulator/checkers/finding_log.hpp"
#include "simulator/runtime/modules.hpp"

namespace cudalab::sim {

/// Why nvcc would refuse to build a kernel, with the line of the largest declaration.
std::optional<FindingLog::Description> excess_declared(Kernel& kernel, const Card& card,
                                                       SourceLines& lines);

}  // namespace cudalab::sim
