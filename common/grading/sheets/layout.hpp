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
    std::string due;                   ///< The same. Moodle gives it if anyone has an override.
    std::string status;                ///< Moodle's, if the sheet is in English.
    /// Their Moodle group. In a translated sheet, each cell that may be it.
    std::vector<std::string> teams;
    bool is_draft = false;
    bool locked = false;  ///< The platform will not accept a new mark.
};

struct Layout {
    std::size_t mark_column = 0;
    std::string mark_heading;
    std::vector<Enrolled> students;
    std::string participant;  ///< The word before each id in a Moodle worksheet.
    /// What must not be imported again, because it would undo all that has changed since the
    /// export.
    std::vector<std::size_t> stale_columns;
    std::optional<std::size_t> comment_column;  ///< Of a Moodle worksheet.
};

/// An id without the ".0" that some programs give every number.
std::string without_decimals(const std::string& id);

/// @param column The heading of the marks. If it is empty, only one column may fit: the one with
/// the title, or else a lone one that holds no marks.
/// @param title The assignment's, which picks among the columns of a Canvas gradebook.
/// @param comments The heading of a Moodle worksheet's comments, or "" for the usual one.
/// @throws UsageError if the sheet is of neither kind, or the column is missing or in doubt.
Layout layout_of(const Sheet& sheet, const std::string& column, const std::string& title,
                 const std::string& comments);

}  // namespace cudalab::grading
