/// @file
/// Runs an exercise's tests on one device, the hidden ones apart from the rest.
#pragma once

#include "base/installation.hpp"
#include "running/result.hpp"

namespace cudalab {

/// Tests whose inputs a learner must not see. They run last and in workers of their own, so that an
/// answer cannot carry an input into a visible test's message.
struct HiddenTests {
    std::vector<std::string> names;  ///< Some of the exercise's own tests.
    std::vector<fs::path> files;     ///< Further Catch2 files. Their points add to the exercise's.
};

/// Sets each outcome's `result` and `hidden`.
/// @throws UsageError if an instructor's tests do not fit their exercise; ToolError if ours do not.
std::vector<TestOutcome> judge(const Installation& installation, const Exercise& exercise,
                               const HiddenTests& hidden, worker::Job job);

}  // namespace cudalab
