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
/// @param counter What to count.
/// @param budget The most that passes.
/// @param derivation A sentence on where the budget comes from, to end the failure.
Expectation<Run> StaysWithin(Counter counter, std::uint64_t budget, std::string derivation = "");

}  // namespace labkit
