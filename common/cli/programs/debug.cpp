#include <fmt/format.h>

#include "base/errors.hpp"
#include "cli/programs/subject.hpp"
#include "cli/summaries.hpp"
#include "debugger/adapter.hpp"
#include "debugger/subjects.hpp"
#include "debugger/terminal.hpp"

namespace cudalab::cli {
namespace {

struct DebugOptions {
    ProgramWords words;  ///< The first may be an exercise instead.
    std::string file;
    std::string test;
    fs::path input;
    bool speaks_dap = false;
    ProgramOptions program;
};

debugger::Subject subject_for(Context& context, const DebugOptions& options) {
    const std::optional<ChosenAnswer> answer = answer_named(context, options.words, options.file);
    if (answer && !options.words.has_arguments() &&
        (options.input.empty() || !answer->exercise.is_program)) {
        if (!options.input.empty())
            throw UsageError("--input is for a whole program, and not for an exercise.");
        return debugger::subject_of_answer(
            context.installation, answer->exercise,
            answer->file.empty() ? context.workspace().answer(answer->exercise) : answer->file,
            options.test, context.style);
    }
    if (!options.test.empty())
        throw UsageError("--test is for an exercise that is given no arguments and no input.");
    debugger::Subject subject = debugger::subject_of_program(
        context.installation,
        answer ? as_program(context, *answer, options.words, options.program)
               : options.words.applied_to(options.program, context.options),
        context.style);
    if (!options.input.empty()) subject.input = fs::absolute(options.input);
    return subject;
}

/// An editor's words take the place of the command line's.
DebugOptions with_launch(DebugOptions options, const debugger::LaunchRequest& launch) {
    if (!launch.program.empty()) {
        options.words = {launch.program, launch.files, launch.arguments, launch.build,
                         launch.nvcc_flags};
        options.file.clear();
    }
    if (!launch.test.empty()) options.test = launch.test;
    if (!launch.input.empty()) options.input = launch.input;
    return options;
}

ExitStatus debug(Context& context, const DebugOptions& options) try {
    if (options.speaks_dap) {
        context.style.colour = false;
        debugger::serve_editor([&](const debugger::LaunchRequest& launch) {
            return subject_for(context, with_launch(options, launch));
        });
    } else {
        debugger::debug_in_terminal(subject_for(context, options), context.style);
    }
    return success;
} catch (const debugger::Unbuilt& unbuilt) {
    fmt::print(stderr, "{}", unbuilt.report);
    return unbuilt.is_wrong ? wrong_code : tool_fault;
}

std::vector<Option> describe(DebugOptions& options) {
    return options.words.with_options({
        {"name", &options.words.first,
         "An exercise, or a program as for run; by default, the first exercise that is not done"},
        {.name = "--file",
         .target = &options.file,
         .help = "Debug this file or folder as the exercise's answer",
         .value = Value::existing_path},
        {.name = "--test",
         .target = &options.test,
         .help = "Words in the name of a test; by default, the first that fails",
         .value = Value::not_empty},
        {.name = "--input",
         .target = &options.input,
         .help = "The program's stdin. Ours carries the debugger's commands",
         .value = Value::existing_file},
        {.name = "--seed",
         .target = &options.program.limits.seed,
         .help = "Decides the order in which a program's blocks and warps run",
         .shows_default = true},
        {"--dap", &options.speaks_dap, "Speak the Debug Adapter Protocol, for an editor"},
    });
}

const Command debug_command("debug", debug_summary, Group::learning, describe, debug);

}  // namespace
}  // namespace cudalab::cli
