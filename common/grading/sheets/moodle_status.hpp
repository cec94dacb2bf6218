/// @file
/// Reads the Status cell of a Moodle worksheet, whose parts are joined by " - ".
#pragma once

#include "grading/assignment.hpp"

namespace cudalab::grading {

struct MoodleStatus {
    bool is_late = false;
    std::optional<std::chrono::seconds> late_by;  ///< Moodle rounds it down, by up to an hour.
    std::string extension;                        ///< Its date, in the sheet's words.
    bool shows_due_date = false;  ///< It says something that needs the assignment to have one.
};

/// Reads a cell such as "Submitted for grading - 1 day 2 hours late - Extension granted until:
/// ...".
MoodleStatus moodle_status(const std::string& cell);

/// Whether a cell says that the work was never submitted, or has been opened again for changes.
bool says_draft(const std::string& cell);

/// Whether a cell is "No", in one of Moodle's commoner languages.
bool says_no(const std::string& cell);

}  // namespace cudalab::grading
