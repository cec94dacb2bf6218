/// @file
/// Says whether two accesses to one place, which nothing orders, are a race or only look like one.
#pragma once

#include "simulator/checkers/races/sites.hpp"

namespace cudalab::sim {

enum class Conflict {
    none,
    /// A read in front of an idempotent atomic. It is harmless if that atomic is on the same array.
    guard,
    race,
};

Conflict conflict_between(const Site& one, const Site& other, ptx::Space space, bool in_same_block);

}  // namespace cudalab::sim
