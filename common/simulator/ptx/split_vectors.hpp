/// @file
/// Restores the wide loads and stores that unoptimised code makes member by member.
///
/// Under -G, `*(float4*)p = make_float4(...)` and `return *(float4*)p` access four single floats.
/// An optimised build makes one access of 16 bytes, which faults unless it is aligned. The members
/// pass through a call's argument or result, and that is declared with the type's alignment.
#pragma once

#include "simulator/ptx/module.hpp"

namespace cudalab::sim::ptx {

/// Only for code built with -G. There, accesses that the source makes one by one go through the
/// function's locals. Optimised code keeps those in registers, so they would look the same.
void join_split_vectors(Function& function);

}  // namespace cudalab::sim::ptx
