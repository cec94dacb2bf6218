/// @file
/// Packages: handouts for students and autograders for platforms, each laid out in a folder first.
#pragma once

#include "base/installation.hpp"
#include "grading/assignment.hpp"

namespace cudalab::grading {

/// Lays out what students need for the exercises that the assignments set, and no others.
/// @throws UsageError if a hidden test cannot be taken out.
void lay_out_handout(const Installation& installation, const std::vector<Assignment>& assignments,
                     const fs::path& folder);

/// Clears the way for a handout to be copied over an earlier one, so that a case that has since
/// been hidden does not stay there.
void remove_old_cases(const fs::path& handout, const fs::path& earlier);

/// Makes a handout a repository whose pushes get feedback from GitHub Actions.
void add_workflow(const fs::path& handout);

/// @param secret Decides the tests' inputs.
/// @throws UsageError if the hidden tests are faulty.
/// @{
void lay_out_gradescope(const Installation& installation, const Catalogue& catalogue,
                        const Assignment& assignment, const std::string& secret,
                        const fs::path& folder);
void lay_out_prairielearn(const Installation& installation, const Catalogue& catalogue,
                          const Assignment& assignment, const std::string& secret,
                          const fs::path& folder);
/// @}

/// Where an autograder keeps these, in the folder that holds its `bin`.
inline constexpr const char* packed_assignment = "assignment.toml";
inline constexpr const char* packed_secret = "secret";
/// Assignment::course_exercises, as an exercise and its functions on each line. The package holds
/// only some of their labs.
inline constexpr const char* packed_exercise_names = "exercise-names";

/// Copies the programs, their libraries and the public headers, so that they run from `prefix` on
/// another machine. That leaves out the labs and their test programs.
void copy_programs(const Installation& installation, const fs::path& prefix);

/// Copies a program or library without its symbols, which are most of its size.
void copy_program(const Installation& installation, const fs::path& program, const fs::path& place);

/// Copies a file, creating its folder if needed.
void copy_into_place(const fs::path& file, const fs::path& place);

/// Writes one of pack/templates. A script is made executable.
void write_template(const std::string& name, const fs::path& place);
const std::string& template_text(const std::string& name);

}  // namespace cudalab::grading
