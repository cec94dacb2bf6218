#include "running/programs/profiling.hpp"

#include <deque>

#include "base/errors.hpp"
#include "running/checker.hpp"
#include "simulator/demangling.hpp"

namespace cudalab {
namespace {

ProgramResult profile_timing_code(const Installation& installation, const Exercise& exercise,
                                  const Answer& answer, const ProgramOptions& options) {
    SourceMap sources = sources_of(exercise, answer, exercise.timing);
    sources.files.at(exercise.timing.filename()).text +=
        "\nint main() { labkit::timing::is_profiled = true; labkit_measure(); }\n";
    const Plan plan{.subject = Plan::Subject::program,
                    .sources = sources,
                    .counts_traffic = true,
                    .is_checked = false,
                    .card = options.card};
    ProgramResult result = run_program(installation, options, plan);
    // The kit's own kernels make the input, and the timing code prints nothing.
    std::erase_if(result.trace.launches, [](const sim::LaunchRecord& launch) {
        return demangled(launch.symbol).find("labkit::") != std::string::npos;
    });
    result.withheld_output = result.ended_early = result.trace.host_read_uncomputed = false;
    return result;
}

}  // namespace

ProgramResult profile_answer(const Installation& installation, Exercise exercise,
                             const fs::path& file, ProgramOptions options) {
    const Answer answer = read_answer(exercise, file);
    if (!answer.problem.empty()) throw UsageError(file.string() + ": " + answer.problem);
    options.file = file;
    exercise.card = options.card;
    exercise.counts_traffic = true;
    const bool is_timed = !exercise.timing.empty();
    CheckResult checked =
        Checker(installation, Devices::cpu)
            .check(exercise, file, {.draws = !is_timed, .prefers_large_call = true});
    ProgramResult result{.source_lines = checked.source_lines};
    if (!checked.compiled) {
        result.build_error = checked.first_problem()->result.failure;
        return result;
    }
    // The timing code runs at a size at which a mistake would be slow to show.
    const std::vector<sim::Finding> findings = checked.findings();
    if (!findings.empty() && findings.front().severity == sim::Severity::error) {
        result.trace.findings = {findings.front()};
        return result;
    }
    if (is_timed) return profile_timing_code(installation, exercise, answer, options);

    for (TestOutcome& test : checked.tests) {
        if (test.result.recording.call.empty()) continue;
        result.recording = std::move(test.result.recording);
        result.trace.launches = std::move(result.recording.launches);
        result.trace.lines = std::move(result.recording.lines);
    }
    result.counted_traffic = true;
    result.exit_code = 0;
    return result;
}

void add_measured_times(std::vector<sim::LaunchRecord>& simulated,
                        const std::vector<sim::LaunchRecord>& timed) {
    // A mangled name can differ between two builds of one file.
    const auto key = [](const sim::LaunchRecord& launch, bool with_name) {
        return std::tuple(with_name ? demangled(launch.symbol) : "", launch.shape.grid,
                          launch.shape.block);
    };
    const bool has_names = !timed.empty() && !timed.front().symbol.empty();
    std::map<std::tuple<std::string, sim::Dim, sim::Dim>, std::deque<std::optional<double>>> times;
    for (const sim::LaunchRecord& launch : timed)
        times[key(launch, has_names)].push_back(launch.measured_ms);
    for (sim::LaunchRecord& launch : simulated) {
        auto& left = times[key(launch, has_names)];
        if (left.empty()) continue;
        launch.measured_ms = left.front();
        left.pop_front();
    }
}

}  // namespace cudalab
