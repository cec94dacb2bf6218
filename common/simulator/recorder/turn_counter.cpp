#include "simulator/recorder/turn_counter.hpp"

namespace cudalab::sim::picture {

const TurnCounter::RoutineLoops& TurnCounter::loops_of(const Routine& routine) {
    if (latest_.first == &routine) return *latest_.second;
    const auto [entry, is_new] = routines_.try_emplace(&routine);
    RoutineLoops& found = entry->second;
    latest_ = {&routine, &found};
    if (!is_new) return found;

    found.nearby.resize(routine.code.size());
    if (std::ranges::all_of(routine.code, &Op::in_library)) return found;
    for (const Loop& loop : cache_.of(routine).loops) {
        // A jump backwards that can be reached without passing its target makes no loop.
        if (routine.code[loop.header].in_library || (loop.body[0] && loop.header != 0)) continue;
        found.loops.push_back(&loop);
        for (std::uint32_t pc = 0; pc < routine.code.size(); ++pc) {
            if (pc == loop.header || pc + 1 == loop.header ||
                std::ranges::count(routine.code[pc].targets(), loop.header) != 0)
                found.nearby[pc].push_back(&loop);
        }
    }
    return found;
}

TurnCounter::Count& TurnCounter::count_of(const Warp& warp, const Frame& frame, const Loop* loop) {
    return blocks_[warp.block->index][{warp.first_thread, frame.depth, loop}];
}

bool TurnCounter::starting(const ExecutionState& execution, const Op& op) {
    const Routine& routine = *execution.frame->routine;
    const auto pc = static_cast<std::size_t>(&op - routine.code.data());
    bool starts_turn = false;
    for (const Loop* loop : loops_of(routine).nearby[pc]) {
        Count& count = count_of(*execution.warp, *execution.frame, loop);
        if (pc == loop->header) {
            starts_turn = true;
            for (const unsigned lane : LanesOf{execution.lanes})
                count.turns[lane] = has_lane(count.coming_round, lane) ? count.turns[lane] + 1 : 1;
        }
        count.coming_round &= ~execution.lanes;
        if (loop->body[pc]) count.coming_round |= execution.lanes;
    }
    return starts_turn;
}

LoopTurns TurnCounter::turns_at(const ExecutionState& execution, const Op& op) {
    LoopTurns turns;
    const Frame* frame = execution.frame;
    auto pc = static_cast<std::size_t>(&op - frame->routine->code.data());
    for (; frame != nullptr; pc = frame->call_pc, frame = frame->caller) {
        auto place = turns.begin();
        for (const Loop* loop : loops_of(*frame->routine).loops) {
            if (!loop->body[pc]) continue;
            const auto& counted = count_of(*execution.warp, *frame, loop).turns;
            std::uint32_t number = counted[first_lane(execution.lanes)];
            for (const unsigned lane : LanesOf{execution.lanes}) {
                if (counted[lane] != number) number = 0;
            }
            place = turns.insert(place, {frame->routine->code[loop->header].line, number}) + 1;
        }
    }
    return turns;
}

}  // namespace cudalab::sim::picture
