#include <fmt/format.h>

#include "cli/commands.hpp"

namespace cudalab::cli {

ExitStatus reset(Context& context) {
    const Exercise& exercise = context.chosen_exercise();
    const std::string answer = report::shown(context.workspace().answer(exercise));
    if (const auto backup = context.workspace().reset(exercise)) {
        fmt::print("{} is the starter again.\nYour version is saved as {}\n", answer,
                   report::shown(*backup));
    } else {
        fmt::print("{} is already the starter.\n", answer);
    }
    return success;
}

}  // namespace cudalab::cli
