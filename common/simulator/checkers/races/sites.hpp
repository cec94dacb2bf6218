/// @file
/// A site is an instruction as reached from one line. It says how its accesses can conflict.
#pragma once

#include <unordered_map>

#include "simulator/checkers/races/value_flow.hpp"

namespace cudalab::sim {

using SiteId = std::uint32_t;

/// All that decides which accesses a site's own conflict with, and what they order.
struct Behaviour {
    bool writes = false;
    bool is_update = false;  ///< A read-modify-write, even a compare-and-swap that failed.
    bool is_idempotent = false;
    bool exchanges = false;  ///< A compare-and-swap or exchange.
    bool is_library_volatile = false;
    bool is_scattered_store = false;  ///< A volatile store whose lanes write different places.
    std::uint32_t size = 0;           ///< Of an atomic or volatile access.
    Ordering ordering;
    ValueUses uses;  ///< Of what it reads, where that can matter.

    bool operator==(const Behaviour&) const = default;

    /// PTX's word for atomic and volatile accesses.
    bool is_strong() const { return ordering.is_atomic || ordering.is_volatile; }
    /// Whether a thread can tell that it has happened, by reading the same place.
    /// A read can be told by the write that is made from it:
    ///
    ///     while (*serving != ticket) {}
    ///     ...
    ///     __threadfence();
    ///     *serving = *serving + 1;
    bool is_observable() const {
        return is_strong() &&
               (writes || is_update || (!uses.is_compared && !uses.counting_overwrites.empty()));
    }
    /// Whether the thread looks at what it reads. One that does not has waited for nothing, however
    /// late it came in this run. A compare-and-swap looks by itself.
    bool observes() const {
        return is_strong() && (ordering.swaps || uses.is_compared || uses.seeds_swap ||
                               (uses.is_stored && (ordering.is_atomic || is_library_volatile)));
    }
};

struct Site : Behaviour {
    SiteId id = 0;
    LineId line = 0;
    bool is_plain = false;  ///< Neither strong, nor part of an idiom.
    SiteId alike = 0;       ///< The first site with the same behaviour.

    /// Whether all that conflicts with another site's access conflicts with this one's too. Both
    /// are reads, or both writes.
    bool stands_for(const Site& other) const { return is_plain || alike == other.alike; }
};

/// The sites of one kernel.
class Sites {
public:
    Sites(const Program& program, const ptx::Function& kernel) : code_(program, kernel) {}

    const Synchronisation& synchronisation() const { return code_.synchronisation(); }
    const Site& operator[](SiteId id) const { return *sites_[id]; }
    /// @param writes False for a compare-and-swap that failed, too.
    const Site& site_of(const Access& access, bool writes);

private:
    Site describe(const Access& access, bool writes, bool is_scattered_store);

    KernelCode code_;
    ValueFlow flow_{code_};
    std::vector<std::unique_ptr<Site>> sites_;
    std::unordered_map<const ptx::Instruction*, std::vector<const Site*>> by_instruction_;
};

}  // namespace cudalab::sim
