/// @file
/// Points out answers that are the same once comments and names are ignored. It changes no mark.
#pragma once

#include "grading/marks.hpp"

namespace cudalab::grading {

/// An answer that adds fewer tokens than this to its starter is too short to differ.
inline constexpr std::size_t shortest_telling_answer = 25;

/// Answers to one exercise that all have the same shape.
struct Likeness {
    std::string exercise;
    bool is_solution = false;           ///< They match the public solution. One is then enough.
    std::vector<std::size_t> students;  ///< Indices into GradedClass::students.
};

struct Copying {
    std::vector<Likeness> groups;      ///< By exercise, and then by first student.
    std::vector<std::string> skipped;  ///< The exercises whose solution is too short.
};

/// Reads each answer once, and keeps only a hash of it.
Copying find_copying(const GradedClass& graded);

}  // namespace cudalab::grading
