/// @file
/// Where a Canvas gradebook or a Moodle grading worksheet keeps its students and their marks.
#pragma once

#include "grading/sheets/csv.hpp"

namespace cudalab::grading {

/// One student's row.
struct Enrolled {
    std::size_t row = 0;  ///< An index into Sheet::rows().
    std::string id;       ///< The number that the platform puts in a download's file names.
    std::string name;
    std::vector<std::string> aliases;  ///< Logins and addresses, which a folder may be named for.
    std::optional<double> maximum;     ///< What full marks are; nothing if the sheet gives none.
    std::string handed_in;             ///< When, in the sheet's words; may be empty.
    bool late = false;
    bool locked = false;  ///< The platform will not accept a new mark.
};

struct Layout {
    std::size_t mark_column = 0;
    std::string mark_heading;
    std::vector<Enrolled> students;
};

/// @param column The heading of the marks. If it is empty, only one column may fit.
/// @param title The assignment's, which picks among the columns of a Canvas gradebook.
/// @throws UsageError if the sheet is of neither kind, or the column is missing or in doubt.
Layout layout_of(const Sheet& sheet, const std::string& column, const std::string& title);

}  // namespace cudalab::grading
