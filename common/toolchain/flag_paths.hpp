/// @file
/// Finds the paths among a user's flags for nvcc, which does not run in the user's folder.
#pragma once

#include <functional>
#include <vector>

#include "base/files.hpp"

namespace cudalab {

/// The same flags, with `rename(folder)` in place of each folder that they name, and of the folder
/// of each file that they name by a relative path.
std::vector<std::string> with_folders_renamed(
    const std::vector<std::string>& given,
    const std::function<std::string(const fs::path&)>& rename);

}  // namespace cudalab
