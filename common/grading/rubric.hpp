/// @file
/// Marks an answer's correctness and its speed apart.
#pragma once

#include "grading/marks.hpp"

namespace cudalab::grading {

/// What the tests earn by a rubric. Each of them must have passed or failed.
PartMarks mark_parts(const Rubric& rubric, const std::vector<TestMark>& tests, double weight);

/// Whether a speed test carries points. Without one, the whole weight is for correctness.
bool judges_speed(const std::vector<TestMark>& tests);

/// The per cent of its points that a speed test earns.
double percent_earned(const Rubric& rubric, const TestMark& test);

/// "Its count is 2.5 times the budget, which earns 50% of this test.", or "" if it has no count.
std::string threshold_note(const Rubric& rubric, const TestMark& test);

/// @param starter With its tests' results.
/// @throws UsageError if a threshold is so loose that the starter meets it.
void require_starter_misses_thresholds(const ExerciseMark& starter);

/// Points out each exercise whose marks for speed have no test to go to.
std::vector<Notice> rubric_notices(const std::vector<StudentMarks>& students);

}  // namespace cudalab::grading
