/// @file
/// How a test asks the runner to run a program. Request::name is the program's own name, and each
/// of Request::arguments holds the bytes of one further word.
#pragma once

#include "worker/job.hpp"

namespace cudalab::worker {

/// Whether a job's worker is the runner, which runs one program and calls no functions.
inline bool runs_programs(const Job& job) {
    return job.worker.ends_with("/cudalab-runner");
}

/// The file, in the folder where it runs, that is the program's stdin.
inline constexpr const char* stdin_file = ".cudalab-stdin";

}  // namespace cudalab::worker
