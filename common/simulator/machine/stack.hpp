/// @file
/// Holds recursion to `cudaLimitStackSize`.
///
/// Without recursion the compiler knows how much stack a kernel needs, and the kernel gets it. With
/// recursion, all of a thread's frames must fit the limit. Only machine code shows their exact
/// size, so the simulator keeps a low and a high estimate, and gives no verdict between the two.
#pragma once

#include "simulator/machine/execution.hpp"

namespace cudalab::sim {

/// Works out the stack below a frame that `call` has just entered.
/// @return False if it overflows, in which case the frame's lanes have faulted.
/// @throws Abandoned If it fits, but is deeper than the simulator can go.
bool reserve_stack(ExecutionState& execution, const Op& call, Frame& frame);

/// For a launch that has ended. Says so if its stack lay between the two estimates.
void report_doubtful_stack(const ExecutionState& execution);

}  // namespace cudalab::sim
