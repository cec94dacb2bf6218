/// @file
/// Remembers which thread last read and wrote each byte, so that a wrong value has an author.
#pragma once

#include <set>
#include <unordered_map>

#include "simulator/checkers/paged_array.hpp"
#include "simulator/control.hpp"
#include "simulator/machine/grid.hpp"

namespace cudalab::sim {

class ArrayWatcher {
public:
    ArrayWatcher(GlobalMemory& memory, const SourceLines& lines) : memory_(memory), lines_(lines) {}

    /// Forgets everything, and follows these arrays. With none, nothing is tracked.
    void watch(std::vector<WatchedArray> arrays);
    /// The watched array that an address points into, or null.
    const WatchedArray* watched_at(Address address) const;
    std::vector<ArrayHistory> histories() const;

    /// Writers follow their bytes. A `from` of 0 is a fill, which no thread wrote.
    void copied(Address to, Address from, std::uint64_t size);

    void add_to(Grid& grid);

private:
    class LaunchObserver;

    struct Writer : Toucher {
        std::uint32_t unset_copy = 0;  ///< Counts from 1 in `unset_copies_`; 0 for a real value.
    };

    struct Bytes {
        PagedArray<Writer> writers;
        PagedArray<Toucher> readers;
        std::set<std::int64_t> strays;  ///< As indices of a watched array.
    };

    void accessed(const Access& access, std::uint32_t launch_number);
    void strayed(const StrayAccess& access);
    void copied_unset(const Access& store, const UnsetOrigin& origin);
    /// The start of the region or watched array around an address, or 0.
    Address owner_of(Address address) const;

    GlobalMemory& memory_;
    const SourceLines& lines_;
    std::vector<Phrase> unset_copies_;
    std::vector<WatchedArray> arrays_;
    std::unordered_map<Address, Bytes> bytes_;
};

}  // namespace cudalab::sim
