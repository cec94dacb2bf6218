#include <fmt/format.h>
#include <unistd.h>

#include "base/errors.hpp"
#include "cli/programs/live_wording.hpp"
#include "cli/programs/subject.hpp"
#include "cli/summaries.hpp"
#include "report/programs/profile_report.hpp"
#include "report/programs/program_json.hpp"
#include "running/programs/profiling.hpp"

namespace cudalab::cli {
namespace {

struct ProfileOptions {
    ProgramWords words;
    std::string file;
    std::string report;
    bool is_full = false;
};

ExitStatus profile_subject(Context& context, const ProfileOptions& options) {
    // A tenth of run's, since the blocks that are not counted only give the program its results.
    constexpr std::uint64_t usual_step_limit = 1'000'000'000;
    context.style.colour = wants_colour(STDERR_FILENO);
    const std::optional<ChosenAnswer> answer = answer_named(context, options.words, options.file);
    ProgramOptions program{.devices = context.options.devices, .profiles = true};
    program.limits.step_limit = options.is_full ? std::uint64_t{1} << 60 : usual_step_limit;
    program.live_wording = live_wording(context.style);
    // Its tests give a program an input, if nothing else does.
    const bool is_by_hand = answer && answer->exercise.is_program &&
                            (options.words.has_arguments() || !answer->exercise.arguments.empty());
    if (is_by_hand) {
        program = as_program(context, *answer, options.words, program);
    } else if (answer) {
        program.card = answer->exercise.card;
        program.file =
            answer->file.empty() ? context.workspace().answer(answer->exercise) : answer->file;
    } else {
        program = options.words.applied_to(program, context.options);
    }
    if (!options.report.empty() && is_file_of(program, options.report))
        throw UsageError("the report would overwrite the program.");

    const ProgramResult result =
        answer && !is_by_hand
            ? profile_answer(context.installation, answer->exercise, program.file, program)
            : run_program(context.installation, program);
    fmt::print(stderr, "{}", report::profile_report(result, *program.card, context.style));
    if (!options.report.empty())
        replace_file(options.report, report::program_as_json(result, program.card));
    if (result.failed()) return wrong_code;
    return sim::find_kind(result.trace.findings, sim::Kind::unsupported) == nullptr ? success
                                                                                    : tool_fault;
}

std::vector<Option> describe(ProfileOptions& options) {
    return options.words.with_options({
        {"name", &options.words.first,
         "An exercise, or a program as for run; by default, the first exercise that is not done"},
        {.name = "--file",
         .target = &options.file,
         .help = "Profile this file or folder as the exercise's answer",
         .value = Value::existing_path},
        {"--report", &options.report, "Also write the profile to this file, as JSON"},
        {"--full", &options.is_full,
         "Run every block, however long it takes, so that the program has its results"},
    });
}

const Command profile_command("profile", profile_summary, Group::learning, describe,
                              profile_subject);

}  // namespace
}  // namespace cudalab::cli
