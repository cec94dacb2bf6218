/// @file
/// Small operations on text that many parts need.
#pragma once

#include <string>
#include <string_view>

namespace cudalab {

/// Text without spaces, non-breaking spaces, tabs or line ends at either end.
std::string trimmed(std::string_view text);

}  // namespace cudalab
