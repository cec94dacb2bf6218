/// @file
/// A matcher for results that end in a host array, by whatever route.
#pragma once

#include "labkit/calls.hpp"
#include "labkit/matchers/expectation.hpp"

namespace labkit {

/// Matches if kernels did the work, shared among at least a warp of threads.
///
/// Unlike IsWrittenInParallel, it lets host code move the results the last step, out of managed
/// memory or a staging buffer. The simulator cannot follow that step, so it judges the launches.
/// On a GPU it always matches.
/// @param run The call that filled the array. It must outlive the matcher.
Expectation<UntypedArray> IsComputedByKernels(const Run& run);

}  // namespace labkit
