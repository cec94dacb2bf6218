/// @file
/// Hashes and versions: how to tell that an answer, a test or a tool is the same as before.
#pragma once

#include "base/installation.hpp"
#include "grading/marks.hpp"

namespace cudalab::grading {

/// In hexadecimal, as `sha256sum` prints it.
std::string sha256(std::string_view bytes);

/// 128 random bits, in hexadecimal.
std::string new_secret();

/// The versions of the workbook and of nvcc. The workbook's ends in a hash of its programs.
/// @throws ToolError if there is no nvcc.
Provenance tool_versions(const Installation& installation);

/// A hash of everything about a task that can change a test's verdict. Its weight cannot.
/// @throws UsageError if tests of the instructor's do not compile.
std::string identity_of(const Task& task, const Installation& installation);

}  // namespace cudalab::grading
