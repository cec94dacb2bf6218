/// @file
/// For answers that report a failed CUDA call by throwing. Their driver uses `labkit_errors.cuh`.
#pragma once

#include "labkit/calls.hpp"
#include "labkit/matchers/expectation.hpp"

namespace labkit {

/// A Scenario for each allocation, copy, fill and launch of a run, in which that call fails.
/// The test is skipped on a GPU.
std::vector<Scenario> failing_each_allocation_and_step(const Run& run);

/// Matches if the answer threw the error that its Scenario injected, made no mistake on the way
/// out, and leaked nothing.
Expectation<Returned<cudaError_t>> ThrowsCleanly(const Scenario& scenario);

}  // namespace labkit
