// Races are found from ordering, not by luck: two accesses to one place, at least one a write and
// not both atomic, race unless synchronisation puts one before the other.
#include "simulator/checkers/checkers.hpp"
#include "simulator/checkers/conflicts.hpp"

namespace cudalab::sim {
namespace {

constexpr std::size_t most_deferred_reads = 4096;

bool synchronises(const Access& access) {
    return access.ordering.is_atomic || access.ordering.is_volatile;
}

/// Shared addresses repeat in every block, but their channels must not.
Address channel_of(const Access& access, std::uint64_t offset) {
    const Address address = access.region->base + offset;
    if (access.region->space != ptx::Space::shared) return address;
    return ~((access.actors.block << 32) + (address - shared_window.base));
}

/// Whether the lanes of a warp store to different places in shared memory.
bool stores_a_row(const Access& access) {
    if (access.kind != AccessKind::write || access.region->space != ptx::Space::shared)
        return false;
    const std::uint64_t first = (*access.offsets)[first_lane(access.actors.lanes)];
    for (const unsigned lane : LanesOf{access.actors.lanes}) {
        if ((*access.offsets)[lane] != first) return true;
    }
    return false;
}

/// Whether an unbroken series of lanes accesses an unbroken series of whole elements.
bool is_run(const Access& access) {
    const unsigned leader = first_lane(access.actors.lanes);
    const LaneMask from_leader = access.actors.lanes >> leader;
    return access.is_consecutive && (from_leader & (from_leader + 1)) == 0 &&
           ((*access.offsets)[leader] & (access.size - 1)) == 0;
}

class RaceChecker : public Observer {
public:
    explicit RaceChecker(FindingLog& log) : judge_(log, order_) {}

    void launch_started(const Launch& launch) override {
        order_ = HappensBefore(launch.shape);
        may_recheck_ = launch.may_recheck;
    }

    void launch_finished() override {
        judge_.finish_launch();
        deferred_.clear();
        touches_.clear();
    }

    void block_finished(std::uint64_t block, std::span<const Region> shared) override {
        if (has_deferred_reads(block)) deferred_.clear();
        for (const Region& region : shared) touches_.erase(&region);
        order_.finish_block(block);
        judge_.finish_block(block);
    }

    void passed_barrier(std::span<const Actors> groups, bool /*for_whole_block*/) override {
        const std::uint64_t block = groups.front().block;
        // These reads can no longer race, but one could still turn out to seed an atomic.
        if (has_deferred_reads(block) && !may_recheck_) deferred_.clear();
        record_deferred_reads();
        order_.barrier(block);
    }

    void synced_warp(const Actors& actors) override {
        record_deferred_reads();
        order_.sync_warp(actors);
    }

    void fenced(const Actors& actors, bool block_scope) override {
        for (const unsigned lane : LanesOf{actors.lanes})
            order_.fence(actors.thread(lane), block_scope);
    }

    void accessed(const Access& access) override {
        if (access.region->space == ptx::Space::constant) return;
        Touches& touches = touches_[access.region];
        if (access.size < 4 && touches.cell_shift != 0) touches.split_into_bytes();
        touches.only_atomics &= access.ordering.is_atomic && !access.ordering.block_scope;
        const Visit visit = visit_for(access, touches, order_.now());
        const bool is_shared = access.region->space == ptx::Space::shared;

        if (synchronises(access)) {
            record_deferred_reads();
            check_synchronising(visit);
        } else if (is_shared && access.kind == AccessKind::read &&
                   touches.latest_write < visit.view.barrier_time) {
            defer_read(access);
        } else {
            if (is_shared) record_deferred_reads();
            check_plain(visit);
        }
        if (access.kind != AccessKind::read) touches.latest_write = order_.now();
    }

private:
    /// What the lanes of one access have in common.
    struct Visit {
        const Access& access;
        Touches& touches;
        HappensBefore::WarpView view;
        Touch touch;  ///< Lane 0's.

