/// @file
/// What a kernel asks of the memory system, counted as a profiler counts it.
#pragma once

#include <array>
#include <cstdint>
#include <string_view>

namespace cudalab::sim {

/// A request is one warp's access. It moves whole 32-byte sectors of global memory. A conflict is
/// an extra pass that shared memory makes because lanes want different words of one bank.
enum Counter {
    global_load_requests,
    global_load_sectors,
    global_store_requests,
    global_store_sectors,
    shared_load_conflicts,
    shared_store_conflicts,
    atomics,             ///< One for each thread.
    divergent_branches,  ///< One each time that the lanes of a warp go different ways.
    global_atomics,      ///< Those of the atomics that are not in shared memory.
};

/// The public name of each Counter, in the same order.
inline constexpr auto counter_names = std::to_array<std::string_view>({
    "global_load_requests",
    "global_load_sectors",
    "global_store_requests",
    "global_store_sectors",
    "shared_load_conflicts",
    "shared_store_conflicts",
    "atomics",
    "divergent_branches",
    "global_atomics",
});

/// Indexed by Counter.
using Traffic = std::array<std::uint64_t, counter_names.size()>;

}  // namespace cudalab::sim
