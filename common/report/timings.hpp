/// @file
/// Shows an answer's time on a GPU beside the starter's and the reference's.
#pragma once

#include "report/text.hpp"
#include "running/result.hpp"

namespace cudalab::report {

/// Thousands of millions of units of work in a second.
double rate_of(const labkit::Measurement& measurement);
/// "GB/s" and the like.
const char* rate_unit_of(const labkit::Measurement& measurement);

/// A small table with a bar for each speed, after a blank line; "" if nothing was timed.
std::string timing_table(const std::vector<Timing>& timings, const Style& style);

}  // namespace cudalab::report
