/// @file
/// Finds a thread that reads a place and then overwrites it, while another can write in between.
///
/// Both steps are atomic or volatile, so no pair of accesses is a data race. An *overwrite* is a
/// store, or an exchange whose result is dropped.
#pragma once

#include <functional>

#include "simulator/checkers/races/access_record.hpp"

namespace cudalab::sim {

struct LostUpdate {
    const Site* read;
    const Site* overwrite;
    AccessRecord rival;  ///< The write that can come in between.
};

class LostUpdates {
public:
    /// Whether an earlier access is certain to come before the one being followed.
    using IsOrdered = std::function<bool(const AccessRecord&)>;

    /// Takes each atomic or volatile access in turn.
    std::optional<LostUpdate> follow(const LaneAccess& turn, const IsOrdered& is_ordered);
    void finish_block(std::uint64_t block) { blocks_.erase(block); }

private:
    struct Write {
        AccessRecord record;
        std::uint64_t value = 0;
        std::uint64_t value_read = 0;  ///< For an overwrite after a read.
    };

    /// The latest writes to one place.
    struct History {
        Write any;
        Write after_read;
    };

    /// A thread's latest read of one place.
    struct Read {
        const Site* site = nullptr;
        std::uint64_t value = 0;
        History unordered;  ///< The writes that it might just as well have come before.
    };

    /// A lock that two threads could have taken at once, if it turns out to be a lock.
    struct Taken {
        LostUpdate lost;
        std::uint64_t free_value = 0;
    };

    using ThreadAndPlace = std::pair<ThreadId, Address>;

    struct BlockState {
        std::unordered_map<Address, History> shared;
        std::map<ThreadAndPlace, Read> reads;
        std::map<ThreadAndPlace, Taken> taken;
    };

    /// Copies those writes that are not ordered before the access being followed.
    static void copy_unordered(const History& from, History& to, const IsOrdered& is_ordered);
    /// @param between The writes that did come between the two steps.
    static AccessRecord rival_of(const Read& read, const Site& overwrite, std::uint64_t value,
                                 const History& between);

    std::unordered_map<Address, History> global_;
    std::unordered_map<std::uint64_t, BlockState> blocks_;
};

}  // namespace cudalab::sim
