/// @file
/// Lays out a class's answers for MOSS, JPlag and Dolos.
#pragma once

#include "grading/marks.hpp"

namespace cudalab::grading {

/// Writes `EXERCISE/starter/EXERCISE.cpp` and `EXERCISE/answers/WHO/EXERCISE.cpp`, in place of
/// those of an earlier grading. A group has one file, so partners are never compared.
void write_for_similarity(const GradedClass& graded, const fs::path& folder);

}  // namespace cudalab::grading
