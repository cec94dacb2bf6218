/// @file
/// The learner's answer and the reference, side by side.
#pragma once

#include "report/lines.hpp"
#include "report/text.hpp"

namespace cudalab::watch {

/// Two columns, in which equal lines lie level with each other and differing code is marked.
report::Lines side_by_side(const std::string& answer, const std::string& reference, int width,
                           const report::Style& style);

}  // namespace cudalab::watch
