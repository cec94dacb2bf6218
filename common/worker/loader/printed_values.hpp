/// @file
/// Notices when a program prints a NaN or an infinity to stdout or stderr.
#pragma once

#include "worker/non_finite.hpp"

namespace cudalab::worker {

/// It is told of the first infinity, and of the first NaN. After a NaN, it is told nothing more.
void report_printed_values_to(void (*listener)(PrintedValue));

}  // namespace cudalab::worker
