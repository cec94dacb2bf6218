// Races are found from ordering, not by luck: two accesses to one place, at least one a write and
// not both atomic, race unless synchronisation puts one before the other.
#include <fmt/format.h>

#include <cstring>
#include <set>

#include "simulator/checkers/checkers.hpp"
#include "simulator/checkers/naming.hpp"
#include "simulator/checkers/touches.hpp"
#include "simulator/wording.hpp"

namespace cudalab::sim {
namespace {

class RaceChecker : public Observer {
public:
    explicit RaceChecker(FindingLog& log) : log_(log) {}

    void launch_started(const Launch& launch) override { order_ = HappensBefore(launch.shape); }

    void launch_finished() override {
        for (const auto& [lines, conflicts] : doubtful_) {
            if (seeding_lines_.contains(lines.first)) continue;
            for (const auto& [thread, description] : conflicts.by_thread) {
                log_.report(conflicts.key, thread, [&] { return *description; });
            }
        }
        doubtful_.clear();
        seeding_lines_.clear();
        touches_.clear();
    }

    void block_finished(std::uint64_t block, std::span<const Region> shared) override {
        for (const Region& region : shared) touches_.erase(&region);
        order_.finish_block(block);
        const std::uint64_t size = log_.launch().shape.block.count();
        last_swaps_.erase(last_swaps_.lower_bound(block * size),
                          last_swaps_.lower_bound((block + 1) * size));
    }

    void passed_barrier(std::span<const Actors> groups, bool /*for_whole_block*/) override {
        order_.barrier(groups.front().block);
    }
    void synced_warp(const Actors& actors) override { order_.sync_warp(actors); }

    void fenced(const Actors& actors, bool block_scope) override {
        for (const unsigned lane : LanesOf{actors.lanes})
            order_.fence(actors.thread(lane), block_scope);
    }

    void accessed(const Access& access) override {
        if (access.region->space == ptx::Space::constant) return;
        Touches& touches = touches_[access.region];
        if (access.size < 4 && touches.cell_shift != 0) touches.split_into_bytes();
        const bool synchronises = access.ordering.is_atomic || access.ordering.is_volatile;
        const bool spreads = access.ordering.is_volatile && stores_a_row(access);

        for (const unsigned lane : LanesOf{access.actors.lanes}) {
            const ThreadId thread = access.actors.thread(lane);
            const std::uint64_t offset = (*access.offsets)[lane];
            const Touch touch{static_cast<std::uint32_t>(thread),
                              order_.now(),
                              access.actors.line,
                              access.kind != AccessKind::read && !has_lane(access.only_read, lane),
                              access.ordering.is_volatile,
                              access.ordering.is_atomic,
                              access.ordering.block_scope,
                              access.ordering.swaps,
                              spreads && is_tile_store(access, lane, touches)};
            if (access.ordering.swaps)
                last_swaps_[access.actors.first_thread][lane] = address_in(access, lane);
            if (synchronises && access.kind != AccessKind::write) {
                order_.acquire(thread, channel_of(access, offset));
            }
            const std::uint64_t end = (offset + access.size) >> touches.cell_shift;
            for (std::uint64_t cell = offset >> touches.cell_shift; cell < end; ++cell) {
                check_cell({access, lane, touch, touches, cell});
            }
            if (synchronises && touch.writes) {
                if (access.ordering.releases) order_.fence(thread, access.ordering.block_scope);
                order_.publish(thread, channel_of(access, offset));
            }
        }
    }

private:
    /// One lane's access to one cell.
    struct Current {
        const Access& access;
        unsigned lane;
        Touch touch;
        Touches& touches;
        std::uint64_t cell;
    };

    /// Plain reads that race with atomics, held back in case they only seed a compare-and-swap.
    struct Doubtful {
        FindingLog::Key key;
        std::map<ThreadId, std::shared_ptr<FindingLog::Description>> by_thread;
    };

    /// Shared addresses repeat in every block, but their channels must not.
    static Address channel_of(const Access& access, std::uint64_t offset) {
        const Address address = access.region->base + offset;
        if (access.region->space != ptx::Space::shared) return address;
        return ~((access.actors.block << 32) + (address - shared_window.base));
    }

