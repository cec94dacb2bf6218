#include <fmt/format.h>

#include "cli/commands.hpp"
#include "workbook/editor_settings.hpp"

namespace cudalab::cli {

ExitStatus init(Context& context) {
    const bool existed = Workspace::exists_at(context.options.name);
    const Workspace workspace(context.options.name, context.catalogue);
    write_editor_settings(workspace, context.installation);
    fmt::print(
        "{} {}. No file that was there has changed.\n"
        "To use it, work inside it, pass --workspace, or set CUDALAB_WORKSPACE.\n",
        existed ? "There is already a workspace in" : "Made a workspace in",
        report::shown(workspace.folder()));
    return success;
}

}  // namespace cudalab::cli