        Touch touch_of(unsigned lane) const {
            Touch own = touch;
            own.thread += lane;
            return own;
        }
    };

    /// A plain read of shared memory that nothing has written since the last barrier. It can only
    /// race with a write before the next one, and usually none comes.
    struct DeferredRead {
        DeferredRead(const Access& read, Time now)
            : offsets(*read.offsets), access(read), time(now) {}

        Row offsets;
        Access access;
        Time time;
    };

    Visit visit_for(const Access& access, Touches& touches, Time time) const {
        const Ordering& ordering = access.ordering;
        return {access, touches, order_.view_from(access.actors),
                Touch{static_cast<std::uint32_t>(access.actors.first_thread), time,
                      access.actors.line, access.kind != AccessKind::read, ordering.is_volatile,
                      ordering.is_atomic, ordering.block_scope, ordering.swaps}};
    }

    bool has_deferred_reads(std::uint64_t block) const {
        return !deferred_.empty() && deferred_.front().access.actors.block == block;
    }

    void defer_read(const Access& access) {
        if (!has_deferred_reads(access.actors.block) || deferred_.size() == most_deferred_reads)
            record_deferred_reads();
        deferred_.emplace_back(access, order_.now());
    }

    /// Must come before anything that could race with those reads, or that orders their threads.
    void record_deferred_reads() {
        for (DeferredRead& read : deferred_) {
            read.access.offsets = &read.offsets;
            check_plain(visit_for(read.access, touches_[read.access.region], read.time));
        }
        deferred_.clear();
    }

    void check_plain(const Visit& visit) {
        if (is_run(visit.access)) return check_run(visit);
        check_lanes(visit);
    }

    void check_run(const Visit& visit) {
        const Access& access = visit.access;
        const unsigned leader = first_lane(access.actors.lanes);
        const unsigned width_shift = std::countr_zero(access.size) - visit.touches.cell_shift;
        const std::uint64_t start = (*access.offsets)[leader] >> visit.touches.cell_shift;
        const std::uint64_t end =
            start + (std::bit_width(access.actors.lanes >> leader) << width_shift);
        const auto lane_at = [&](std::uint64_t cell) {
            return static_cast<unsigned>(leader + (cell >> width_shift) - (start >> width_shift));
        };

        for (std::uint64_t cell = start; cell < end;) {
            const std::uint64_t strip_start = cell - cell % Strip::length;
            const std::uint64_t stop = std::min(end, strip_start + Strip::length);
            const Strip::Run run{
                visit.touch_of(lane_at(strip_start)),
                UINT32_MAX >> (Strip::length - (stop - cell)) << (cell - strip_start), width_shift};
            auto& [reads, writes] = visit.touches.around(cell);
            if (reads.is_private_to(run) && writes.is_private_to(run)) {
                (run.touch.writes ? writes : reads).add(run);
                cell = stop;
            }
            for (; cell < stop; ++cell) check_cell(visit, lane_at(cell), cell);
        }
    }

    void check_synchronising(Visit visit) {
        const Access& access = visit.access;
        const Ordering& ordering = access.ordering;
        const bool spreads = ordering.is_volatile && stores_a_row(access);
        // Without a fence there is nothing to hand over, as in a histogram.
        if (!spreads && !ordering.swaps && !ordering.releases && !order_.has_seen_fence())
            return check_lanes(visit);

        for (const unsigned lane : LanesOf{access.actors.lanes}) {
            const ThreadId thread = access.actors.thread(lane);
            const Address channel = channel_of(access, (*access.offsets)[lane]);
            Touch& touch = visit.touch;
            touch.time = order_.now();
            touch.writes = access.kind != AccessKind::read && !has_lane(access.only_read, lane);
            touch.fills_tile = spreads && is_tile_store(access, lane, visit.touches);
            if (ordering.swaps) judge_.tried_swap(access, lane);
            if (access.kind != AccessKind::write) order_.acquire(thread, channel);
            check_lane(visit, lane);
            if (!touch.writes) continue;
            if (ordering.releases) order_.fence(thread, ordering.block_scope);
            order_.publish(thread, channel);
        }
    }

