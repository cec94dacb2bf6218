/// @file
/// Finds the files that the instructor has named as a student's answer.
#pragma once

#include "grading/intake/answers.hpp"

namespace cudalab::grading {

/// What was chosen for one exercise.
struct Chosen {
    /// By the name of the learner's file that each is. Several have one name only if a chosen
    /// folder holds several that fit it.
    std::map<std::string, std::vector<Piece>> own;
    std::vector<Piece> headers;  ///< Each stands before all others that an `#include` may mean.
};

/// @param files All the student's files.
/// @throws BadChoice
Chosen chosen_for(const Exercise& exercise, const std::vector<ChosenFile>& choices,
                  const std::vector<Piece>& files);

}  // namespace cudalab::grading
