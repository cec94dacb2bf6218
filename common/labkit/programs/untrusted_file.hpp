/// @file
/// Reads what a program left in its folder. The test is not confined, so the program must not be
/// able to lead it to another file, keep it waiting, or fill its memory.
#pragma once

#include "labkit/programs/output.hpp"

namespace labkit {

/// @throws std::invalid_argument unless a test's name for a file leads to one below the folder.
void require_name_inside_folder(const std::string& name);

/// Sets Output::problem for all but a plain file of a sensible size.
Output read_untrusted_file(const std::string& folder, const std::string& name);

}  // namespace labkit
