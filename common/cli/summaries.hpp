/// @file
/// What `--help` says of the commands that a checkout builds only when they are first used.
#pragma once

namespace cudalab::cli {

inline constexpr const char* debug_summary = "Step through kernels, forwards and back, with no GPU";
inline constexpr const char* doctor_summary = "Check this machine's compiler, driver and GPU";
inline constexpr const char* profile_summary =
    "Estimate each kernel's time, and say what limits it";
inline constexpr const char* run_summary = "Run any CUDA program, and name its mistakes";
inline constexpr const char* view_summary = "Draw what each thread did, as one HTML page";

inline constexpr const char* grade_summary = "Grade a class's submissions";
inline constexpr const char* new_summary = "Start an exercise in your own folder of labs";
inline constexpr const char* validate_summary =
    "Prove that an exercise's tests tell right from wrong";
inline constexpr const char* pack_summary =
    "Build a student handout, or an autograder for a platform";

}  // namespace cudalab::cli
