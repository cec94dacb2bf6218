/// @file
/// Explains a call that went wrong before any expectation was looked at.
#pragma once

#include "labkit/calls.hpp"
#include "worker/worker_process.hpp"

namespace labkit::judge {

/// Ends the running test if the call went wrong in a way that its scenario does not allow.
void end_test_on_mishap(const Exchange& exchange, const Scenario& scenario);

/// Whether a finding is a warning that the scenario keeps from the learner.
bool is_quiet(const Finding& finding, const Scenario& scenario);

/// The first error among the findings that is not of an expected kind, with its likely cause.
std::optional<Failure> first_mistake(const std::vector<Finding>& findings,
                                     const std::vector<Kind>& expected);

}  // namespace labkit::judge
