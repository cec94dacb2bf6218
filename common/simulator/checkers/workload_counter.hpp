/// @file
/// Measures how each launch shares its work out, so that a test can tell a tree from a loop.
#pragma once

#include <set>

#include "simulator/machine/events.hpp"
#include "simulator/trace.hpp"

namespace cudalab::sim {

class WorkloadCounter : public Observer {
public:
    explicit WorkloadCounter(Workload& workload) : workload_(workload) {}

    void accessed(const Access& access) override;
    void passed_barrier(std::span<const Actors> groups, bool for_whole_block) override;
    void met_in_warp(const Actors& actors, LaneMask /*mask*/) override { add_step(actors); }
    void committed_copies(const Actors& actors) override;
    void waited_for_copies(const Actors& actors, std::uint32_t groups_left) override;
    void arrived(const Actors& actors, BarrierId barrier, bool after_copies) override;
    void saw_phase(const Actors& actors, BarrierId barrier) override;
    void block_finished(std::uint64_t block, std::span<const Region> shared) override;
    void launch_finished() override;

private:
    using ByLine = std::map<LineId, std::uint64_t>;

    /// A thread's latest asynchronous copy.
    struct LatestCopy {
        std::uint32_t commits_since = 0;
        std::set<BarrierId> barriers;  ///< The mbarriers whose phases wait for it.
    };

    struct WarpSteps {
        std::array<std::uint64_t, warp_size> of_lanes{};
        ByLine by_line;
        std::map<unsigned, LatestCopy> unwaited_copies;  ///< By lane.
    };

    WarpSteps& warp_of(const Actors& actors) { return steps_[actors.block][actors.first_thread]; }
    void add_step(const Actors& actors);
    void add_shared_access(const Access& access);

    Workload& workload_;
    ByLine shared_accesses_;
    ByLine shared_reads_;
    ByLine atomics_;
    /// For unfinished blocks: by block, and then by each warp's first thread.
    std::map<std::uint64_t, std::map<ThreadId, WarpSteps>> steps_;
};

}  // namespace cudalab::sim
