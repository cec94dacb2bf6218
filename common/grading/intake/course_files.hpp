/// @file
/// Tells the course's files from a student's, where both were handed in together.
#pragma once

#include "grading/intake/answers.hpp"
#include "grading/intake/file_names.hpp"

namespace cudalab::grading {

OwnFile own_file_of(const Piece& file, const Assignment& assignment);

/// Whether it lies where the workbook keeps an exercise's starter or solution.
bool is_among_course_files(const Piece& file, const Exercise& exercise);

/// Whether it is the reference solution, unchanged and where the workbook keeps it.
bool is_workbooks_solution(const Piece& file, const Exercise& exercise, const std::string& name);

/// Takes out untouched starters beside the answer, and the solution in a copy of the whole
/// workbook.
void drop_course_material(std::vector<Piece>& files, const Exercise& exercise,
                          const std::string& name);

/// Takes out what cudalab itself put among a student's files: the pages of `cudalab view`, a lab's
/// own files, an assignment's page, and the source and manual in a copy of the whole workbook.
void drop_our_files(std::vector<Piece>& files, const Assignment& assignment);

}  // namespace cudalab::grading
