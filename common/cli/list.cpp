#include <fmt/format.h>

#include "cli/commands.hpp"
#include "report/json.hpp"

namespace cudalab::cli {

ExitStatus list(Context& context) {
    const Workspace& workspace = context.workspace();
    const std::string& name = context.options.name;
    const std::string lab = name.empty() ? "" : context.catalogue.select(name).front()->lab;
    std::vector<report::Standing> standings;
    for (const Exercise& exercise : context.catalogue.exercises()) {
        if (!lab.empty() && exercise.lab != lab) continue;
        standings.push_back({&exercise, workspace.answer(exercise), workspace.is_done(exercise)});
    }
    fmt::print("{}", context.options.json ? report::course_as_json(standings)
                                          : report::course_list(standings, context.style));
    return success;
}

}  // namespace cudalab::cli
