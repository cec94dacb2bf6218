/// @file
/// The page that an examiner holds during an oral check.
#pragma once

#include "oral/questions.hpp"

namespace cudalab::oral {

/// Writes a sheet for each student, and removes those of students who have left.
/// @param questions For each student, in order.
void write_sheets(const grading::GradedClass& graded,
                  const std::vector<std::vector<Question>>& questions, const fs::path& folder);

}  // namespace cudalab::oral
