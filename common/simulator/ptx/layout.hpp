/// @file
/// Puts a function's basic blocks in the order in which paths run through them.
///
/// The machine runs the earliest lanes first, so that the others wait where paths join. That only
/// works if a join comes after all its ways in, and optimised code moves rare paths to the end.
#pragma once

#include "simulator/ptx/control_flow.hpp"

namespace cudalab::sim::ptx {

/// Each block comes after those that lead to it, each loop is in one piece, and the entry is first.
/// Otherwise the code's own order is kept.
std::vector<BasicBlock> blocks_in_flow_order(const Function& function);

}  // namespace cudalab::sim::ptx
