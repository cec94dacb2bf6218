/// @file
/// What can be told about CUDA source from its text alone. No verdict ever rests on it.
#pragma once

#include <string>

namespace cudalab {

/// The source with spaces in place of its comments and of what is inside its quotes.
std::string code_only(std::string source);

/// Whether the source plainly holds nothing but kernels, device functions and constants, so that
/// compiling its host half would make nothing that could run or fail. When in doubt, false.
bool is_device_only(const std::string& source);

}  // namespace cudalab
