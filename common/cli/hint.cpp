#include <fmt/format.h>

#include "cli/commands.hpp"

namespace cudalab::cli {

ExitStatus hint(Context& context) {
    const Exercise& exercise = context.chosen_exercise();
    const std::size_t revealed = context.workspace().reveal_hint(exercise);
    for (std::size_t at = 0; at < revealed; ++at) {
        const std::string heading =
            fmt::format("Hint {} of {} for {}", at + 1, exercise.hints.size(), exercise.name);
        fmt::print("{}\n{}\n", context.style.paint(report::Style::bold, heading),
                   report::wrapped(exercise.hints[at]));
    }
    if (revealed < exercise.hints.size()) {
        fmt::print("For another: {} hint {}\n", context.style.command, exercise.name);
    } else if (!fs::exists(exercise.solution)) {
        fmt::print("There are no more hints. The lesson is {}\n", report::shown(exercise.lesson));
    } else {
        fmt::print("There are no more hints. For the answer: {} solution {}\n",
                   context.style.command, exercise.name);
    }
    return success;
}

}  // namespace cudalab::cli
