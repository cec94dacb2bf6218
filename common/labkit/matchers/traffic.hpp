/// @file
/// A matcher for what kernels ask of the memory system.
#pragma once

#include "labkit/calls.hpp"
#include "labkit/matchers/expectation.hpp"

namespace labkit {

using cudalab::sim::Counter;

/// Matches if a count, over all of a call's launches, is at most the budget. A failure shows the
/// costliest line. The call's Scenario must count traffic.
/// Only the simulator can tell; on a GPU it always matches.
Expectation<Run> StaysWithin(Counter counter, std::uint64_t budget);

}  // namespace labkit
