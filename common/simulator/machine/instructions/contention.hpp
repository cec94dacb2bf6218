/// @file
/// Makes threads compete for locks and flags.
///
/// A warp usually runs until it has to wait, so it would take and free a lock before any other
/// warp tried to. What a thread does when it finds the lock taken would then never be checked.
#pragma once

#include "simulator/machine/instructions/emitter.hpp"

namespace cudalab::sim {

/// If order matters at the instruction about to be decoded, lets the first few warps that reach it
/// wait for the others.
void give_way_if_contended(Emitter& e);

}  // namespace cudalab::sim
