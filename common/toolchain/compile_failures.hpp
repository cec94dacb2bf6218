/// @file
/// Tells when a compile has failed for a reason that is not in the code.
#pragma once

#include <optional>

#include "base/process.hpp"

namespace cudalab {

/// @param scratch The folder that the compiler wrote in.
/// @throws ToolError if the disk was full, or something outside ended the compiler.
void require_sound_machine(const Finished& finished, const fs::path& scratch);

/// Whether nvcc was stopped at a limit on its time, memory or output.
bool passed_a_limit(const Finished& finished);

/// The limit that stopped nvcc, or the library of NVIDIA's that is not installed.
std::optional<std::string> why_failure_proves_nothing(const Finished& finished);

/// The header that the preprocessor could not find, as the code names it.
std::optional<std::string> missing_header(const std::string& diagnostics);

}  // namespace cudalab
