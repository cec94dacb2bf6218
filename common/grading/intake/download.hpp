/// @file
/// Finds each student's answers in a folder or zip, as a person or a platform laid it out.
#pragma once

#include "grading/submission.hpp"

namespace cudalab::grading {

/// Reads a folder of student folders or zips, or a Canvas or Moodle download, zipped or not.
/// Each answer is copied below `scratch`, as `N/EXERCISE.cu`. No student's file makes it throw.
/// @throws UsageError if `source` cannot be read, or holds no student's work.
Download find_submissions(const fs::path& source, const Assignment& assignment,
                          const fs::path& scratch);

}  // namespace cudalab::grading
