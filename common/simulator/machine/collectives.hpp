/// @file
/// Operations that threads wait for each other to do: shuffles, votes and barriers.
#pragma once

#include "simulator/machine/execution.hpp"

namespace cudalab::sim {

/// The lane that a shuffle reads, and whether that was in range. `b` and `c` are its last inputs.
std::pair<unsigned, bool> shuffle_source(Collective mode, unsigned own, std::uint64_t b,
                                         std::uint64_t c);

/// Completes each warp-wide operation whose members have all arrived or exited.
/// Its inputs are the member mask, the value, and a shuffle's lane and bounds.
/// A matrix instruction has inputs of its own, and needs all 32 lanes.
/// @return Whether any was completed.
/// @throws Abandoned
bool complete_collectives(ExecutionState& execution, Warp& warp);

/// For a block that can go no further: if lanes of this warp wait in a warp-wide operation, stops
/// the launch and names a lane that they wait for.
/// @throws Abandoned
void report_stuck_collective(ExecutionState& execution, Warp& warp);

/// Releases each of the block's barriers at which enough threads wait.
/// Its inputs are its number, the thread count (0 for all), and a predicate to reduce.
/// Threads that only arrive go on, and so do those that poll an mbarrier.
/// @return Whether any thread can go on.
/// @throws Abandoned if threads poll in vain.
bool release_barriers(ExecutionState& execution, Block& block);

}  // namespace cudalab::sim
