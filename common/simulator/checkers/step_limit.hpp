/// @file
/// Reports a launch that meets the step limit: a `timeout` if it shows no sign of ending, and
/// otherwise `unsupported`.
#pragma once

#include "simulator/checkers/finding_log.hpp"
#include "simulator/control.hpp"

namespace cudalab::sim {

/// @param host_is_stuck Whether the host code that launches the kernels shows no sign of ending.
std::unique_ptr<Observer> make_step_limit_checker(FindingLog& log, const Settings& settings,
                                                  bool (*host_is_stuck)());

}  // namespace cudalab::sim
