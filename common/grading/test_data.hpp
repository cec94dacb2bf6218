/// @file
/// The data files that an instructor's test may read, on which its verdicts then depend.
#pragma once

#include <set>
#include <vector>

#include "base/files.hpp"

namespace cudalab::grading {

/// None, unless the sources can open a file. Then every file in or below their folders, and every
/// file or folder that one of their strings names, itself or through an environment variable.
/// Too many only cost a regrade some time.
std::set<fs::path> data_files_of(const std::vector<fs::path>& sources);

}  // namespace cudalab::grading
