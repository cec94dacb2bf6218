/// @file
/// Judges two accesses to one cell: they are a race, or one of the idioms that only look like one.
#pragma once

#include <set>

#include "simulator/checkers/finding_log.hpp"
#include "simulator/checkers/touches.hpp"

namespace cudalab::sim {

class ConflictJudge {
public:
    /// One lane's access to one cell.
    struct Current {
        const Access& access;
        unsigned lane;
        Touch touch;
        Touches& touches;
        std::uint64_t cell;
    };

    ConflictJudge(FindingLog& log, const HappensBefore& order) : log_(log), order_(order) {}

    void check_pair(const Touch& earlier, const Current& current);
    /// Notes where one lane has tried a compare-and-swap.
    void tried_swap(const Access& access, unsigned lane);
    void finish_block(std::uint64_t block);
    /// Reports the races that were held back and found no excuse.
    void finish_launch();

private:
    /// Plain reads that race with atomics, held back in case they only seed a compare-and-swap.
    struct Doubtful {
        FindingLog::Key key;
        std::map<ThreadId, std::shared_ptr<FindingLog::Description>> by_thread;
    };

    bool is_polling(const Touch& earlier, const Current& current) const;
    bool rereads_after_swap(const Touch& earlier, const Current& current) const;
    void report(const Touch& earlier, const Current& current);
    FindingLog::Description describe(const Touch& earlier, const Current& current,
                                     bool harmless) const;

    FindingLog& log_;
    const HappensBefore& order_;
    /// By the read's line, then the atomic's.
    std::map<std::pair<LineId, LineId>, Doubtful> doubtful_;
    std::set<LineId> seeding_lines_;
    std::map<ThreadId, Row> last_swaps_;  ///< By warp: where each lane last tried a swap.
};

}  // namespace cudalab::sim
