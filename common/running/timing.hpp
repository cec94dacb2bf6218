/// @file
/// Times an answer on a GPU, beside the starter and the reference. Time never affects a mark.
#pragma once

#include "running/result.hpp"
#include "toolchain/compiler.hpp"

namespace cudalab {

/// Whether an answer is safe to run at full size and gives the right results, so that its time
/// means something. It may still be over its budget.
bool is_worth_timing(const CheckResult& result);

/// Runs the exercise's timing file on the starter, the answer and, if it is here, the reference.
/// @param job Names the worker and the GPU's runtime.
std::vector<Timing> time_on_gpu(const CheckResult& result, const Compiler& compiler,
                                const GpuTarget& gpu, labkit::Job job);

}  // namespace cudalab
