/// @file
/// Reduces who touched each element, and what came of it, to an ElementMap.
#pragma once

#include "simulator/trace.hpp"
#include "worker/pictures.hpp"

namespace labkit::judge {

/// One array after one call.
struct MapSubject {
    const cudalab::sim::ArrayHistory& history;
    std::uint64_t row_length;  ///< 0 for an array of one dimension.
    const std::vector<cudalab::sim::LaunchRecord>& launches;
    /// The wrong elements in order, or null if the values were never looked at.
    const std::vector<std::size_t>* wrong = nullptr;
};

/// It has no rows where it would add nothing to the message: for a handful of elements, or when
/// all are alike.
cudalab::worker::ElementMap map_of(const MapSubject& subject);

}  // namespace labkit::judge
