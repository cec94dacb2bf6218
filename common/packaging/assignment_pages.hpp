/// @file
/// What a handout tells students about an assignment: its exercises, their marks and the deadline.
#pragma once

#include "grading/assignment.hpp"

namespace cudalab::grading {

/// How one of its tasks was set, for `cudalab list`.
Exercise::Setting setting_of(const Assignment& assignment, const Task& task);

/// Writes a page for each into `assignments/`, named after its title, so that the pages of later
/// handouts join them.
/// @throws UsageError if two have the same title.
void write_assignment_pages(const std::vector<Assignment>& assignments, const fs::path& handout);

}  // namespace cudalab::grading
