/// @file
/// Copies labs into a package. Only what is named goes, so nothing secret can go by accident.
#pragma once

#include <set>

#include "base/installation.hpp"
#include "grading/assignment.hpp"

namespace cudalab::grading {

/// Every exercise of each lab that the tasks draw on.
std::vector<Exercise> whole_labs_of(const Catalogue& catalogue, const std::vector<Task>& tasks);

/// Copies a source file, and the headers beside it that it includes. Returns the copy.
fs::path copy_with_headers(const fs::path& source, const fs::path& folder);

/// Copies an exercise's lab file, starter, given files, tests and drivers, but not its solution or
/// answers.
/// @return The exercise, with `starter`, `tests` and `lesson` in their new places.
Exercise copy_exercise(const Exercise& exercise, const fs::path& labs);

/// Gives a copy of the programs the program for a Catch2 file, ready-made.
void add_test_program(const Installation& installation, const fs::path& source,
                      const Installation& copy);

/// Gives it the program for an exercise that was copied whole.
void add_test_program(const Installation& installation, const Exercise& exercise,
                      const Installation& copy);

/// @throws UsageError if the task hides a test that its exercise lacks.
void require_hidden_tests(const Task& task);

/// Takes the named tests, and any hidden cases, out of an exercise that has been copied.
/// @return The points that they carried.
/// @throws UsageError if no points would be left.
int remove_hidden_tests(const Exercise& copied, const std::set<std::string>& names);

/// Lists a copy, with its points and setting, among the exercises that a handout's lab has. The
/// lab file itself is left with none.
void hand_out_entry(const Exercise& original, const Exercise& copied);

}  // namespace cudalab::grading
