#include "simulator/checkers/workload_counter.hpp"

namespace cudalab::sim {
namespace {

Tally tally_of(const std::map<LineId, std::uint64_t>& by_line) {
    Tally tally;
    std::uint64_t most = 0;
    for (const auto& [line, count] : by_line) {
        tally.count += count;
        if (count > most) std::tie(tally.line, most) = std::pair(line, count);
    }
    return tally;
}

/// The checkers hear of these as reads, but to poll a barrier is to wait, and not to work.
bool is_on_mbarrier(const Access& access) {
    const ptx::Instruction* instruction = access.instruction;
    return instruction != nullptr &&
           (instruction->opcode == "mbarrier" || instruction->has("mbarrier"));
}

}  // namespace

void WorkloadCounter::add_step(const Actors& actors) {
    WarpSteps& warp = warp_of(actors);
    for (const unsigned lane : LanesOf{actors.lanes}) ++warp.of_lanes[lane];
    ++warp.by_line[actors.line];
}

void WorkloadCounter::add_shared_access(const Access& access) {
    const Actors& actors = access.actors;
    const int threads = std::popcount(actors.lanes);
    shared_accesses_[actors.line] += threads;
    if (access.ordering.is_async) {
        workload_.async_copies += threads;
        WarpSteps& warp = warp_of(actors);
        for (const unsigned lane : LanesOf{actors.lanes}) warp.unwaited_copies[lane] = {};
    } else if (access.kind == AccessKind::read && !actors.in_library && !is_on_mbarrier(access)) {
        shared_reads_[actors.line] += threads;
        if (workload_.async_copies != 0 && !warp_of(actors).unwaited_copies.empty())
            workload_.reads_during_copies += threads;
    }
}

void WorkloadCounter::accessed(const Access& access) {
    const Actors& actors = access.actors;
    add_step(actors);
    if (access.region->space == ptx::Space::shared) add_shared_access(access);
    if (access.kind == AccessKind::atomic) atomics_[actors.line] += std::popcount(actors.lanes);
}

void WorkloadCounter::passed_barrier(std::span<const Actors> groups, bool /*for_whole_block*/) {
    for (const Actors& group : groups) add_step(group);
}

void WorkloadCounter::committed_copies(const Actors& actors) {
    for (auto& [lane, copy] : warp_of(actors).unwaited_copies) {
        if (has_lane(actors.lanes, lane)) ++copy.commits_since;
    }
}

void WorkloadCounter::waited_for_copies(const Actors& actors, std::uint32_t groups_left) {
    std::erase_if(warp_of(actors).unwaited_copies, [&](const auto& entry) {
        return has_lane(actors.lanes, entry.first) && entry.second.commits_since > groups_left;
    });
}

void WorkloadCounter::arrived(const Actors& actors, BarrierId barrier, bool after_copies) {
    if (!after_copies) return;
    for (auto& [lane, copy] : warp_of(actors).unwaited_copies) {
        if (has_lane(actors.lanes, lane)) copy.barriers.insert(barrier);
    }
}

void WorkloadCounter::saw_phase(const Actors& actors, BarrierId barrier) {
    std::erase_if(warp_of(actors).unwaited_copies, [&](const auto& entry) {
        return has_lane(actors.lanes, entry.first) && entry.second.barriers.contains(barrier);
    });
}

void WorkloadCounter::block_finished(std::uint64_t block, std::span<const Region> /*shared*/) {
    for (const auto& [first_thread, warp] : steps_[block]) {
        const auto* const most = std::ranges::max_element(warp.of_lanes);
        const auto thread =
            static_cast<std::uint32_t>(first_thread + (most - warp.of_lanes.data()));
        // Of threads that tie, the lowest is named, whichever ran first.
        if (*most > workload_.longest_run.count ||
            (*most == workload_.longest_run.count && thread < workload_.busiest_thread)) {
            workload_.longest_run = {*most, tally_of(warp.by_line).line};
            workload_.busiest_thread = thread;
        }
    }
    steps_.erase(block);
}

void WorkloadCounter::launch_finished() {
    workload_.shared_accesses = tally_of(shared_accesses_);
    workload_.shared_reads = tally_of(shared_reads_);
    workload_.atomics = tally_of(atomics_);
}

}  // namespace cudalab::sim
