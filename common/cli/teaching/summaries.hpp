/// @file
/// What `--help` says of the instructor's commands, whether or not they have been built yet.
#pragma once

namespace cudalab::cli {

inline constexpr const char* grade_summary = "Grade a class's submissions";
inline constexpr const char* pack_summary =
    "Build a student handout, or an autograder for a platform";

}  // namespace cudalab::cli
