/// @file
/// One student's marks, in the forms that Gradescope, PrairieLearn and GitHub Actions read.
#pragma once

#include "grading/marks.hpp"

namespace cudalab::grading {

/// Takes the time of a submission and its due date from Gradescope's `submission_metadata.json`.
/// @return A remark if the file is damaged, or else "".
std::string read_gradescope_times(const fs::path& metadata, const Assignment& assignment,
                                  Submission& submission);

/// What an appeal needs. It names hidden tests, so it is for the log, which only staff can read.
std::string staff_record(const ExerciseMark& mark);

/// No entry is hidden for good, because Gradescope would then never show a student their total.
/// @param remarks For the student, such as files that answer no exercise.
/// @{
std::string gradescope_results(const StudentMarks& marks, const std::vector<std::string>& remarks);
std::string prairielearn_results(const StudentMarks& marks,
                                 const std::vector<std::string>& remarks);
/// @}

/// Markdown for a job's summary page.
std::string github_summary(const StudentMarks& marks);
/// Workflow commands that pin each exercise's first failure to its line.
std::string github_annotations(const StudentMarks& marks);

}  // namespace cudalab::grading
