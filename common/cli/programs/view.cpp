#include <fmt/format.h>
#include <unistd.h>

#include "base/errors.hpp"
#include "cli/programs/live_wording.hpp"
#include "cli/programs/subject.hpp"
#include "cli/summaries.hpp"
#include "report/programs/program_report.hpp"
#include "report/programs/view_page.hpp"
#include "running/programs/program_runner.hpp"
#include "toolchain/flag_paths.hpp"

namespace cudalab::cli {
namespace {

struct ViewOptions {
    ProgramWords words;  ///< The first may be an exercise instead.
    std::string file;
    std::string out;
    ProgramOptions program;
};

/// Where the page goes. Only a page from an earlier `view` is replaced without being named.
fs::path page_path(const ViewOptions& options, const fs::path& source, const fs::path& usual) {
    const fs::path page = fs::absolute(options.out.empty() ? usual : fs::path(options.out));
    if (fs::is_directory(page) || !page.has_filename())
        throw UsageError(fmt::format("{} is a folder. Name the page itself, as in --out page.html.",
                                     report::shown(page)));
    if (kind_of_file(page) != FileKind::other ||
        fs::weakly_canonical(page) == fs::weakly_canonical(source))
        throw UsageError(
            "the page would take the place of a CUDA source. Name another with --out.");
    if (options.out.empty() && fs::exists(page) && !report::is_view_page(read_file(page)))
        throw UsageError(
            fmt::format("{} exists, and is not one of view's pages. Name another with --out.",
                        report::shown(page)));
    return page.lexically_normal();
}

ExitStatus deliver(const fs::path& page, const std::string& text) {
    replace_file(page, text);
    fmt::print(stderr, "Open this page in a browser:\n");
    fmt::print("{}\n", report::printable(page.string()));
    return success;
}

ExitStatus view_answer(Context& context, const ViewOptions& options, Exercise exercise,
                       fs::path answer) {
    const bool in_workspace = answer.empty();
    if (in_workspace) answer = context.workspace().answer(exercise);
    fs::path usual = in_workspace ? answer : answer.filename();
    if (!in_workspace && exercise.is_folder()) usual = exercise.name;
    const fs::path page = page_path(options, answer, usual.replace_extension(".html"));
    exercise.counts_traffic = true;
    const CheckResult result =
        Checker(context.installation, Devices::cpu).check(exercise, answer, {.draws = true});
    if (result.compiled) return deliver(page, report::view_page(result));
    fmt::print(stderr, "{}", report::full_report(result, context.style));
    return result.failed() ? wrong_code : tool_fault;
}

ExitStatus view_program(Context& context, const ViewOptions& options, ProgramOptions program) {
    program.devices = Devices::cpu;
    program.counts_traffic = program.draws = true;
    program.live_wording = live_wording(context.style);
    const fs::path page =
        page_path(options, program.file, program.file.filename().replace_extension(".html"));
    const ProgramResult result = run_program(context.installation, program);
    if (!result.build_error && !result.sources.empty())
        return deliver(page, report::view_page(result, *program.card));
    fmt::print(stderr, "{}", report::program_report(result, context.style));
    return result.failed() ? wrong_code : tool_fault;
}

ExitStatus view(Context& context, const ViewOptions& options) {
    context.style.colour = wants_colour(STDERR_FILENO);
    const std::optional<ChosenAnswer> answer = answer_named(context, options.words, options.file);
    if (answer && !options.words.has_arguments())
        return view_answer(context, options, answer->exercise, answer->file);
    return view_program(context, options,
                        answer ? as_program(context, *answer, options.words, options.program)
                               : options.words.applied_to(options.program, context.options));
}

std::vector<Option> describe(ViewOptions& options) {
    return options.words.with_options({
        {"name", &options.words.first,
         "An exercise, or a program as for run; by default, the first exercise that is not done"},
        {.name = "--file",
         .target = &options.file,
         .help = "Draw this file or folder as the exercise's answer",
         .value = Value::existing_path},
        {"--out", &options.out, "The page to write; by default, NAME.html"},
    });
}

const Command view_command("view", view_summary, Group::learning, describe, view);

}  // namespace
}  // namespace cudalab::cli
