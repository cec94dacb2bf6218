/// @file
/// Notices when a program loads one of the CUDA libraries that the simulator cannot stand in for.
#pragma once

#include <string>

namespace cudalab::worker {

/// From now on, `on_library` is called with the name of such a library in place of any `dlopen` of
/// one. It must not return.
void guard_dlopen(void (*on_library)(const std::string& name));

/// The paths of the shared libraries that are loaded, one to a line.
std::string loaded_libraries();

}  // namespace cudalab::worker
