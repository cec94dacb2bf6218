/// @file
/// The lines that the warps of the running blocks have reached, so that a step back knows its time.
#pragma once

#include "debugger/messages.hpp"
#include "simulator/variables/tracker.hpp"

namespace cudalab::debugger {

using sim::variables::LineStop;

/// Whether a step of a thread, from a line of that level, ends at a stop. It holds either way.
bool ends_step(const LineStop& stop, unsigned lane, std::uint32_t level, Search::Stride stride);

class History {
public:
    struct Entry {
        Time time = 0;
        LineStop stop;
    };

    void add(ThreadId warp, const Entry& entry);
    void forget(ThreadId first_thread, std::uint64_t threads);

    /// The lane's latest stop, or null.
    const Entry* latest(ThreadId warp, unsigned lane) const;
    /// Where a step back from `now` ends, or null.
    const Entry* previous(ThreadId warp, unsigned lane, Time now, Search::Stride stride) const;
    std::uint64_t count_arrivals(ThreadId warp, unsigned lane, sim::LineId line, Time before) const;

private:
    std::span<const Entry> entries_of(ThreadId warp) const;

    std::map<ThreadId, std::vector<Entry>> warps_;  ///< By their first threads.
};

}  // namespace cudalab::debugger
