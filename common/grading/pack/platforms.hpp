/// @file
/// One student's marks, in the forms that Gradescope, PrairieLearn and GitHub Actions read.
#pragma once

#include "grading/adjustments.hpp"

namespace cudalab::grading {

/// Takes the time of a submission from Gradescope's `submission_metadata.json`.
/// @return An extension of the assignment's deadline, if Gradescope gives the student a later date
/// than the class.
/// @throws UsageError if the file is damaged.
std::vector<Adjustment> read_gradescope_times(const fs::path& metadata,
                                              const Assignment& assignment, Submission& submission);

/// Only Gradescope's has what students must not see, in an entry that it hides from them.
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
