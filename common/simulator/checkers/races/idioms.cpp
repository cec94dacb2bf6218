#include "simulator/checkers/races/idioms.hpp"

namespace cudalab::sim {
namespace {

/// Whether one side only watches for the other's write, so that coming too early does no harm.
/// Both are atomic or volatile. Any other volatile read takes data that may not be there yet.
bool watches_flag(const Site& reader, const Site& writer, ptx::Space space) {
    if (!writer.writes || (reader.writes && !reader.is_update)) return false;
    // An atomic load says that it expects the value to change under it.
    if (reader.ordering.is_atomic && !reader.is_update) return true;
    //     while (*ready == 0) {}          // ready is volatile
    //     __threadfence();
    //     use(data);
    if (reader.uses.spins) return true;
    //     if (atomicCAS(lock, 0, 1) == 0) {
    //         ...
    //         *(volatile int*)lock = 0;
    //     }
    if (reader.exchanges && reader.observes()) return true;
    // Within a block a barrier can do better than what follows, and one has been forgotten.
    if (space == ptx::Space::shared) return false;
    //     if (*found) return;             // found is volatile
    //     if (matches(i)) *found = 1;
    return reader.uses.repeats ||
           (reader.uses.is_compared && !reader.uses.escapes() && !writer.is_scattered_store);
}

/// For a read that is not atomic, beside a write that is.
Conflict conflict_of_stale_read(const Site& reader, const Site& writer) {
    //     int old = *address, assumed;
    //     do {
    //         assumed = old;
    //     } while ((old = atomicCAS(address, assumed, f(assumed))) != assumed);
    if (reader.uses.seeds_swap) return Conflict::none;
    //     if (value > *largest) {
    //         atomicMax(largest, value);
    //     }
    const bool guards = !reader.uses.steered_atomics.empty() && !reader.uses.escapes();
    return guards && writer.is_idempotent ? Conflict::guard : Conflict::race;
}

}  // namespace

Conflict conflict_between(const Site& one, const Site& other, ptx::Space space,
                          bool in_same_block) {
    if (!one.writes && !other.writes) return Conflict::none;
    if (one.is_strong() && other.is_strong()) {
        if (!in_same_block && (one.ordering.block_scope || other.ordering.block_scope))
            return Conflict::race;
        // Libraries use volatile accesses as atomic ones, which PTX allows.
        const auto is_atomic = [](const Site& site) {
            return site.ordering.is_atomic || site.is_library_volatile;
        };
        if ((is_atomic(one) && is_atomic(other)) || watches_flag(one, other, space) ||
            watches_flag(other, one, space)) {
            return Conflict::none;
        }
    }
    const Site& reader = one.writes ? other : one;
    const Site& writer = one.writes ? one : other;
    if (reader.writes || reader.ordering.is_atomic || !writer.ordering.is_atomic)
        return Conflict::race;
    return conflict_of_stale_read(reader, writer);
}

}  // namespace cudalab::sim
