/// @file
/// Answers the debugger's questions about a launch that stands still.
#pragma once

#include "debugger/engine/moment.hpp"

namespace cudalab::debugger {

/// For any kind but those that run or copy the launch.
/// @throws sim::variables::Problem
Answer answer_to(const Question& question, const Moment& moment);

LaunchInfo info_of(const Moment& moment);

}  // namespace cudalab::debugger
