/// @file
/// Which marks a regrade changed, and why.
#pragma once

#include "grading/marks.hpp"

namespace cudalab::grading {

/// Each student whose final mark or an exercise's differs, who is new, or who has gone.
std::vector<Change> changes_between(const std::vector<StudentMarks>& before,
                                    const std::vector<StudentMarks>& after);

/// Which files differ between two versions, as a clause; or "". An exercise is named only if its
/// own answer has changed.
std::string change_in_files(const FileVersions& then, const FileVersions& now);

}  // namespace cudalab::grading
