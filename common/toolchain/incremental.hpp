/// @file
/// After an edit inside device code, compiles only the PTX, and keeps the host half from before.
#pragma once

#include <functional>

#include "toolchain/compiler.hpp"

namespace cudalab {

/// As Compiler::compile, for the simulator.
/// @param edited The one of the sources that changes between compiles.
Compiled compile_incrementally(const Compiler& compiler, const Compilation& job,
                               const std::string& edited);

/// The same, for a second build that differs from the first only in how it optimises device code.
/// The first has shown that the host half compiles, and lends it.
/// @param first_build Waits for its artifacts. It has none if it failed.
Compiled compile_beside(const Compiler& compiler, const Compilation& job, const std::string& edited,
                        const std::function<std::vector<worker::Artifact>()>& first_build);

/// Runs only ptxas, with `flags`, on the PTX that compile_beside() makes of the job.
/// @return Nothing if a step fails.
std::optional<Compiled> assemble_device_half(const Compiler& compiler, const Compilation& job,
                                             const std::string& edited, const Flags& flags);

/// The lines of PTX that declare the kernels and variables to which a host half is tied.
/// @param compiled PTX, or a library that holds it as text.
std::string device_interface(std::string_view compiled);

}  // namespace cudalab
