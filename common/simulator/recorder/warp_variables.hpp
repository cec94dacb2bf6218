/// @file
/// Reads the variables of a warp's lanes, each split into the numbers and pointers that it holds.
#pragma once

#include "simulator/variables/thread_view.hpp"

namespace cudalab::sim::picture {

/// A number or pointer, such as `i`, `p.x` or `sums[2]`, in each of some lanes.
struct LaneValues {
    std::string name;
    const variables::Type* type = nullptr;
    LaneMask set = 0;
    std::array<std::uint64_t, warp_size> bits{};
};

struct WarpVariables {
    std::vector<LaneValues> values;
    std::vector<std::string> cut_short;  ///< The variables that have more parts than were read.
};

/// Those of the innermost call of the learner's, apart from arrays that the threads share.
/// @param first The view of the first of the lanes, which must be in such a call.
WarpVariables variables_of(const variables::Tracker& tracker, const ExecutionState& execution,
                           const variables::ThreadView& first, LaneMask lanes);

}  // namespace cudalab::sim::picture
