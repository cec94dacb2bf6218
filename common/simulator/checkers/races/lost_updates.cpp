#include "simulator/checkers/races/lost_updates.hpp"

#include <cstring>

namespace cudalab::sim {
namespace {

/// What a lane wrote, or else what it read.
std::uint64_t value_of(const LaneAccess& turn) {
    const Access& access = turn.access;
    const void* bytes = access.region->bytes.get() + turn.offset();
    if (access.kind == AccessKind::write)
        bytes = access.new_bytes + std::size_t{turn.lane} * access.size;
    if (turn.site.exchanges && !turn.site.ordering.swaps) bytes = &(*access.operands)[turn.lane];
    std::uint64_t value = 0;
    std::memcpy(&value, bytes, std::min<std::size_t>(access.size, sizeof value));
    return value;
}

}  // namespace

std::optional<LostUpdate> LostUpdates::follow(const LaneAccess& turn, const IsOrdered& is_ordered) {
    const Site& site = turn.site;
    const Region& region = *turn.access.region;
    const std::uint64_t value = value_of(turn);
    const bool overwrites = site.is_update ? site.exchanges && !site.observes() : site.writes;
    // An atomic that changes nothing, such as atomicAdd(p, 0), is a read.
    const bool only_reads = site.is_update
                                ? !overwrites && (*turn.access.old_values)[turn.lane] == value
                                : !site.writes;
    if (only_reads && !site.observes()) return std::nullopt;

    BlockState& block = blocks_[turn.access.actors.block];
    auto& histories = region.space == ptx::Space::shared ? block.shared : global_;
    const ThreadAndPlace key{turn.thread(), region.base + turn.offset()};
    // Volatile arrays can be large, and most of their elements are never tested.
    if (!only_reads && !site.ordering.is_atomic && !histories.contains(key.second))
        return std::nullopt;
    History& history = histories[key.second];
    if (only_reads) {
        Read& read = block.reads[key];
        // In another order, the first turn of a loop that waits could have been the last.
        if (read.site != &site || !site.uses.spins) read = {&site};
        read.value = value;
        copy_unordered(history, read.unordered, is_ordered);
        return std::nullopt;
    }

    std::optional<LostUpdate> lost;
    //     while (*lock != 0) {}
    //     *lock = 1;
    //     ...
    //     *lock = 0;                      // so it is a lock, and not a flag that all may set
    if (const auto taken = block.taken.extract(key); taken && taken.mapped().free_value == value)
        lost = taken.mapped().lost;
    if (const auto entry = block.reads.extract(key); entry && overwrites) {
        const Read& read = entry.mapped();
        History between;
        copy_unordered(history, between, is_ordered);
        if (const AccessRecord rival = rival_of(read, site, value, between))
            lost = LostUpdate{read.site, &site, rival};
        if (value != read.value) {
            for (const Write& other : {read.unordered.after_read, between.after_read}) {
                if (other.record && other.value_read == read.value)
                    block.taken[key] = {{read.site, &site, other.record}, read.value};
            }
            history.after_read = {turn.record(), value, read.value};
        }
    }
    history.any = {turn.record(), value};
    return lost;
}

void LostUpdates::copy_unordered(const History& from, History& to, const IsOrdered& is_ordered) {
    for (const auto latest : {&History::any, &History::after_read}) {
        const Write& write = from.*latest;
        if (write.record && !is_ordered(write.record)) to.*latest = write;
    }
}

AccessRecord LostUpdates::rival_of(const Read& read, const Site& overwrite, std::uint64_t value,
                                   const History& between) {
    const ValueUses& uses = read.site->uses;
    //     int seen = atomicAdd(count, 0);
    //     atomicExch(count, seen + 1);
    const bool counts = uses.counting_overwrites.contains(overwrite.line);
    //     if (value > *largest) {
    //         atomicExch(largest, value);
    //     }
    const bool competes = uses.picks_winner && uses.steered_overwrites.contains(overwrite.line);
    const auto is_lost = [&](const Write& write) {
        return counts || (competes && write.value != value);
    };
    if (between.any.record && is_lost(between.any)) return between.any.record;

    // An older value would have made the thread wait:
    //
    //     while ((now = *serving) != ticket) {}
    //     ...
    //     *serving = now + 1;
    if (uses.repeats || uses.is_matched) return {};
    if (counts && !uses.is_compared) return read.unordered.any.record;
    // With a test, a write by other code may be the very thing that the thread looks for.
    const Write& other = read.unordered.after_read;
    return other.record.site == overwrite.id && is_lost(other) ? other.record : AccessRecord{};
}

}  // namespace cudalab::sim
