/// @file
/// One thread's part in an access: as it happens, and as it is remembered.
#pragma once

#include "simulator/checkers/races/happens_before.hpp"
#include "simulator/checkers/races/sites.hpp"

namespace cudalab::sim {

/// One thread's access to one place.
struct AccessRecord {
    std::uint32_t thread = 0;
    Time time = 0;  ///< 0 if there has been no such access.
    SiteId site = 0;

    explicit operator bool() const { return time != 0; }
    bool operator==(const AccessRecord&) const = default;
};

/// A warp's access, as one of its lanes is about to make it.
struct LaneAccess {
    const Access& access;
    const Site& site;
    const HappensBefore::WarpView& view;
    unsigned lane;
    Time time;

    std::uint64_t offset() const { return (*access.offsets)[lane]; }
    ThreadId thread() const { return access.actors.thread(lane); }
    AccessRecord record() const { return {static_cast<std::uint32_t>(thread()), time, site.id}; }
};

}  // namespace cudalab::sim
