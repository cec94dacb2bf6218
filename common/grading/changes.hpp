/// @file
/// Which marks a regrade changed, and why.
#pragma once

#include "grading/marks.hpp"

namespace cudalab::grading {

/// Each student whose final mark or an exercise's differs, who is new, or who has gone.
std::vector<Change> changes_between(const std::vector<StudentMarks>& before,
                                    const std::vector<StudentMarks>& after);

}  // namespace cudalab::grading