    /// Such a row could be a flag for each lane. But a flag is set after its fence, and not by a
    /// line that has already filled the same place for a barrier to hand over.
    bool is_tile_store(const Access& access, unsigned lane, Touches& touches) const {
        const ThreadId thread = access.actors.thread(lane);
        const std::uint64_t cell = (*access.offsets)[lane] >> touches.cell_shift;
        const Touch before = touches.around(cell).writes.first(cell % Strip::length);
        return !order_.has_fenced(thread) || (before && before.line == access.actors.line &&
                                              order_.barrier_since(thread, before.time));
    }

    void check_lanes(const Visit& visit) {
        const Access& access = visit.access;
        Touches& touches = visit.touches;
        const bool cannot_race =
            touches.only_atomics || (!visit.touch.writes && touches.latest_write == 0);
        if (cannot_race && access.size == 1U << touches.cell_shift) return remember_lanes(visit);
        for (const unsigned lane : LanesOf{access.actors.lanes}) check_lane(visit, lane);
    }

    /// For one cell a lane. It takes a copy, which the compiler can keep in registers.
    [[gnu::flatten]] void remember_lanes(const Visit visit) const {
        const Row& offsets = *visit.access.offsets;
        const unsigned cell_shift = visit.touches.cell_shift;
        const auto kind = visit.touch.writes ? &Touches::Strips::writes : &Touches::Strips::reads;
        for (const unsigned lane : LanesOf{visit.access.actors.lanes}) {
            const std::uint64_t cell = offsets[lane] >> cell_shift;
            remember(visit, lane, visit.touches.around(cell).*kind, cell % Strip::length);
        }
    }

    void check_lane(const Visit& visit, unsigned lane) {
        const std::uint64_t offset = (*visit.access.offsets)[lane];
        const std::uint64_t end = (offset + visit.access.size) >> visit.touches.cell_shift;
        for (std::uint64_t cell = offset >> visit.touches.cell_shift; cell < end; ++cell)
            check_cell(visit, lane, cell);
    }

    void check_cell(const Visit& visit, unsigned lane, std::uint64_t cell) {
        const bool rechecks = visit.access.ordering.rechecks;
        const auto check = [&](const Touch& earlier) {
            if (!earlier || (!rechecks && visit.view.ordered(earlier.thread, earlier.time, lane)))
                return;
            judge_.check_pair(earlier,
                              {visit.access, lane, visit.touch_of(lane), visit.touches, cell});
        };
        auto& [reads, writes] = visit.touches.around(cell);
        const unsigned place = cell % Strip::length;
        if (!visit.touches.only_atomics) {
            writes.for_each_touch(place, check);
            if (visit.touch.writes || rechecks) reads.for_each_touch(place, check);
        }
        remember(visit, lane, visit.touch.writes ? writes : reads, place);
    }

    void remember(const Visit& visit, unsigned lane, Strip& strip, unsigned place) const {
        const HappensBefore::WarpView& view = visit.view;
        const std::uint32_t thread = visit.touch.thread + lane;
        Touch* slot = &strip.first_to_change(place);
        if (*slot && !view.ordered(slot->thread, slot->time, lane) &&
            !order_.handed_over(slot->thread, slot->time, thread)) {
            // One from another block is worth more, because no barrier can order it.
            Touch& second = strip.second_to_change(place);
            if (!view.in_block(slot->thread) || !second || view.in_block(second.thread))
                slot = &second;
        }
        *slot = visit.touch;
        slot->thread = thread;
    }

    HappensBefore order_{Shape{}};
    ConflictJudge judge_;
    std::map<const Region*, Touches> touches_;
    std::vector<DeferredRead> deferred_;  ///< All by one block.
    bool may_recheck_ = true;
};

}  // namespace

std::unique_ptr<Observer> make_race_checker(FindingLog& log) {
    return std::make_unique<RaceChecker>(log);
}

}  // namespace cudalab::sim
