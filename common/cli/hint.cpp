#include <fmt/format.h>

#include "cli/command.hpp"

namespace cudalab::cli {
namespace {

ExitStatus hint(Context& context, const std::string& name) {
    const Exercise& exercise = context.chosen_exercise(name);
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

const Command hint_command("hint", "Show one more hint", Group::learning, exercise_name, hint);

}  // namespace
}  // namespace cudalab::cli
