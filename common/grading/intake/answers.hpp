/// @file
/// Picks one student's answers out of all that they handed in.
#pragma once

#include "grading/intake/item.hpp"
#include "grading/submission.hpp"

namespace cudalab::grading {

/// A file, folder or zip that belongs to a student.
struct Piece {
    Item item;
    std::string name;  ///< Without what a platform put before it.
};

/// Fills in a submission's answers and problem, and copies each answer into `folder`.
/// @return What else the instructor should know, such as files that answer no exercise.
std::vector<Notice> find_answers(Submission& submission, const std::vector<Piece>& pieces,
                                 const Assignment& assignment, const fs::path& folder);

}  // namespace cudalab::grading