    /// Whether the lanes of a warp store to different places in shared memory.
    static bool stores_a_row(const Access& access) {
        if (access.kind != AccessKind::write || access.region->space != ptx::Space::shared)
            return false;
        const std::uint64_t first = (*access.offsets)[first_lane(access.actors.lanes)];
        for (const unsigned lane : LanesOf{access.actors.lanes}) {
            if ((*access.offsets)[lane] != first) return true;
        }
        return false;
    }

    /// Such a row could be a flag for each lane. But a flag is set after its fence, and not by a
    /// line that has already filled the same place for a barrier to hand over.
    bool is_tile_store(const Access& access, unsigned lane, const Touches& touches) const {
        const ThreadId thread = access.actors.thread(lane);
        const Touch before =
            touches.writes.first.get((*access.offsets)[lane] >> touches.cell_shift);
        return !order_.has_fenced(thread) || (before && before.line == access.actors.line &&
                                              order_.barrier_since(thread, before.time));
    }

    void check_cell(const Current& current) {
        Touches& touches = current.touches;
        check_against(touches.writes, current);
        if (current.touch.writes || current.access.ordering.rechecks)
            check_against(touches.reads, current);
        remember(current.touch.writes ? touches.writes : touches.reads, current);
    }

    void check_against(const Touches::Pair& pair, const Current& current) {
        const Touch first = pair.first.get(current.cell);
        if (!first) return;
        check_pair(first, current);
        if (const Touch second = pair.second.get(current.cell)) check_pair(second, current);
    }

    void remember(Touches::Pair& pair, const Current& current) const {
        const Touch& touch = current.touch;
        Touch& first = pair.first[current.cell];
        if (!first || order_.ordered(first.thread, first.time, touch.thread)) {
            first = touch;
            return;
        }
        // One from another block is worth more, because no barrier can order it.
        Touch& second = pair.second[current.cell];
        const bool keeps_two_blocks = second && order_.same_block(first.thread, touch.thread) &&
                                      !order_.same_block(second.thread, touch.thread);
        (keeps_two_blocks ? first : second) = touch;
    }

    void check_pair(const Touch& earlier, const Current& current) {
        const Touch& later = current.touch;
        if (current.access.ordering.rechecks && !earlier.writes && !earlier.is_atomic &&
            order_.same_warp(earlier.thread, later.thread)) {
            seeding_lines_.insert(LineId{earlier.line});
        }
        if (!earlier.writes && !later.writes) return;
        if (earlier.is_atomic && later.is_atomic) {
            const bool narrow = earlier.block_scope || later.block_scope;
            if (!narrow || order_.same_block(earlier.thread, later.thread)) return;
        } else if (is_polling(earlier, current) || rereads_after_swap(earlier, current)) {
            return;
        }
        if (!order_.ordered(earlier.thread, earlier.time, later.thread)) report(earlier, current);
    }

    /// Whether one side watches a flag, by a volatile or atomic read, that the other sets.
    bool is_polling(const Touch& earlier, const Current& current) const {
        const Touch& later = current.touch;
        const auto is_strong = [](const Touch& touch) {
            return touch.is_volatile || touch.is_atomic;
        };
        if (!is_strong(earlier) || !is_strong(later) || (earlier.writes && later.writes))
            return false;
        const Touch& writer = earlier.writes ? earlier : later;
        if (writer.fills_tile) return false;
        if (writer.is_atomic || order_.has_fenced(writer.thread)) return true;
        // In shared memory, volatile without a fence is code that counts on lanes keeping in step.
        return current.access.region->space != ptx::Space::shared &&
               !has_read(writer.thread, current);
    }

    /// Whether a thread reads a place back after its own compare-and-swap has seen the earlier one.
    /// If any write follows, that still races with the read.
    bool rereads_after_swap(const Touch& earlier, const Current& current) const {
        if (!earlier.swaps || current.touch.writes) return false;
        const auto last = last_swaps_.find(current.access.actors.first_thread);
        return last != last_swaps_.end() &&
               last->second[current.lane] == address_in(current.access, current.lane);
    }

    static Address address_in(const Access& access, unsigned lane) {
        return access.region->base + (*access.offsets)[lane];
    }

    static bool has_read(std::uint32_t thread, const Current& current) {
        const Touches::Pair& reads = current.touches.reads;
        return std::ranges::any_of(
            std::array{reads.first.get(current.cell), reads.second.get(current.cell)},
            [&](const Touch& read) { return read && read.thread == thread; });
    }

