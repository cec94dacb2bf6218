/// @file
/// Remembers what each kernel and copy touches until the host has waited for it, and reports work
/// in different streams that touches the same bytes with nothing to order it.
#pragma once

#include <deque>

#include "simulator/checkers/finding_log.hpp"
#include "simulator/checkers/paged_array.hpp"

namespace cudalab::sim {

/// For each stream, how much of its work is known to be finished.
struct StreamClock : std::map<std::uint32_t, std::uint64_t> {
    bool covers(std::uint32_t stream, std::uint64_t count) const {
        return contains(stream) && at(stream) >= count;
    }
    void join(const StreamClock& other) {
        for (const auto& [stream, count] : other)
            (*this)[stream] = std::max((*this)[stream], count);
    }
};

/// A set of byte offsets.
class ByteSet {
public:
    static constexpr std::uint64_t bytes_per_word = 64;

    void add(std::uint64_t offset, std::uint64_t size);
    bool has(std::uint64_t offset) const {
        return (words_.get(offset / bytes_per_word) >> offset % bytes_per_word & 1) != 0;
    }
    std::optional<std::uint64_t> first_shared_with(const ByteSet& other) const;

    /// Calls `visit(offset)` at the start of each stretch of 64 bytes that has any in the set.
    template <typename Visit>
    void for_each_stretch(Visit visit) const {
        words_.for_each([&](std::uint64_t index, std::uint64_t word) {
            if (word != 0) visit(index * bytes_per_word);
        });
    }

private:
    PagedArray<std::uint64_t> words_;
};

/// What one piece of work does to one region.
struct Footprint {
    std::array<ByteSet, 3> by_kind;  ///< Indexed by AccessKind.
    LineId line = 0;                 ///< A kernel's line that touches the region.
    std::uint32_t access_size = 1;

    const ByteSet& operator[](AccessKind kind) const {
        return by_kind[static_cast<std::size_t>(kind)];
    }
};

/// A `cudaStreamWaitEvent`, as it stands when later work is queued.
struct EventWait {
    LineId line = 0;
    bool is_recorded = false;
    StreamClock latest;  ///< The event's latest recording, which may have come after the wait.
};

/// A kernel, copy or fill.
struct Work {
    std::string name;  ///< "the kernel scale" or "the cudaMemcpyAsync".
    LineId line = 0;
    std::uint32_t stream = 0;
    StreamClock clock;                   ///< All that comes before it, and itself.
    std::optional<EventWait> last_wait;  ///< In its stream.
    std::map<Address, std::pair<const Region*, Footprint>> footprints;

    FindingLog::WorkId id() const { return {stream, clock.at(stream)}; }
    bool is_covered_by(const StreamClock& known) const {
        return known.covers(stream, clock.at(stream));
    }
};

class QueuedWork : public Observer {
public:
    explicit QueuedWork(FindingLog& log) : log_(log) {}

    /// Until a second stream exists, only memory that the host can reach is tracked.
    void expect_streams() { streams_exist_ = true; }

    void start(Work work) { current_ = std::move(work); }
    void touch(const Region& region, std::uint64_t offset, std::uint64_t size, AccessKind kind);
    void accessed(const Access& access) override;
    /// Reports the started work's races, and queues it.
    /// @return Whether it touched memory that the host can reach.
    bool finish();

    /// Removes and returns the work that the host now knows to be finished.
    std::vector<Work> retire(const StreamClock& known);
    const std::deque<Work>& pending() const { return pending_; }

private:
    Footprint* footprint_in(const Region& region);
    void report_race(const Work& earlier, const Region& region, const Footprint& before,
                     const Footprint& now);

    FindingLog& log_;
    bool streams_exist_ = false;
    Work current_;
    std::deque<Work> pending_;
};

}  // namespace cudalab::sim
