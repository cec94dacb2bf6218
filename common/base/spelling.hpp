/// @file
/// Guesses what a misspelt name was meant to be.
#pragma once

#include <string>
#include <vector>

namespace cudalab {

/// The candidate that the fewest edits turn `word` into, or "" if none is at all like it.
std::string nearest_to(const std::string& word, const std::vector<std::string>& candidates);

/// " Did you mean ...?", or "" if no candidate is near.
std::string suggestion(const std::string& word, const std::vector<std::string>& candidates);

}  // namespace cudalab
