/// @file
/// Sorts out what lies beside the learner's files, where an exercise is a folder.
#pragma once

#include "grading/intake/answers.hpp"

namespace cudalab::grading {

/// Takes out the files that the course gave, what programs wrote beside them, and the folders of
/// exercises that were not set. Of files with the same name, it takes out another exercise's.
/// @return The paths of the given files that the student changed. Those are never used either.
std::vector<std::string> drop_all_but_own_files(std::vector<Piece>& files,
                                                const Assignment& assignment);

}  // namespace cudalab::grading
