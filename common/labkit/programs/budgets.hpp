/// @file
/// Budgets for what a program's host code asks for, over its whole run.
/// Only the simulator can tell; on a GPU they always match.
#pragma once

#include "labkit/calls.hpp"
#include "labkit/matchers/expectation.hpp"

namespace labkit {

/// Matches if the copies from the host to the device add up to at most so many bytes. A failure
/// shows the line that copied most.
/// @param bytes The most that passes.
/// @param derivation A sentence on where the budget comes from, to end the failure.
Expectation<Run> UploadsAtMost(std::uint64_t bytes, std::string derivation = "");

/// The same for the copies from the device to the host.
Expectation<Run> DownloadsAtMost(std::uint64_t bytes, std::string derivation = "");

/// Matches if there were at most so many kernel launches.
Expectation<Run> LaunchesAtMost(std::uint64_t launches, std::string derivation = "");

}  // namespace labkit
