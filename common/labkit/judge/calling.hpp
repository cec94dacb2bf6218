/// @file
/// The steps that a call of a kernel or a function shares with a run of a program.
#pragma once

#include "labkit/calls.hpp"
#include "worker/worker_process.hpp"

namespace labkit::detail {

/// Counts a call, or skips the test if it is not for this device.
/// @param text The call, as the learner is shown it.
/// @param limits Its limits on work, calls and time count.
cudalab::sim::Settings begin_call(const std::string& text, const Scenario& scenario,
                                  const cudalab::sim::Settings& limits = {});

/// The build that a call runs. The test fails if it did not compile.
const cudalab::worker::Binary& build_for(const Scenario& scenario);

cudalab::worker::Limits limits_for(const Scenario& scenario);

/// Ends the test if the call went wrong in a way that its scenario does not allow.
void judge_call(const cudalab::worker::Request& request, const Scenario& scenario,
                const cudalab::worker::Exchange& exchange,
                const cudalab::worker::InputFiles& inputs = {});

/// What a call did, once it has been judged.
Run end_call(cudalab::worker::Exchange exchange, const Scenario& scenario);

}  // namespace labkit::detail
