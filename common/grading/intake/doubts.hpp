/// @file
/// Whether a file that is not named for an exercise might be its answer all the same.
#pragma once

#include <optional>

#include "grading/assignment.hpp"
#include "grading/intake/outline.hpp"

namespace cudalab::grading {

/// One file of a student's, once it has been looked into.
struct Inspected {
    std::string path;
    std::string name;
    std::string digest;  ///< Changes with its bytes.
    Outline outline;
    bool is_opaque = false;   ///< We cannot tell what it holds, as with a PDF or a picture.
    bool is_archive = false;  ///< One that could not be opened.
    /// The exercise of the assignment that it is named for, or null.
    const Exercise* exercise = nullptr;
};

/// Why the exercise must not be given a mark, as a sentence; or "".
/// @param answer The file that is named for the exercise, if there is one.
/// @param files All that the student handed in.
std::string doubt_about(const Exercise& exercise, const std::optional<Outline>& answer,
                        const std::vector<Inspected>& files, const Assignment& assignment);

}  // namespace cudalab::grading
