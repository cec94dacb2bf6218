/// @file
/// Makes a zip of a folder.
#pragma once

#include "base/files.hpp"

namespace cudalab::grading {

/// Replaces `zip` in one step.
/// @param top A folder for everything to lie in; may be empty.
void write_zip(const fs::path& folder, const fs::path& zip, const fs::path& top);

}  // namespace cudalab::grading
