/// @file
/// Turns the simulator's findings into a test's failure.
#pragma once

#include "labkit/calls.hpp"

namespace labkit::judge {

/// Whether a finding is a warning that the scenario keeps from the learner.
bool is_quiet(const Finding& finding, const Scenario& scenario);

/// The failure that one of a trace's findings amounts to, with a map where one shows the mistake.
Failure mapped_failure(const Finding& finding, const cudalab::sim::Trace& trace);

/// The first error among the findings that is not of an expected kind, with its likely cause.
std::optional<Failure> first_mistake(const cudalab::sim::Trace& trace,
                                     const std::vector<Kind>& expected);

}  // namespace labkit::judge
