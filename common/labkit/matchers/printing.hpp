/// @file
/// Matchers for what a call printed.
#pragma once

#include "labkit/calls.hpp"
#include "labkit/matchers/expectation.hpp"

namespace labkit {

/// Text as lines, without their ends.
std::vector<std::string> lines_of(std::string_view text);

/// Matches if stdout is exactly these whole lines, in any order.
Expectation<Run> PrintsInAnyOrder(std::vector<std::string> lines);

/// Matches if kernels made at least `calls` `printf` calls, and no thread made more than `share`.
/// Only the simulator can tell; on a GPU it always matches.
Expectation<Run> PrintsInParallel(std::size_t calls, std::size_t share = 1);

/// Matches if stderr mentions the error, by its name or by its description.
Expectation<Run> Reports(cudaError_t error);

}  // namespace labkit
