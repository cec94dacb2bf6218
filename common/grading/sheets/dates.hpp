/// @file
/// Reads the times in a Moodle worksheet.
#pragma once

#include "grading/assignment.hpp"

namespace cudalab::grading {

/// Reads "Friday, 6 March 2026, 11:58 PM", "March 6, 2026 23:58" or "2026-03-06 23:58:30".
/// Anything else gives nothing, and so does 06/03/2026, which can be read in two ways.
/// @return As TimeZone::moments_at().
std::vector<Time> times_in(const std::string& text, const TimeZone& zone);

}  // namespace cudalab::grading
