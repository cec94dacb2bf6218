#include <fmt/format.h>

#include "cli/command.hpp"

namespace cudalab::cli {
namespace {

ExitStatus reset(Context& context, const std::string& name) {
    const Exercise& exercise = context.chosen_exercise(name);
    const std::string answer = report::shown(context.workspace().answer(exercise));
    if (const auto backup = context.workspace().reset(exercise)) {
        fmt::print("{} is the starter again.\nYour version is saved as {}\n", answer,
                   report::shown(*backup));
    } else {
        fmt::print("{} is already the starter.\n", answer);
    }
    return success;
}

const Command reset_command("reset", "Put the starter back, and keep a backup of your answer",
                            Group::learning, exercise_name, reset);

}  // namespace
}  // namespace cudalab::cli
