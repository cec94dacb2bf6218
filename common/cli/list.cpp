#include <fmt/format.h>

#include "cli/command.hpp"
#include "report/json.hpp"

namespace cudalab::cli {
namespace {

struct ListOptions {
    std::string lab;
    bool json = false;
};

ExitStatus list(Context& context, const ListOptions& options) {
    const Workspace& workspace = context.workspace();
    const std::string lab =
        options.lab.empty() ? "" : context.catalogue.select(options.lab).front()->lab;
    std::vector<report::Standing> standings;
    for (const Exercise& exercise : context.catalogue.exercises()) {
        if (!lab.empty() && exercise.lab != lab) continue;
        standings.push_back({&exercise, workspace.answer(exercise), workspace.is_done(exercise)});
    }
    fmt::print("{}", options.json ? report::course_as_json(standings)
                                  : report::course_list(standings, context.style));
    return success;
}

std::vector<Option> describe(ListOptions& options) {
    return {{"lab", &options.lab, "Only this lab"},
            {"--json", &options.json, "Print the list as JSON"}};
}

const Command list_command("list", "Show the exercises and your progress", Group::learning,
                           describe, list);

}  // namespace
}  // namespace cudalab::cli
