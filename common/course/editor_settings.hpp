/// @file
/// What clangd and VS Code need in order to understand and debug a workspace's `.cu` files.
#pragma once

#include "base/installation.hpp"
#include "course/workspace.hpp"

namespace cudalab {

/// Creates the settings files that the workspace lacks, and never changes one that is there. They
/// name no path of this machine: those are in `.cudalab/editors`, which is kept up to date, as the
/// extension for VS Code is.
void write_editor_settings(const Workspace& workspace, const Installation& installation);

}  // namespace cudalab
