#include <unistd.h>

#include "cli/commands.hpp"
#include "workbook/errors.hpp"

namespace cudalab::cli {
namespace {

fs::path default_workspace(const Installation& installation) {
    for (fs::path folder = fs::current_path(); folder != folder.root_path();
         folder = folder.parent_path()) {
        if (Workspace::exists_at(folder)) return folder;
    }
    return installation.checkout() / "my-labs";
}

}  // namespace

Context::Context(Options options) : options(std::move(options)) {
    const char* no_colour = std::getenv("NO_COLOR");
    style.colour = isatty(STDOUT_FILENO) != 0 && (no_colour == nullptr || *no_colour == '\0');
    if (installation.checkout() == fs::current_path()) style.command = "./cudalab";
}

Workspace& Context::workspace() {
    if (workspace_) return *workspace_;
    return workspace_.emplace(
        options.workspace.empty() ? default_workspace(installation) : fs::path(options.workspace),
        catalogue);
}

const Exercise& Context::chosen_exercise() {
    if (!options.name.empty()) return catalogue.exercise(options.name);
    if (const Exercise* next = workspace().next_to_do()) return *next;
    throw UsageError("every exercise is done, so name the one that you mean.");
}

}  // namespace cudalab::cli
