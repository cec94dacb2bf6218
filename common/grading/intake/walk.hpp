/// @file
/// Lists every file of one student, through folders and archives, within the limits.
#pragma once

#include "grading/intake/answers.hpp"

namespace cudalab::grading {

struct Contents {
    std::vector<Piece> files;
    std::vector<Piece> unopened;  ///< Archives and folders, whose files are not among the others.
    std::vector<Piece> tools_copies;  ///< Source files that a tool keeps. None is ever graded.
    std::vector<std::string> problems;
};

Contents contents_of(const std::vector<Piece>& pieces);

}  // namespace cudalab::grading
