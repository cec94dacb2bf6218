/// @file
/// Starts a new exercise in an instructor's own lab, as a copy of another.
#pragma once

#include "course/catalogue.hpp"

namespace cudalab {

/// Copies an exercise's files under a new name, and adds it to the lab's `lab.toml`. The lab is
/// created if need be. No file is ever replaced.
/// @return The files that were written.
/// @throws UsageError, before anything is written, if one of them is in the way.
std::vector<fs::path> scaffold(const Exercise& model, const fs::path& lab, const std::string& name);

/// The contents of files that are yet to be written, by their places.
using NewFiles = std::map<fs::path, std::string>;

/// @throws UsageError if something is in the way of one of them.
void require_free_places(const NewFiles& files);

/// Writes those of an exercise's files that are not there, a lesson if its lab has none, and its
/// entry in `lab.toml`. Returns the files that were written.
std::vector<fs::path> add_to_lab(const Exercise& exercise, NewFiles files);

}  // namespace cudalab
