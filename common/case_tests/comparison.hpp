/// @file
/// Compares what a program gave with a case's expected output.
#pragma once

#include "course/cases.hpp"
#include "labkit/programs/output.hpp"

namespace labkit {

/// @throws std::invalid_argument if the expected file does not fit what the case says of it.
Verdict compare(const cudalab::Case& one, std::string expected, Output actual);

/// Whether two runs gave the same, but for the lines that the case ignores.
bool are_alike(const cudalab::Case& one, const Output& first, const Output& second);

}  // namespace labkit
