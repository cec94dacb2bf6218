#include <fmt/format.h>

#include "cli/commands.hpp"
#include "workbook/explanations.hpp"

namespace cudalab::cli {

ExitStatus explain(Context& context) {
    const report::Style& style = context.style;
    const Explanation explanation =
        cudalab::explain(context.installation.labs(), context.options.name);
    fmt::print("{}\n{}", style.paint(report::Style::bold, report::wrapped(explanation.title, "")),
               report::wrapped(explanation.meaning));
    if (!explanation.causes.empty()) fmt::print("\n  The usual causes:\n");
    for (const std::string& cause : explanation.causes)
        fmt::print("{}", report::wrapped(cause, "  - "));
    // A handout has only some of the labs.
    const std::vector<Exercise>& exercises = context.catalogue.exercises();
    const auto exercise = std::ranges::find(exercises, explanation.exercise, &Exercise::name);
    if (exercise != exercises.end()) {
        fmt::print("\n  Practise: {} check {}\n  Lesson:   {}\n", style.command, exercise->name,
                   report::shown(exercise->lesson));
    }
    return success;
}

}  // namespace cudalab::cli