    /// Whether a store writes what is already there, or what an earlier lane of it is writing.
    static bool repeats_value(const Current& current) {
        const Access& access = current.access;
        const std::uint64_t offset = (*access.offsets)[current.lane];
        const std::uint8_t* before = access.region->bytes.get() + offset;
        for (const unsigned lane : LanesOf{access.actors.lanes & (lane_bit(current.lane) - 1)}) {
            if ((*access.offsets)[lane] == offset)
                before = access.new_bytes + std::size_t{lane} * access.size;
        }
        return std::memcmp(before, access.new_bytes + std::size_t{current.lane} * access.size,
                           access.size) == 0;
    }

    void report(const Touch& earlier, const Current& current) {
        const Touch& later = current.touch;
        const bool harmless = earlier.writes && !earlier.is_atomic &&
                              current.access.kind == AccessKind::write && repeats_value(current);
        const bool is_shared = current.access.region->space == ptx::Space::shared;
        const auto [low, high] = std::minmax({LineId{earlier.line}, LineId{later.line}});
        const FindingLog::Key key{is_shared ? Kind::shared_race : Kind::global_race, high, low,
                                  harmless ? Severity::warning : Severity::error};

        const Touch& reader = earlier.writes ? later : earlier;
        const Touch& writer = earlier.writes ? earlier : later;
        if (reader.writes || reader.is_atomic || !writer.is_atomic) {
            return log_.report(key, later.thread,
                               [&] { return describe(earlier, current, harmless); });
        }
        log_.reserve(key);
        Doubtful& doubtful = doubtful_.try_emplace({reader.line, writer.line}, key).first->second;
        auto& threads = doubtful.by_thread;
        threads.try_emplace(later.thread, threads.empty() || later.thread < threads.begin()->first
                                              ? std::make_shared<FindingLog::Description>(
                                                    describe(earlier, current, false))
                                              : threads.begin()->second);
    }

    FindingLog::Description describe(const Touch& earlier, const Current& current,
                                     bool harmless) const {
        const Touch& later = current.touch;
        const Access& access = current.access;
        const std::string element =
            element_name(*access.region, static_cast<std::int64_t>((*access.offsets)[current.lane]),
                         access.size, log_.lines());
        const FindingLog::ThreadClash clash{
            {{{earlier.thread, earlier.line, earlier.writes},
              {later.thread, later.line, later.writes}}},
            access.region->base,
            std::max((*access.offsets)[current.lane], current.cell << current.touches.cell_shift)};
        if (harmless) {
            return {.message = fmt::format("{} and {} both stored the same value in {}.",
                                           capitalised(log_.thread_name(earlier.thread)),
                                           log_.thread_name(later.thread), element),
                    .lines = {earlier.line},
                    .advice = "That is safe only while every thread stores exactly the same value.",
                    .thread_clash = clash};
        }
        const auto action = [&](const Touch& touch, const std::string& object) {
            const AccessKind kind = !touch.writes     ? AccessKind::read
                                    : touch.is_atomic ? AccessKind::atomic
                                                      : AccessKind::write;
            return fmt::format("{} {} {}{}", log_.thread_name(touch.thread), verb_for(kind), object,
                               earlier.line == later.line ? "" : on_line(touch.line, log_.lines()));
        };
        return {fmt::format("{}, and {}.", capitalised(action(earlier, element)),
                            action(later, earlier.writes && later.writes ? "it too" : "it")),
                {earlier.line, later.line},
                fmt::format(
                    "This is a race: {}, so the result depends on which comes first.{}",
                    order_.same_block(earlier.thread, later.thread)
                        ? "nothing makes either thread wait for the other"
                        : "blocks run in no particular order",
                    access.region->extern_names.size() > 1
                        ? "\nAll of a kernel's extern __shared__ arrays start at the same address."
                        : ""),
                "clashed here too",
                clash};
    }

    FindingLog& log_;
    HappensBefore order_{Shape{}};
    std::unordered_map<const Region*, Touches> touches_;
    std::map<std::pair<LineId, LineId>, Doubtful>
        doubtful_;  ///< By the read's line, then the atomic's.
    std::set<LineId> seeding_lines_;
    std::map<ThreadId, Row> last_swaps_;  ///< By warp: where each lane last tried a swap.
};

}  // namespace

std::unique_ptr<Observer> make_race_checker(FindingLog& log) {
    return std::make_unique<RaceChecker>(log);
}

}  // namespace cudalab::sim
