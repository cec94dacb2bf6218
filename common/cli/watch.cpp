#include "watch/watch.hpp"

#include <fmt/format.h>
#include <unistd.h>

#include "base/errors.hpp"
#include "base/supervisor.hpp"
#include "cli/command.hpp"

namespace cudalab::cli {
namespace {

bool has_terminal() {
    const char* kind = std::getenv("TERM");
    return isatty(STDIN_FILENO) != 0 && isatty(STDOUT_FILENO) != 0 &&
           (kind == nullptr || std::string_view(kind) != "dumb");
}

ExitStatus watch_from(Context& context, const std::string& name) {
    const Exercise* first = name.empty() ? nullptr : context.catalogue.select(name).front();
    if (!has_terminal())
        throw UsageError("watch mode needs a terminal. `cudalab check` checks once.");
    Workspace& workspace = context.workspace();
    if (first == nullptr) first = &workspace.place();
    const Exercise& last = watch::watch({context.installation, context.catalogue, workspace,
                                         context.options.devices, context.style},
                                        *first);
    std::printf("You stopped at %s. %s carries on from there.\n", last.name.c_str(),
                context.style.command.c_str());
    return success;
}

std::vector<Option> describe(std::string& name) {
    return {{"name", &name, "An exercise or lab; by default, where you left off"}};
}

const Command watch_command("watch", "Check an exercise whenever it is saved", Group::learning,
                            describe, watch_from);

}  // namespace

ExitStatus watch_or_check(Context& context) {
    if (has_terminal()) return watch_from(context, "");
    continue_under_supervisor();
    return check_next(context);
}

}  // namespace cudalab::cli
