/// @file
/// Reads the times in a Moodle worksheet.
#pragma once

#include "grading/assignment.hpp"

namespace cudalab::grading {

/// Reads "Friday, 6 March 2026, 11:58 PM", "March 6, 2026 23:58" or "2026-03-06 23:58:30".
/// Anything else gives nothing, and so does 06/03/2026, which can be read in two ways.
/// @param utc_offset How far the sheet's clock is ahead of UTC.
std::optional<Time> time_in(const std::string& text, std::chrono::minutes utc_offset);

}  // namespace cudalab::grading
