/// @file
/// What can be told about CUDA source from its text alone. No verdict ever rests on it.
#pragma once

#include <string>

namespace cudalab {

/// The source with spaces in place of its comments and of what is inside its quotes.
std::string code_only(std::string source);

}  // namespace cudalab
