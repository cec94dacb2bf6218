/// @file
/// Watches for writes to a variable or an element, wherever it lives.
#pragma once

#include "debugger/engine/triggers.hpp"

namespace cudalab::debugger {

/// @param lane With none, it means the same to every thread of the launch.
/// @throws sim::variables::Problem if the expression names no such thing.
Place place_of(const std::string& expression, const Moment& moment, std::optional<unsigned> lane,
               std::size_t frame);

/// The value in global memory. It is empty if that memory is not there.
std::string value_at(const Place& place, const Moment& moment);

/// Null if the watch means nothing in this launch.
std::unique_ptr<Trigger> watch_trigger(const Moment& moment, Catch& caught,
                                       const Search::Watch& watch);

}  // namespace cudalab::debugger
