/// @file
/// Gives an answer the student's own files that it includes.
#pragma once

#include "course/answer.hpp"
#include "grading/intake/choices.hpp"

namespace cudalab::grading {

struct WithHeaders {
    /// The answer's files and its headers. Each header has a plain name, which the `#include`
    /// lines now use, so no student's path reaches the disk or nvcc. No line has moved.
    Texts texts;
    /// The file name in each header's `#include`, by the header's path in the download.
    std::map<std::string, std::string> included_as;
};

/// @param own The exercise's files, by the names that it gives them.
/// @param others All the student's files.
/// @throws Refused if one cannot be read, an `#include` fits files that differ, or a copy of the
/// answer would get other headers.
WithHeaders with_headers(const Exercise& exercise, const std::map<std::string, Piece>& own,
                         const std::vector<Piece>& others, const Chosen& chosen);

}  // namespace cudalab::grading
