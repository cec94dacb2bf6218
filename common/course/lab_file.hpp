/// @file
/// One lab's `lab.toml`, and where the files of its exercises lie.
#pragma once

#include "course/catalogue.hpp"

namespace cudalab {

/// A lab of the workbook's, whose solutions and known answers lie apart from it.
/// @throws UsageError naming the line of a mistake.
std::vector<Exercise> read_workbook_lab(const fs::path& lab, const fs::path& solutions);

/// A lab that keeps all its files in its own folder.
/// @throws UsageError naming the line of a mistake.
std::vector<Exercise> read_instructors_lab(const fs::path& lab);

/// Sets an exercise's lab and paths, from its name.
void place_in_instructors_lab(Exercise& exercise, const fs::path& lab);

/// Appends an exercise, and leaves what is there as it is. The file is created if need be.
void add_to_lab_file(const fs::path& file, const Exercise& exercise);

/// Whether a word can name an exercise. Names reach nvcc, which hands them to a shell.
bool is_plain_name(const std::string& word);
/// The same for a file in an exercise's folder.
bool is_plain_file_name(const std::string& name);
/// The same for one of `nvcc_flags`. Those that choose a target or optimise are ours to give.
bool is_exercise_flag(const std::string& flag);

/// A handout has no exercises in `lab.toml`, but a file for each in this folder beside it. So a
/// later handout can add to a lab.
inline constexpr const char* handed_out_folder = "handed-out";

/// As a TOML file writes it.
/// @{
std::string as_toml(const std::string& text);
std::string as_toml(std::vector<std::string> texts);
/// @}

}  // namespace cudalab
