/// @file
/// Spreads grading over a Slurm job array. Verdicts come back as files, so it needs no accounting.
#pragma once

#include "grading/store.hpp"

namespace cudalab::grading {

/// Told how much is done, and what the rest is waiting for, if anything.
using Progress = std::function<void(std::size_t done, std::size_t total, const std::string& note)>;

struct JobArray {
    std::vector<std::string> command;         ///< What each task runs, by absolute paths.
    std::vector<std::string> sbatch_options;  ///< Passed through.
    std::size_t tasks = 0;                    ///< 0 chooses from the amount of work.
};

/// Submits the work and waits. What a task leaves undone is submitted again, until all has a
/// verdict or three arrays in a row have achieved nothing.
/// @return Why some is still undone, or "".
/// @throws UsageError if sbatch refuses, and ToolError if Slurm is absent or stays silent.
std::string work_on_slurm(const JobArray& array, std::vector<Work> work, const Store& store,
                          const Progress& progress);

/// The part of the store's plan that falls to the array task that this process is.
/// @throws UsageError if it is not one.
std::vector<Work> share_of_this_task(const Store& store);

}  // namespace cudalab::grading
