/// @file
/// Times an answer on a GPU, beside the starter and the reference. Time never affects a mark.
#pragma once

#include "running/pipeline.hpp"
#include "running/result.hpp"

namespace cudalab {

/// Whether an answer is safe to run at full size and gives the right results, so that its time
/// means something. It may still be over its budget.
bool is_worth_timing(const CheckResult& result);

/// Runs the exercise's timing file on the starter, the answer and, if it is here, the reference.
/// @param pipeline It must have a GPU.
std::vector<Timing> time_on_gpu(const Pipeline& pipeline, const Exercise& exercise,
                                const Answer& answer);

}  // namespace cudalab
