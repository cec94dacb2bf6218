/// @file
/// Reads one `lab.toml`.
#pragma once

#include "workbook/catalogue.hpp"

namespace cudalab {

/// @param solutions The folder that holds this lab's solutions.
/// @throws UsageError naming the line of a mistake.
std::vector<Exercise> read_lab_file(const fs::path& file, const fs::path& solutions);

}  // namespace cudalab
