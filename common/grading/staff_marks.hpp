/// @file
/// The parts of an assignment that staff mark, and `staff-marks.csv`, in which they do so.
#pragma once

#include "grading/marks.hpp"

namespace cudalab::grading {

struct Layout;

inline constexpr const char* staff_sheet_name = "staff-marks.csv";

/// The heading of the column that holds the comments on a part.
std::string comment_heading(const std::string& part);

/// The text of a sheet with a row for each student, and no marks.
std::string blank_staff_sheet(const Assignment& assignment, const Download& download);

/// Gives each submission the marks that the sheet has for it. A column that the sheet lacks, or a
/// marked row that names nobody, is added to the download's notices.
/// @throws UsageError naming the line of a mistake.
void read_staff_sheet(const fs::path& file, const Assignment& assignment, Download& download,
                      const Layout* gradebook = nullptr);

/// Sets `marks.staff`, once `marks.files` is set. A mark that was given to other files, or out of
/// another maximum, is pending again.
/// @param previous The student's marks from the last grading, if there was one.
/// @return What the instructor should review.
std::vector<Notice> set_staff_marks(StudentMarks& marks, const Submission& submission,
                                    const Assignment& assignment, const StudentMarks* previous);

/// Nothing while a part is pending.
Score staff_total(const StudentMarks& marks);

/// Whether the student's total is blank, with every exercise graded and some part pending.
bool awaits_staff(const StudentMarks& marks);

/// For each part, one notice of the students who have no total until it is marked.
std::vector<Notice> pending_notices(const GradedClass& graded);

}  // namespace cudalab::grading
