/// @file
/// An answer's file, read once so that a save during a check cannot change what is checked.
#pragma once

#include "course/catalogue.hpp"

namespace cudalab {

struct Answer {
    fs::path path;
    std::string text;
    std::string problem;  ///< Why it cannot be given to the compiler; empty if it can.
};

Answer read_answer(const fs::path& path);

/// Where an exercise's answer is in a folder: `LAB/NAME.cu`, or else `NAME.cu`.
fs::path answer_in(const fs::path& folder, const Exercise& exercise);

}  // namespace cudalab
