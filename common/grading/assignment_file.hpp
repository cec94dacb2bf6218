/// @file
/// Makes an assignment from a lab, or from the TOML file that describes one.
#pragma once

#include "grading/assignment.hpp"

namespace cudalab::grading {

/// A lab or one exercise, with its own points as weights and no deadline.
/// @throws UsageError, suggesting the nearest name.
Assignment assignment_for(const Catalogue& catalogue, const std::string& lab);

/// Paths in the file are relative to it.
/// @throws UsageError naming the line of a mistake.
Assignment read_assignment(const fs::path& file, const Catalogue& catalogue);

}  // namespace cudalab::grading
