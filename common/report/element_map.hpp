/// @file
/// Draws which of an array's elements were right, wrong, untouched, written twice or out of bounds.
#pragma once

#include "report/text.hpp"
#include "worker/pictures.hpp"

namespace cudalab::report {

/// The map and its key, after a blank line and within 80 columns; "" if there is no map.
std::string element_map(const worker::ElementMap& map, const Style& style);

}  // namespace cudalab::report
