/// @file
/// Says in plain words what the compile errors that beginners usually meet mean.
#pragma once

#include <string>

namespace cudalab {

/// nvcc's words, with a sentence more if the mistake is a usual one.
/// @param source_line The line that the error is about; empty if that is not known.
std::string with_advice(const std::string& error, const std::string& source_line);

}  // namespace cudalab
