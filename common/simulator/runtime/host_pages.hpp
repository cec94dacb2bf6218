/// @file
/// Managed and pinned memory, which the host reaches too.
///
/// Its pages are protected while queued work uses them, so a host access that should have waited
/// faults, and can be reported on its own line. The simulator reaches them by a second mapping.
#pragma once

#include "simulator/checkers/queued_work.hpp"

namespace cudalab::sim {

/// Maps a region at its own address, keeping its contents. All of its bytes count as set, since
/// the host's writes are not seen.
/// @throws std::bad_alloc
void map_for_host(Region& region, Region::Residence residence);

/// Protects the pages that pending work uses.
void guard_pages(const QueuedWork& queued);

/// Lifts the protection of finished work, and keeps that of the pending.
void release_pages(const std::vector<Work>& finished, const QueuedWork& queued);

/// Reports a host access that faulted on a guarded page if it clashes with pending work, and then
/// lets it through.
void admit_host_access(const Region& region, Address address, LineId line, const QueuedWork& queued,
                       FindingLog& log);

}  // namespace cudalab::sim
