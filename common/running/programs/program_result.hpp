/// @file
/// The outcome of running a whole program.
#pragma once

#include "running/result.hpp"
#include "simulator/trace.hpp"

namespace cudalab {

/// How far the simulation of a program has got.
struct RunProgress {
    struct Forecast {
        double fraction = 0;
        double seconds_left = 0;
    };

    std::string kernel;  ///< Of the latest launch.
    std::uint64_t launches = 0;
    double seconds = 0;
    std::optional<Forecast> forecast;
};

/// Locations are absolute paths.
struct ProgramResult {
    std::optional<worker::Failure> build_error;
    std::optional<worker::Failure> compiler_warning;
    std::optional<worker::Failure> nan_origin;  ///< See ProgramOptions::traces_nan.
    std::optional<int> exit_code;  ///< Nothing if it crashed, was stopped, or never started.
    int signal = 0;                ///< The one that it crashed with.
    /// From the checked run, with the launches and lines of the counted run if there was one.
    sim::Trace trace;
    bool counted_traffic = false;
    /// For a profile that left blocks out: whether what the program printed is not shown, and
    /// whether it may have stopped short of later launches.
    /// @{
    bool withheld_output = false;
    bool ended_early = false;
    /// @}
    std::string gpu_name;    ///< Empty if no GPU ran it.
    std::string why_no_gpu;  ///< Empty if one did, or none was wanted.
    bool gpu_is_too_old = false;
    SourceLines source_lines;
    /// With ProgramOptions::draws: what happened, and the files that it mentions, by the names that
    /// nvcc saw. A page opens with the first.
    /// @{
    worker::Recording recording;
    std::vector<std::pair<std::string, SourceFile>> sources;
    /// @}

    /// Whether the program is known to be wrong.
    bool failed() const {
        const auto is_fault = [](const sim::Finding& finding) {
            return finding.severity == sim::Severity::error &&
                   finding.kind != sim::Kind::unsupported;
        };
        return build_error || signal != 0 || exit_code.value_or(0) != 0 ||
               std::ranges::any_of(trace.findings, is_fault);
    }
    /// Whether all of it was checked, and is right. A GPU's run does not make up for a check.
    bool passed() const {
        return !failed() && exit_code == 0 &&
               sim::find_kind(trace.findings, sim::Kind::unsupported) == nullptr;
    }
};

}  // namespace cudalab
