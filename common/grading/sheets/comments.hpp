/// @file
/// The text for the comments column of a Moodle worksheet, which Moodle shows as HTML.
#pragma once

#include "grading/marks.hpp"

namespace cudalab::grading {

/// A cell with the student's marks in it. What staff wrote there is kept, and what an earlier
/// grading wrote is replaced.
std::string with_comment(const std::string& cell, const StudentMarks& marks, double max_score);

}  // namespace cudalab::grading
