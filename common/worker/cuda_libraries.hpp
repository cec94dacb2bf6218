/// @file
/// The compiled CUDA libraries. They go to the driver by themselves, so on the simulator they would
/// do nothing, or crash.
#pragma once

#include <optional>
#include <string>

namespace cudalab::worker {

/// Each gives the library's name, as in "the library cuBLAS", if the argument belongs to one.
/// @{
std::optional<std::string> cuda_library_with_function(const std::string& name);
/// @param text Such as a path, nvcc's flags, or an error of the linker or the loader.
std::optional<std::string> cuda_library_linked_in(const std::string& text);
/// @}

/// The first one that these flags link, and whose functions a compiled file names.
std::optional<std::string> cuda_library_called_by(const std::string& compiled,
                                                  const std::string& flags);

}  // namespace cudalab::worker
