/// @file
/// Watches a checked launch, and keeps a picture of it if it is among the first, or goes wrong.
#pragma once

#include "simulator/control.hpp"
#include "simulator/machine/step_observer.hpp"
#include "simulator/recorder/launch_log.hpp"
#include "simulator/recorder/memory_log.hpp"

namespace cudalab::sim::picture {

/// The launches of a run that have been kept.
struct KeptLaunches {
    std::vector<Launch> launches;
    std::uint64_t launch_count = 0;  ///< Kept or not.
    std::int64_t spent = 0;          ///< Of the budget for the whole page.
    std::int64_t value_bytes = 0;    ///< What their lines and values add to the page.
};

/// It must follow the checkers in the list of observers, since it reads what they found.
class LaunchRecorder : public InstructionObserver {
public:
    LaunchRecorder(const sim::Launch& launch, const FindingLog& findings,
                   const std::vector<WatchedArray>& watched, variables::Symbols& symbols,
                   KeptLaunches& kept);

    void starting(const ExecutionState& execution, const Op& op) override;
    void block_finished(std::uint64_t block, std::span<const Region> shared) override;
    void launch_finished() override;
    void accessed(const Access& access) override;
    void strayed(const StrayAccess& access) override;
    void passed_barrier(std::span<const Actors> groups, bool for_whole_block) override;
    void synced_warp(const Actors& actors) override;
    void met_in_warp(const Actors& actors, LaneMask mask) override;
    void used_unset(const Actors& actors, const UnsetOrigin& origin) override;
    void stopped(const Stop& stop) override;

private:
    /// The region's place among this launch's arrays, or -1 if `limit` is reached.
    int number_of(const Region& region, std::uint32_t access_size, std::size_t limit);
    /// The same for what a stray access reached, and the access's offset from that.
    std::pair<int, std::int64_t> place_of(const StrayAccess& access);
    const char* name_of_invalid_place(const StrayAccess& access) const;
    /// For an access by the current Op.
    StepLog::Step* add_access(const Actors& actors, const Site& site);

    /// Whether the focused lanes are in the call that holds the latest Op. A matrix instruction or
    /// a shuffle runs once its last lane has come, which may be by another way.
    bool is_at_latest_op() const;
    /// Marks the line of each finding that has just come to name one of these threads.
    void blame(const Actors& actors);
    bool is_ours(const FindingLog::Entry& entry) const {
        return entry.count != 0 && entry.launch_number == running_.number;
    }
    Fault fault_of(const FindingLog::Entry& entry) const;
    bool is_worth_keeping(bool has_findings) const;
    std::int64_t add_arrays(Launch& launch) const;

    const sim::Launch& running_;
    const FindingLog& findings_;
    const std::vector<WatchedArray>& watched_;
    KeptLaunches& kept_;
    LaunchLog log_{running_.shape};
    const bool is_planned_ = is_worth_keeping(false);
    TurnCounter turns_;
    ValueTable values_;
    LineLog lines_;
    MemoryLog memory_;
    std::map<FindingId, ThreadId> blamed_;
    const ExecutionState* execution_ = nullptr;  ///< With the next, from the latest starting().
    const Op* op_ = nullptr;
    std::map<FindingId, Fault> strays_;  ///< The access that each finding tells of.
};

}  // namespace cudalab::sim::picture
