/// @file
/// Finds the files that the instructor has named as a student's answer.
#pragma once

#include "grading/intake/answers.hpp"

namespace cudalab::grading {

/// The files that were chosen for an exercise, by the name of the learner's file that each is.
/// Several have one name only if a chosen folder holds several that fit it.
/// @param files All the student's files.
/// @throws BadChoice
std::map<std::string, std::vector<Piece>> chosen_for(const Exercise& exercise,
                                                     const std::vector<ChosenFile>& choices,
                                                     const std::vector<Piece>& files);

}  // namespace cudalab::grading
