#include <fmt/format.h>
#include <fmt/ranges.h>
#include <unistd.h>

#include "base/errors.hpp"
#include "cli/programs/live_wording.hpp"
#include "cli/programs/subject.hpp"
#include "cli/summaries.hpp"
#include "report/programs/program_json.hpp"
#include "report/programs/program_report.hpp"
#include "running/programs/program_runner.hpp"

namespace cudalab::cli {
namespace {

struct RunOptions {
    ProgramWords words;
    ProgramOptions program;
    std::string report;
    bool is_full = false;
};

/// The words name an exercise only if that is a program, and no file has the same name.
ProgramOptions program_named(Context& context, const RunOptions& options) {
    const ProgramWords& words = options.words;
    const fs::path first = fs::path(words.first + "/").lexically_normal().parent_path();
    const auto is_meant = [&](const Exercise& exercise) {
        return exercise.is_program && first.filename() == exercise.name &&
               !fs::is_regular_file(first);
    };
    if (std::ranges::any_of(context.catalogue.exercises(), is_meant)) {
        if (const std::optional<ChosenAnswer> answer = answer_named(context, words, ""))
            return as_program(context, *answer, words, options.program);
    }
    return words.applied_to(options.program, context.options);
}

using FileDates = std::map<fs::path, fs::file_time_type>;

/// Nothing, for an empty path.
FileDates dates_below(const fs::path& folder) {
    FileDates dates;
    std::error_code absent;
    for (const fs::directory_entry& entry : fs::recursive_directory_iterator(folder, absent)) {
        if (entry.is_regular_file(absent)) dates[entry.path()] = entry.last_write_time(absent);
    }
    return dates;
}

ExitStatus run_file(Context& context, const RunOptions& options) {
    ProgramOptions program = program_named(context, options);
    if (!options.report.empty() && is_file_of(program, options.report))
        throw UsageError("the report would overwrite the program.");
    if (options.is_full)
        program.limits.step_limit = program.limits.call_limit = std::uint64_t{1} << 60;
    context.style.colour = wants_colour(STDERR_FILENO);
    program.traces_nan = true;
    program.live_wording = live_wording(context.style);
    // An exercise's program runs in its own folder, so the learner is told where its files are.
    FileDates before = dates_below(program.folder);
    if (!program.folder.empty()) {
        std::string line = program.file;
        for (const std::string& word : program.arguments)
            line += word.find(' ') == std::string::npos ? " " + word : fmt::format(" {:?}", word);
        fmt::print(stderr, "In {}: {}\n", report::shown(program.folder), report::printable(line));
    }
    const ProgramResult result = run_program(context.installation, program);

    fmt::print(stderr, "{}", report::program_report(result, context.style));
    for (const auto& [file, date] : dates_below(program.folder)) {
        if (before[file] != date) fmt::print(stderr, "It wrote {}\n", report::shown(file));
    }
    if (!options.report.empty()) replace_file(options.report, report::program_as_json(result));
    if (result.passed()) return success;
    return result.failed() ? wrong_code : tool_fault;
}

std::vector<Option> describe(RunOptions& options) {
    ProgramOptions& program = options.program;
    const auto limit = [](const char* name, Option::Target target, const char* help,
                          double least = 1, Value value = Value::any) {
        return Option{.name = name,
                      .target = target,
                      .help = help,
                      .value = value,
                      .range = {{least, 1e15}},
                      .shows_default = true};
    };
    return options.words.with_options({
        {.name = "file",
         .target = &options.words.first,
         .help = "A source file of a CUDA program, the program that --build makes, or an exercise "
                 "that is a program",
         .required = true},
        {"--traffic", &program.counts_traffic,
         "Count memory traffic and divergent branches, by line"},
        {"--report", &options.report, "Also write the result to this file, as JSON"},
        {"--reference", &program.limits.is_reference,
         "Simulate with no short cuts: far slower, and for checking the simulator"},
        {.name = "--seed",
         .target = &program.limits.seed,
         .help = "Decides the order in which blocks and warps run",
         .shows_default = true},
        {"--full", &options.is_full,
         "Check all of the work, however long it takes, and not a sample"},
        limit("--max-steps", &program.limits.step_limit,
              "Work for all kernels; a step is about one instruction of one warp"),
        limit("--max-calls", &program.limits.call_limit, "CUDA calls"),
        limit("--max-seconds", &program.limits.host_seconds, "Processor time for host code", 1e-3),
        limit("--max-memory", &program.limits.memory_limit,
              "Memory for the simulated program, as in 2GiB", 1, Value::size_with_unit),
    });
}

const Command run_command("run", run_summary, Group::learning, describe, run_file);

}  // namespace
}  // namespace cudalab::cli
