/// @file
/// The text for the comments column of a Moodle worksheet, which Moodle shows as HTML.
#pragma once

#include "grading/marks.hpp"

namespace cudalab::grading {

/// A cell with the student's marks in it. What staff wrote there is kept, and what an earlier
/// grading wrote is replaced, unless staff have edited it.
std::string with_comment(const std::string& cell, const StudentMarks& marks, double max_score);

/// Whether a cell holds an earlier grading's comment that is no longer as it was written.
bool has_edited_comment(const std::string& cell);

}  // namespace cudalab::grading
