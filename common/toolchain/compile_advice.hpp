/// @file
/// Says in plain words what the compile errors that beginners usually meet mean.
#pragma once

#include <string>

namespace cudalab {

/// No more of nvcc's words than this are shown at once. A template's name can fill pages.
inline constexpr std::size_t longest_quotation = 500;

/// nvcc's words, with a sentence more if the mistake is a usual one.
/// @param source_line The line that the error is about; empty if that is not known.
std::string with_advice(const std::string& error, const std::string& source_line);

}  // namespace cudalab
