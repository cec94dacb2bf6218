/// @file
/// Repeats a test with split warps, if the answer passed it while using `__activemask()`.
///
/// That mask names the lanes that happen to run together. On the simulator they all do unless it is
/// told otherwise, so an answer that counts on a whole warp would pass by luck.
#pragma once

#include "simulator/trace.hpp"

namespace labkit::detail {

/// Whether the running test is being repeated.
bool is_splitting_warps();

/// Takes a call's trace, to learn whether the test needs repeating. In the repeat, it clears the
/// counts that right answers exceed there, since each half of a warp does the work of a whole one.
void note_active_masks(cudalab::sim::Trace& trace);

}  // namespace labkit::detail
