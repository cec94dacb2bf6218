/// @file
/// Follows some warps of a launch line by line, with their variables, until a budget is spent.
#pragma once

#include <set>

#include "simulator/recorder/turn_counter.hpp"
#include "simulator/recorder/values.hpp"
#include "simulator/recorder/warp_variables.hpp"

namespace cudalab::sim::picture {

class LineLog {
public:
    /// In bytes of the page.
    struct Budget {
        std::int64_t common = 0;                   ///< For whichever warps come first.
        std::array<std::uint64_t, 4> landmarks{};  ///< Their warps share half as much again.
        ThreadId typical_thread = 0;               ///< Its warp has such a half for itself.
        bool is_for_all = false;                   ///< Whether to follow other blocks too.
    };

    LineLog(const Shape& shape, Budget budget, variables::Symbols& symbols, TurnCounter& turns,
            ValueTable& table)
        : shape_(shape), budget_(budget), tracker_(symbols), turns_(turns), table_(table) {}

    /// Call it before each Op.
    void starting(const ExecutionState& execution, const Op& op, bool starts_turn);
    void block_finished(std::uint64_t block);

    /// Whether the running warp is being followed. The next three are for that warp.
    bool is_following() const { return warp_ != nullptr && warp_->is_followed; }
    /// @param step Its place among the warp's steps in the StepLog, if it has one.
    void add_access(LaneMask lanes, std::optional<std::uint32_t> step);
    void add_shuffle(const Shuffle& shuffle);
    /// Marks the line that a lane is on. If its warp is not being followed, it is from now on.
    void blame(const ExecutionState& execution, const Op& op, FindingId finding, unsigned lane);

    bool has_followed(std::uint64_t block) const { return blocks_.contains(block); }
    /// What a pointer variable that led into a region points to, or null.
    const variables::Type* element_type_of(const Region& region) const;
    /// All that has been kept so far, the whole table of values included.
    std::int64_t spent() const { return table_.bytes() + own_bytes_; }
    /// Fills in a launch's scopes and variables, and the lines of the blocks that it has.
    void add_to(Launch& launch);

private:
    struct FollowedWarp {
        WarpLines lines;
        bool is_followed = false;
        std::int64_t spent = 0;
        std::int64_t assured = 0;  ///< What it may spend even if the common budget is gone.
        std::array<std::optional<std::uint32_t>, warp_size> places;  ///< Each lane's latest step.
        LaneMask in_turn = 0;    ///< The lanes that have begun a turn of a loop during that step.
        LaneMask assigning = 0;  ///< The lanes that have assigned to a variable during it.
        std::map<std::uint32_t, std::pair<LaneMask, LaneValues>> known;  ///< By variable.
    };

    void turn_to(const Warp& warp);
    FollowedWarp& warp_of(const Warp& warp);
    void add_step(const ExecutionState& execution, const Op& op, LaneMask lanes);
    bool update(std::uint32_t variable, const LaneValues& values, LaneMask lanes);
    std::vector<std::string> texts_of(const ExecutionState& execution, const LaneValues& values,
                                      LaneMask lanes);
    /// Charges the running warp for those bytes, and for the values that are new since last time.
    void charge(std::int64_t bytes);

    Shape shape_;
    Budget budget_;
    variables::Tracker tracker_;
    TurnCounter& turns_;
    ValueTable& table_;
    std::map<std::uint64_t, std::vector<FollowedWarp>> blocks_;
    std::set<std::uint64_t> running_blocks_;
    std::optional<ThreadId> first_thread_;  ///< Of the running warp.
    FollowedWarp* warp_ = nullptr;          ///< Null if no warp of its block was ever followed.
    std::map<std::tuple<std::string, std::string, std::int64_t>, std::uint32_t> variable_numbers_;
    std::vector<std::string> variables_;
    std::vector<Scope> scopes_;
    std::map<Address, const variables::Type*> element_types_;
    std::int64_t own_bytes_ = 0;
    std::int64_t charged_ = 0;
    int late_starts_ = 0;
};

}  // namespace cudalab::sim::picture
