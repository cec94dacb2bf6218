/// @file
/// The observers that turn the machine's events into findings, one for each class of bug.
#pragma once

#include "simulator/checkers/finding_log.hpp"

namespace cudalab::sim {

/// Indices out of range, and misaligned addresses.
std::unique_ptr<Observer> make_bounds_checker(FindingLog& log);
/// Null, host and freed pointers in kernels.
std::unique_ptr<Observer> make_pointer_checker(FindingLog& log);
/// Uses of values that nothing set.
std::unique_ptr<Observer> make_unset_checker(FindingLog& log);
/// Conflicting accesses that nothing orders, within one launch.
std::unique_ptr<Observer> make_race_checker(FindingLog& log, bool is_reference);
/// Barriers that not all of a block's threads reach.
std::unique_ptr<Observer> make_barrier_checker(FindingLog& log);
/// Formats that do not match their arguments.
std::unique_ptr<Observer> make_format_checker(FindingLog& log);
/// Failed asserts, traps, limits and missing features.
std::unique_ptr<Observer> make_stop_checker(FindingLog& log);

/// One of each.
/// @param is_reference See Settings.
inline std::vector<std::unique_ptr<Observer>> make_checkers(FindingLog& log,
                                                            bool is_reference = false) {
    std::vector<std::unique_ptr<Observer>> checkers;
    for (const auto make : {make_bounds_checker, make_pointer_checker, make_unset_checker})
        checkers.push_back(make(log));
    checkers.push_back(make_race_checker(log, is_reference));
    for (const auto make : {make_barrier_checker, make_format_checker, make_stop_checker})
        checkers.push_back(make(log));
    return checkers;
}

}  // namespace cudalab::sim
