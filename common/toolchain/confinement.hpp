/// @file
/// The hook through which a grader keeps answers that it does not trust away from everything else.
#pragma once

#include "base/process.hpp"
#include "worker/job.hpp"

namespace cudalab {

class Confinement {
public:
    virtual ~Confinement() = default;

    /// Runs a compiler, named by its full path. Besides the toolchain, it can use only `scratch`,
    /// and read what the links directly inside `scratch` lead to.
    /// @throws ToolError if it failed through no fault of what it was compiling.
    virtual Finished compile(const Command& command, const fs::path& scratch) const = 0;

    /// Makes the job's workers start confined.
    virtual void confine(worker::Job& job) const = 0;
};

}  // namespace cudalab
