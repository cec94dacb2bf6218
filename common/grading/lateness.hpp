/// @file
/// How late work is, by the assignment's deadline, the platform's, and the instructor's word.
#pragma once

#include "grading/marks.hpp"

namespace cudalab::grading {

/// From `adjustments.csv`, in days.
struct LateOverrides {
    std::optional<double> days_late;
    double extension = 0;
};

/// Sets `late`, `days_late`, `used_grace` and `penalty`. Of two deadlines, the later one counts.
/// @return A doubt for the instructor, or "".
std::string set_lateness(StudentMarks& marks, const Submission& submission,
                         const Assignment& assignment, const LateOverrides& overrides);

}  // namespace cudalab::grading
