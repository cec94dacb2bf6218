/// @file
/// Explains a call that went wrong before any expectation was looked at.
#pragma once

#include "labkit/calls.hpp"
#include "worker/worker_process.hpp"

namespace labkit::judge {

/// Ends the running test if the call went wrong in a way that its scenario does not allow.
void end_test_if_abnormal(const cudalab::worker::Exchange& exchange, const Scenario& scenario);

}  // namespace labkit::judge
