/// @file
/// From the tests' marks to the gradebook's: late penalties, and the instructor's own decisions.
#pragma once

#include "grading/marks.hpp"

namespace cudalab::grading {

/// One row of `adjustments.csv`.
struct Adjustment {
    std::size_t line = 0;
    std::string student;              ///< An id, a team, or a name that only one student has.
    std::optional<double> extension;  ///< In days.
    std::optional<double> days_late;  ///< For a download that gives no times.
    Score mark;                       ///< Replaces the exercise's mark, or else the final one.
    std::string exercise;
    std::string reason;
};

/// The text of an `adjustments.csv` with no rows.
inline constexpr std::string_view no_adjustments =
    "student,extension,days_late,exercise,mark,reason\n";

/// The submission with this id, or else all those of students with this name, or else a team's.
std::vector<const Submission*> submissions_of(const Download& download, const std::string& who);

/// By student id.
using Adjustments = std::map<std::string, std::vector<Adjustment>>;

/// A row that names nobody in the download is added to its notices.
/// @throws UsageError naming the line of a mistake.
Adjustments read_adjustments(const fs::path& file, const Assignment& assignment,
                             Download& download);

/// Sets a student's lateness, penalty, raw mark and final mark, once each exercise has its score.
/// @param previous Their marks from the last grading, if there was one.
/// @return What the instructor should review.
std::vector<Notice> add_up(StudentMarks& marks, const Submission& submission,
                           const Assignment& assignment, const std::vector<Adjustment>& adjustments,
                           const StudentMarks* previous = nullptr);

}  // namespace cudalab::grading
