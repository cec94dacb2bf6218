#include <fmt/format.h>

#include "cli/command.hpp"
#include "course/editor_settings.hpp"

namespace cudalab::cli {
namespace {

ExitStatus init(Context& context, const fs::path& folder) {
    const bool existed = Workspace::exists_at(folder);
    const Workspace workspace(folder, context.catalogue);
    write_editor_settings(workspace, context.installation);
    fmt::print(
        "{} {}. No file that was there has changed.\n"
        "To use it, work inside it, pass --workspace, or set CUDALAB_WORKSPACE.\n",
        existed ? "There is already a workspace in" : "Made a workspace in",
        fs::equivalent(workspace.folder(), ".") ? "this folder"
                                                : report::shown(workspace.folder()));
    return success;
}

std::vector<Option> describe(fs::path& folder) {
    return {{.name = "folder",
             .target = &folder,
             .help = "Where to make it",
             .required = true,
             .value = Value::not_empty}};
}

const Command init_command("init", "Make another workspace", Group::learning, describe, init);

}  // namespace
}  // namespace cudalab::cli
