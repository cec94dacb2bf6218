/// @file
/// The simulator gives one result for one input, so its verdicts are remembered.
#pragma once

#include "base/installation.hpp"
#include "running/result.hpp"

namespace cudalab {

/// As judge(), for a job on the simulator that hides no tests. A verdict in which a busy or full
/// machine may have had a part is reached afresh each time, and so is one of an instructor's tests.
std::vector<TestOutcome> judge_unless_known(const Installation& installation,
                                            const Exercise& exercise, const worker::Job& job);

}  // namespace cudalab
