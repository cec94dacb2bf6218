/// @file
/// From the tests' marks to the gradebook's: late penalties, and the instructor's own decisions.
#pragma once

#include "grading/marks.hpp"

namespace cudalab::grading {

struct Layout;

/// A change to a mark, which is made in this order.
struct Arithmetic {
    std::optional<double> scale;
    std::optional<double> add;           ///< Negative to subtract. It stops at 0 and the maximum.
    std::optional<double> extra_credit;  ///< May pass the maximum.

    bool is_empty() const { return !scale && !add && !extra_credit; }
    bool operator==(const Arithmetic&) const = default;
};

/// One row of `adjustments.csv`.
struct Adjustment {
    std::size_t line = 0;
    std::string student;              ///< As the instructor wrote it.
    std::optional<double> extension;  ///< In days.
    std::optional<double> days_late;  ///< For a download that gives no times.
    Score mark;                       ///< Replaces the exercise's mark, or else the final one.
    std::string exercise;
    std::string reason;
    Arithmetic arithmetic;  ///< On the exercise's mark, or else on the final one.
    std::string file;       ///< The student's file or folder that answers the exercise.
    bool handed_in_nothing = false;

    bool is_for_everyone() const { return student == "*"; }
};

/// The text of an `adjustments.csv` with no rows.
inline constexpr std::string_view no_adjustments =
    "student,extension,days_late,exercise,mark,reason\n";

/// By student id.
using Adjustments = std::map<std::string, std::vector<Adjustment>>;

/// Also gives the download the answers that rows choose, an empty submission for each absent
/// student who is given a mark, and a notice for each row that names nobody.
/// @param gradebook Supplies logins, other names and absent students. It may be null.
/// @throws UsageError naming the line of a mistake.
Adjustments read_adjustments(const fs::path& file, const Assignment& assignment, Download& download,
                             const Layout* gradebook = nullptr);

/// Sets a student's lateness, penalty, raw mark and final mark, once each exercise has its score.
/// @param previous Their marks from the last grading, if there was one.
/// @return What the instructor should review.
std::vector<Notice> add_up(StudentMarks& marks, const Submission& submission,
                           const Assignment& assignment, const std::vector<Adjustment>& adjustments,
                           const StudentMarks* previous = nullptr);

}  // namespace cudalab::grading
