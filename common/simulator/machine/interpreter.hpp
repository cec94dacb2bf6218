/// @file
/// Runs one warp: picks a split, follows its control flow, and merges splits that meet.
#pragma once

#include "simulator/machine/execution.hpp"

namespace cudalab::sim {

/// Runs until every lane has exited, waits at a barrier, or has yielded to let others progress.
/// @return False if it met ExecutionState::pause_at first. The next call goes on from there.
bool run_warp(ExecutionState& execution, Warp& warp);

}  // namespace cudalab::sim
