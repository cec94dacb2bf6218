/// @file
/// After an edit inside device code, compiles only the PTX, and keeps the host half from before.
#pragma once

#include "toolchain/compiler.hpp"

namespace cudalab {

/// As Compiler::compile, for the simulator.
/// @param edited The one of the sources that changes between compiles.
Compiled compile_incrementally(const Compiler& compiler, const Compilation& job,
                               const std::string& edited);

/// The lines of PTX that declare the kernels and variables to which a host half is tied.
/// @param compiled PTX, or a library that holds it as text.
std::string device_interface(std::string_view compiled);

}  // namespace cudalab
