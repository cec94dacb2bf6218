/// @file
/// Runs a whole CUDA program's `main` in a worker, on the simulator or on a GPU.
#pragma once

#include "labkit/worker_process.hpp"
#include "support/support.hpp"

namespace cudalab::testing {

struct ProgramRun {
    std::string output;  ///< What it printed before `main` returned.
    std::string errors;
    int exit_code = 0;  ///< 128 + N after signal N.
    std::vector<sim::Finding> findings;
};

struct ProgramOptions {
    bool on_gpu = false;
    std::vector<std::string> flags;  ///< For nvcc.
    sim::Settings settings;
};

/// The program is compiled as `program.cu`. The test fails if it does not compile or load.
ProgramRun run_program(const std::string& text, ProgramOptions options = {});

/// Findings as text, for a failed test to show.
std::string listed(const std::vector<sim::Finding>& findings);

}  // namespace cudalab::testing
