/// @file
/// Keeps the memory accesses and barriers of one launch, warp by warp, up to a limit.
#pragma once

#include "simulator/recorder/recording.hpp"

namespace cudalab::sim::picture {

class StepLog {
public:
    /// What some lanes of a warp did together.
    struct Step {
        Site site;
        LoopTurns turns;
        LaneMask lanes = 0;
        ValuesId values = 0;
        std::uint32_t number = 0;                      ///< Its place among its warp's.
        std::int64_t lowest = 0;                       ///< A byte offset in the site's array.
        std::array<std::uint32_t, warp_size> above{};  ///< Each lane's distance from that.

        void place_at(const WarpRegister& offsets);
    };
    struct Warp {
        std::vector<Step> steps;
        bool cut_short = false;
    };
    /// What one thread did.
    struct ThreadStep {
        Site site;
        std::int64_t offset = 0;
        const Step* whole = nullptr;
        int position = 0;  ///< The thread's, among the lanes of that.
    };

    explicit StepLog(const Shape& shape) : shape_(shape) {}

    /// @return The new step, for the caller to fill in, or null if there is no room for it.
    Step* add(const Actors& actors, const Site& site);

    /// The blocks that stand for a large grid. They are kept even when the log is full.
    std::array<std::uint64_t, 4> landmarks() const;
    const std::map<std::uint64_t, std::vector<Warp>>& blocks() const { return blocks_; }
    /// Whether blocks are being left out.
    bool is_full() const;
    /// Empty if its block was not kept.
    std::vector<ThreadStep> steps_of(ThreadId thread) const;

private:
    Shape shape_;
    std::map<std::uint64_t, std::vector<Warp>> blocks_;
    std::size_t size_ = 0;
};

}  // namespace cudalab::sim::picture
