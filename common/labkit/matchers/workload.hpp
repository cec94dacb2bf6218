/// @file
/// Matchers for how kernels share their work out. They need no optimised build.
/// Only the simulator can tell; on a GPU they always match.
#pragma once

#include "labkit/calls.hpp"
#include "labkit/matchers/expectation.hpp"

namespace labkit {

/// Matches if no thread took more than `most` steps in one launch. A step is an access to global or
/// shared memory, a barrier, or a shuffle or vote. It tells a tree from one thread's loop.
Expectation<Run> TakesAtMostSteps(std::uint64_t most);

/// Matches if some launch has at least `n` threads. It suits a Scenario that skips kernels.
Expectation<Run> LaunchesAThreadForEach(int n);

/// Matches if no launch made an atomic operation.
Expectation<Run> MakesNoAtomics();

/// Matches if no launch made more atomic operations than it has warps.
Expectation<Run> MakesNoMoreAtomicsThanWarps();

/// Matches if no thread touched shared memory.
Expectation<Run> UsesNoSharedMemory();

/// Matches if threads read every element, which they do not when the host does the work.
Expectation<UntypedArray> IsReadByKernels();

}  // namespace labkit
