#include <fmt/format.h>

#include "cli/command.hpp"
#include "course/answer.hpp"

namespace cudalab::cli {
namespace {

ExitStatus solution(Context& context, const std::string& name) {
    const Exercise& exercise = context.chosen_exercise(name);
    if (!fs::exists(exercise.solution)) {
        fmt::print(stderr,
                   "This copy of the workbook comes without a solution to {0}, so that the work\n"
                   "stays yours. If you are stuck, try `{1} hint {0}`, or ask your instructor.\n",
                   exercise.name, context.style.command);
        return bad_usage;
    }
    fmt::print("{}", read_answer(exercise, exercise.solution).text);
    return success;
}

const Command solution_command("solution", "Print the reference solution", Group::learning,
                               exercise_name, solution);

}  // namespace
}  // namespace cudalab::cli
