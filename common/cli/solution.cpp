#include <fmt/format.h>

#include "cli/commands.hpp"

namespace cudalab::cli {

ExitStatus solution(Context& context) {
    const Exercise& exercise = context.chosen_exercise();
    if (!fs::exists(exercise.solution)) {
        fmt::print(stderr,
                   "This copy of the workbook comes without a solution to {0}, so that the work\n"
                   "stays yours. If you are stuck, try `{1} hint {0}`, or ask your instructor.\n",
                   exercise.name, context.style.command);
        return bad_usage;
    }
    fmt::print("{}", read_file(exercise.solution));
    return success;
}

}  // namespace cudalab::cli
