/// @file
/// What is said of a program that meets one of our limits, and shows no fault of its own.
#pragma once

#include "simulator/finding.hpp"

namespace cudalab::sim {

/// The last line of an `unsupported` finding about a limit.
/// @param option Of `cudalab run`. An exercise's limits cannot be changed.
inline std::string limit_advice(bool whole_program, const std::string& option) {
    return whole_program ? "The rest was not checked. Use a smaller input, or raise the limit with "
                           "the option " +
                               option + " of `cudalab run`."
                         : "The tests' inputs are small, so look for work that need not be done.";
}

inline constexpr const char* endless_host_advice =
    "Look for a loop that never ends. Nothing in this one is getting closer to an end.";

/// Whether a finding must keep a program off the GPU, where an endless kernel can freeze a display.
inline bool may_be_endless(const Finding& finding) {
    return finding.kind == Kind::timeout || finding.evidence.is_undecided_loop;
}

}  // namespace cudalab::sim
