/// @file
/// Whether the members of a group handed in the same work.
#pragma once

#include "grading/adjustments.hpp"

namespace cudalab::grading {

/// The problem of a student who has no answer, and partners whose answers differ.
inline constexpr const char* partners_differ =
    "The group's members handed in different work, and this student none for this exercise. It is "
    "not clear whose work counts. Staff can give work_of in the groups file, or a mark.";

/// Whether two partners would get the same mark for an exercise, as far as their files show.
bool hold_same_work(const Submission& one, const Submission& other, const Exercise& exercise);

/// Gives a problem to each answer that the instructor's choice of a file has left in doubt.
/// @param as_found The same submissions, before any choice.
void compare_after_choices(std::vector<Submission>& submissions,
                           const std::vector<Submission>& as_found, const Adjustments& adjustments,
                           const Assignment& assignment);

}  // namespace cudalab::grading
