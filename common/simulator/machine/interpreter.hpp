/// @file
/// Runs one warp: picks a strand, follows its control flow, and merges strands that meet.
#pragma once

#include "simulator/machine/execution.hpp"

namespace cudalab::sim {

/// Runs until every lane has exited, waits at a barrier, or has yielded to let others progress.
void run_warp(Execution& execution, Warp& warp);

}  // namespace cudalab::sim
