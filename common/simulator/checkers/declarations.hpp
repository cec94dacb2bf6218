/// @file
/// Finds the variable that a line of the learner's code allocates, creates or constructs.
#pragma once

#include <optional>
#include <string>
#include <string_view>

namespace cudalab::sim {

/// The variable that a line such as `cudaMalloc(&data, bytes)` allocates, if it has just one.
std::optional<std::string> allocated_variable(std::string_view source_line);

/// The same for a stream or event, from a line such as `cudaStreamCreate(&upload)`.
std::optional<std::string> created_variable(std::string_view source_line);

/// The object that a line such as `Buffer<int> bins(256);` constructs, unless the line might call
/// anything but a constructor.
std::optional<std::string> constructed_variable(std::string_view source_line);

}  // namespace cudalab::sim
