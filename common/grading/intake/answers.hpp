/// @file
/// Picks one student's answers out of all that they handed in.
#pragma once

#include "grading/intake/item.hpp"
#include "grading/intake/outline.hpp"
#include "grading/submission.hpp"

namespace cudalab::grading {

/// A file, folder or zip that belongs to a student.
struct Piece {
    Item item;
    std::string name;  ///< Without what a platform put before it.
};

/// Empty for a document or a picture, and for a file that cannot be read.
Outline outline_of(const Piece& file);

std::vector<std::string> paths_of(const std::vector<Piece>& files);

/// All that a student handed in.
struct Delivery {
    std::vector<Piece> pieces;
    fs::path folder;  ///< Where its answers are copied to.
};

/// The instructor's word on which file or folder answers an exercise.
struct ChosenFile {
    std::string exercise;
    std::string path;      ///< In the download. Its end is enough.
    std::size_t line = 0;  ///< Of `adjustments.csv`.
};

/// A choice fits none of the student's files, or several.
struct BadChoice : std::runtime_error {
    BadChoice(const ChosenFile& choice, const std::string& why);
    std::size_t line;
};

/// Fills in a submission's answers and problem, and copies each answer into `folder`.
/// @return What else the instructor should know, such as files that answer no exercise.
std::vector<Notice> find_answers(Submission& submission, const std::vector<Piece>& pieces,
                                 const Assignment& assignment, const fs::path& folder);

/// Finds the answers again, with no doubt about the exercises that have a choice.
/// @throws BadChoice
std::vector<Notice> choose_answers(Submission& submission, const std::vector<ChosenFile>& choices,
                                   const Assignment& assignment);

}  // namespace cudalab::grading
