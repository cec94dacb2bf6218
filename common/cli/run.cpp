#include <fmt/format.h>
#include <unistd.h>

#include "cli/commands.hpp"
#include "report/json.hpp"
#include "report/program_report.hpp"
#include "workbook/errors.hpp"

namespace cudalab::cli {

ExitStatus run(Context& context) {
    const Options& options = context.options;
    if (!options.report.empty() &&
        fs::weakly_canonical(options.report) == fs::weakly_canonical(options.program.file)) {
        throw UsageError("the report would overwrite the program.");
    }
    ProgramOptions program = options.program;
    program.devices = options.devices;
    const ProgramResult result = run_program(context.installation, program);

    context.style.colour = wants_colour(STDERR_FILENO);
    fmt::print(stderr, "{}", report::program_report(result, context.style));
    if (!options.report.empty())
        replace_file(fs::absolute(options.report), report::program_as_json(result));
    if (result.passed()) return success;
    return result.failed() ? wrong_code : tool_fault;
}

}  // namespace cudalab::cli
