/// @file
/// Works out whose each submission is, and gives a group's work to all of its members.
#pragma once

#include "grading/sheets/gradebook.hpp"

namespace cudalab::grading {

/// Afterwards each submission is one student's, with any times that the gradebook gives.
/// @param groups A file of who works with whom, or an empty path.
/// @param gradebook May be null.
/// @throws UsageError if either file is faulty, or does not fit the download.
void settle_authors(Download& download, const Assignment& assignment, const fs::path& groups,
                    const Gradebook* gradebook);

}  // namespace cudalab::grading
