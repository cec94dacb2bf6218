/// @file
/// Runs any CUDA program under the checkers, and on a GPU if there is one.
#pragma once

#include "running/pipeline.hpp"
#include "running/programs/live_output.hpp"
#include "running/programs/program_result.hpp"
#include "simulator/control.hpp"

namespace cudalab {

struct ProgramOptions {
    fs::path file;  ///< A source, or what `build_command` makes. It is the program's own name.
    std::vector<fs::path> more_files;
    std::optional<std::string> build_command;  ///< For a shell, in the current folder.
    std::vector<std::string> arguments;
    std::vector<std::string> nvcc_flags;
    Devices devices = Devices::automatic;
    const sim::Card* card = &sim::default_card;
    bool counts_traffic = false;
    /// Count each launch's costs in place of checking it, and time it if there is a GPU.
    bool profiles = false;
    /// Record it for a picture. Its output then goes into the recording, and not to ours.
    bool draws = false;
    /// If it prints a NaN or an infinity, run it again to find where that was made.
    bool traces_nan = false;
    /// Compile for the GPU as a bare `nvcc` would, and not for the card that is there.
    bool default_architecture = false;
    sim::Settings limits{.step_limit = 10'000'000'000,
                         .call_limit = 5'000'000,
                         .host_seconds = 30,
                         .memory_limit = std::uint64_t{16} << 30};
    /// With this, a long simulation shows its progress and its findings on stderr as it goes.
    std::optional<LiveWording> live_wording;
    /// For an exercise's program: what to build in place of `file`, and where it runs.
    /// @{
    std::optional<SourceMap> sources;
    fs::path folder;
    /// @}
};

/// The program reads our stdin and writes our stdout and stderr. With a GPU those are the GPU
/// run's, and the findings are the simulator's.
/// @throws UsageError if the file cannot be read, and ToolError if the machine is at fault.
ProgramResult run_program(const Installation& installation, const ProgramOptions& options);
/// The same, for sources that are not the files which the options name.
ProgramResult run_program(const Installation& installation, const ProgramOptions& options,
                          const Plan& plan);

}  // namespace cudalab
