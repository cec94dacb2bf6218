#include "simulator/machine/collectives.hpp"

namespace cudalab::sim {
namespace {

using State = WarpSplit::State;

// How many turns of a block's threads, with no arrival at any mbarrier, before other blocks get a
// turn, and before it counts as a deadlock.
constexpr std::uint32_t polls_before_yielding = 256;
constexpr std::uint32_t polls_before_deadlock = 8 * polls_before_yielding;

bool waits_for_matrix(const WarpSplit& split) {
    return split.state == State::at_collective && split.op().collective >= Collective::matrix;
}

/// What the waiting lanes of a warp brought. They may wait in different calls and instructions.
struct WaitingLanes {
    LaneMask waiting = 0;
    std::array<LaneMask, warp_size> members{};
    std::array<Collective, warp_size> operations{};
    WarpRegister values{};
    Unset unset;

    /// The lanes that wait with the same mask as this one, for the same kind of operation.
    LaneMask group_of(unsigned leader) const {
        LaneMask group = 0;
        for (const unsigned lane : LanesOf{waiting}) {
            if (members[lane] == members[leader] && operations[lane] == operations[leader])
                group |= lane_bit(lane);
        }
        return group;
    }

    LaneMask awaited_by(unsigned leader, const Warp& warp) const {
        return members[leader] & warp.live & ~group_of(leader);
    }
};

WaitingLanes gather(ExecutionState& execution, Warp& warp) {
    WaitingLanes arrived;
    for (const WarpSplit& split : warp.splits) {
        if (split.state != State::at_collective || waits_for_matrix(split)) continue;
        execution.focus(warp, split);
        const Op& op = split.op();
        arrived.waiting |= split.lanes;
        const std::uint64_t width = UINT64_MAX >> (64 - op.type.bits);
        for (const unsigned lane : LanesOf{split.lanes}) {
            arrived.members[lane] = static_cast<LaneMask>(execution.input(op, 0)[lane]);
            arrived.operations[lane] = op.collective;
            arrived.values[lane] = execution.input(op, 1)[lane] & width;
        }
        if (const Unset unset = execution.unset_of(op.inputs[1]); unset.lanes != 0) {
            arrived.unset = {arrived.unset.lanes | unset.lanes, unset.origin};
        }
    }
    return arrived;
}

void shuffle(ExecutionState& execution, const Op& op, const WaitingLanes& arrived, LaneMask group) {
    WarpRegister values{};
    WarpRegister in_range{};
    Unset unset;
    for (const unsigned lane : LanesOf{execution.lanes}) {
        const auto [source, valid] = shuffle_source(
            op.collective, lane, execution.input(op, 2)[lane], execution.input(op, 3)[lane]);
        in_range[lane] = valid ? 1 : 0;
        if (!has_lane(group, source)) {
            const auto [id, origin] = execution.origin_at(op, UnsetOrigin::Source::absent_lane);
            origin->where[lane] = source;
            unset = {unset.lanes | lane_bit(lane), id};
            continue;
        }
        values[lane] = arrived.values[source];
        if (has_lane(arrived.unset.lanes, source)) {
            unset = {unset.lanes | lane_bit(lane), arrived.unset.origin};
        }
    }
    execution.write(op.outputs[0], values, unset);
    execution.write(op.outputs[1], in_range);
}

void vote_or_match(ExecutionState& execution, const Op& op, const WaitingLanes& arrived,
                   LaneMask group) {
    const LaneMask ballot = true_lanes(arrived.values) & group;
    WarpRegister results{};
    WarpRegister unanimous{};
    for (const unsigned lane : LanesOf{execution.lanes}) {
        LaneMask same = 0;
        for (const unsigned other : LanesOf{group}) {
            if (arrived.values[other] == arrived.values[lane]) same |= lane_bit(other);
        }
        unanimous[lane] = same == group ? 1 : 0;
        switch (op.collective) {
            case Collective::all: results[lane] = ballot == group ? 1 : 0; break;
            case Collective::any: results[lane] = ballot != 0 ? 1 : 0; break;
            case Collective::uniform: results[lane] = unanimous[lane]; break;
            case Collective::match_any: results[lane] = same; break;
            case Collective::match_all: results[lane] = same == group ? group : 0; break;
            default: results[lane] = ballot;
        }
    }
    execution.write(op.outputs[0], results);
    execution.write(op.outputs[1], unanimous);
}

void reduce(ExecutionState& execution, const Op& op, const WaitingLanes& arrived, LaneMask group) {
    const auto value_of = [&](unsigned lane) -> std::int64_t {
        if (op.type.is_signed()) return static_cast<std::int32_t>(arrived.values[lane]);
        return static_cast<std::uint32_t>(arrived.values[lane]);
    };
    std::int64_t result = value_of(first_lane(group));
    for (const unsigned lane : LanesOf{group & (group - 1)}) {
        const std::int64_t value = value_of(lane);
        switch (op.collective) {
            case Collective::least: result = std::min(result, value); break;
            case Collective::greatest: result = std::max(result, value); break;
            case Collective::bits_and: result &= value; break;
            case Collective::bits_or: result |= value; break;
            case Collective::bits_xor: result ^= value; break;
            default: result += value;
        }
    }
    WarpRegister results;
    fill_lanes(results, result);
    execution.write(op.outputs[0], results);
}

void complete(ExecutionState& execution, Warp& warp, const WaitingLanes& arrived, LaneMask group) {
    for (std::size_t at = 0, count = warp.splits.size(); at < count; ++at) {
        WarpSplit split = warp.splits[at];
        split.lanes &= group;
        if (split.lanes == 0) continue;
        execution.focus(warp, split);
        const Op& op = split.op();
        execution.announce_routine(&Observer::met_in_warp, execution.actors(op, split.lanes),
                                   arrived.members[first_lane(group)]);
        if (op.collective == Collective::sync) {
            if (has_lane(split.lanes, first_lane(group))) {
                execution.announce_routine(&Observer::synced_warp, execution.actors(op, group));
            }
        } else if (op.collective <= Collective::shuffle_index) {
            shuffle(execution, op, arrived, group);
        } else if (op.collective >= Collective::sum) {
            reduce(execution, op, arrived, group);
        } else {
            vote_or_match(execution, op, arrived, group);
        }
        warp.splits[at].lanes &= ~group;
        warp.splits.push_back({split.frame, split.pc + 1, split.lanes});
    }
    std::erase_if(warp.splits, [](const WarpSplit& split) { return split.lanes == 0; });
}

/// The threads that wait at one of a block's barriers.
struct Arrivals {
    std::uint64_t threads = 0;
    std::uint64_t counted = 0;  ///< Towards a count, to which a short warp adds 32.
    std::uint64_t votes = 0;
    std::uint64_t awaited = 0;
    std::vector<std::pair<Warp*, WarpSplit*>> splits;
};

/// The learner's line at which two splits took different calls or instructions, for the first of
/// them, or nothing if they are at the same place.
std::optional<LineId> parting_line(const WarpSplit& own, const WarpSplit& other) {
    std::optional<LineId> line;
    auto [frame, pc] = std::pair(own.frame, own.pc);
    auto [other_frame, other_pc] = std::pair(other.frame, other.pc);
    for (; other_frame->depth > frame->depth; other_frame = other_frame->caller)
        other_pc = other_frame->call_pc;
    for (; frame != nullptr; pc = frame->call_pc, frame = frame->caller) {
        const bool is_level = frame->depth == other_frame->depth;
        if (!is_level || frame->routine != other_frame->routine || pc != other_pc) {
            const LineId here = frame->routine->code[pc].line;
            line = here != 0 ? here : frame->call_line;
        }
        if (is_level && frame->caller != nullptr) {
            other_pc = other_frame->call_pc;
            other_frame = other_frame->caller;
        }
    }
    return line;
}

/// The lanes that wait at the same place as the first that waits at a matrix instruction.
LaneMask lanes_at_matrix(const Warp& warp, const WarpSplit& first) {
    LaneMask lanes = 0;
    for (const WarpSplit& split : warp.splits) {
        if (waits_for_matrix(split) && (&split == &first || !parting_line(split, first)))
            lanes |= split.lanes;
    }
    return lanes;
}

[[noreturn]] void abandon_split_matrix(ExecutionState& execution, Warp& warp,
                                       const WarpSplit& first) {
    const LaneMask present = lanes_at_matrix(warp, first);
    const std::uint64_t threads = execution.launch.shape.block.count();
    const bool is_short = threads - warp.first_thread % threads < warp_size;
    execution.focus(warp, first);
    execution.announce(&Observer::split_fragment,
                       SplitFragment{execution.actors(first.op(), present), ~present,
                                     is_short ? SplitFragment::Cause::never_started
                                              : SplitFragment::Cause::absent});
    throw Abandoned{};
}

void copy_register(Frame& to, const Frame& from, std::uint32_t reg, LaneMask lanes) {
    if (&to == &from) return;
    copy_lanes(to.registers[reg], from.registers[reg], lanes);
    to.mark(reg, lanes, {from.unset[reg].lanes & lanes, from.unset[reg].origin});
}

bool complete_matrix(ExecutionState& execution, Warp& warp) {
    if (warp.splits.empty() || !waits_for_matrix(warp.splits.front())) return false;
    const WarpSplit& first = warp.splits.front();
    // Lanes that a fault has ended are only a consequence of that.
    const LaneMask needed = execution.outcome == Outcome::finished ? all_lanes : warp.live;
    if (lanes_at_matrix(warp, first) != needed) return false;

    // Lanes that made the same call at different times have frames of their own.
    const Op& op = first.op();
    for (const WarpSplit& split : warp.splits) {
        for (const Slot input : op.inputs) {
            if (input.bank == Slot::registers)
                copy_register(*first.frame, *split.frame, input.index, split.lanes);
        }
    }
    execution.focus(warp, {first.frame, first.pc, needed});
    if (op.collective == Collective::matrix)
        execution.announce_routine(&Observer::synced_warp, execution.actors(op, needed));
    op.run(execution, op);
    for (WarpSplit& split : warp.splits) {
        for (const std::uint32_t output : op.outputs)
            copy_register(*split.frame, *first.frame, output, split.lanes);
        split.state = State::ready;
        ++split.pc;
    }
    return true;
}

void announce_if_apart(ExecutionState& execution, const Arrivals& arrivals) {
    const auto& [first_warp, first] = arrivals.splits.front();
    for (const auto& [warp, split] : arrivals.splits) {
        const std::optional<LineId> line = parting_line(*split, *first);
        if (!line) continue;
        const std::uint64_t block = warp->block->index;
        return execution.announce(&Observer::waited_apart,
                                  Actors{first_warp->first_thread, block, first->lanes,
                                         parting_line(*first, *split).value_or(*line)},
                                  Actors{warp->first_thread, block, split->lanes, *line});
    }
}

void release(ExecutionState& execution, const Arrivals& arrivals) {
    if (arrivals.awaited == 0) announce_if_apart(execution, arrivals);
    std::vector<Actors> groups;
    for (const auto& [warp, split] : arrivals.splits) {
        execution.focus(*warp, *split);
        const Op& op = split->op();
        groups.push_back(execution.actors(op, split->lanes));
        if (op.collective != Collective::sync) {
            const bool agreed = op.collective == Collective::all
                                    ? arrivals.votes == arrivals.threads
                                    : arrivals.votes != 0;
            WarpRegister result;
            result.fill(op.collective == Collective::count ? arrivals.votes
                                                           : std::uint64_t{agreed});
            execution.write(op.outputs[0], result);
        }
        split->state = State::ready;
        ++split->pc;
    }
    execution.announce_routine(&Observer::passed_barrier, std::span<const Actors>(groups),
                               arrivals.awaited == 0);
}

/// Ends a phase of a barrier at which some threads arrived without waiting.
void complete_phase(ExecutionState& execution, Block& block, std::uint32_t number,
                    const Arrivals& waiting) {
    block.barriers.arrived.erase(number);
    execution.announce(&Observer::completed_phase, block.index, BarrierId{number});
    for (const auto& [warp, split] : waiting.splits) {
        execution.focus(*warp, *split);
        execution.announce(&Observer::saw_phase, execution.actors(split->op(), split->lanes),
                           BarrierId{number});
    }
}

/// Lets the threads that poll an mbarrier look again, and returns whether they can do so now.
bool resume_polling(ExecutionState& execution, Block& block, bool has_progressed) {
    bool polls = false;
    bool spins = false;
    for (const Warp& warp : block.warps) {
        for (const WarpSplit& split : warp.splits) {
            polls |= split.state == State::polling;
            spins |= split.state == State::yielded;
        }
    }
    if (!polls) return false;
    std::uint32_t& turns = block.barriers.fruitless_polls;
    turns = has_progressed || spins ? 1 : turns + 1;
    if (turns > polls_before_deadlock) {
        for (Warp& warp : block.warps) report_stuck_collective(execution, warp);
        execution.announce(&Observer::stuck_in_phase, block.barriers.last_poll);
        throw Abandoned{};
    }
    const bool yields = spins || turns % polls_before_yielding == 0;
    for (Warp& warp : block.warps) {
        for (WarpSplit& split : warp.splits) {
            if (split.state == State::polling) split.state = yields ? State::yielded : State::ready;
        }
    }
    return !yields;
}

}  // namespace

std::pair<unsigned, bool> shuffle_source(Collective mode, unsigned own, std::uint64_t b,
                                         std::uint64_t c) {
    const int lane = static_cast<int>(own);
    const int amount = static_cast<int>(b & 31);
    const int segment = static_cast<int>((c >> 8) & 31);
    const int bound = (lane & segment) | (static_cast<int>(c & 31) & ~segment);
    int source = (lane & segment) | (amount & ~segment);
    if (mode == Collective::shuffle_up) source = lane - amount;
    if (mode == Collective::shuffle_down) source = lane + amount;
    if (mode == Collective::shuffle_xor) source = lane ^ amount;
    const bool in_range = mode == Collective::shuffle_up ? source >= bound : source <= bound;
    return {in_range ? source : lane, in_range};
}

bool complete_collectives(ExecutionState& execution, Warp& warp) {
    if (std::ranges::count(warp.splits, State::at_collective, &WarpSplit::state) == 0) return false;
    if (complete_matrix(execution, warp)) return true;
    const WaitingLanes arrived = gather(execution, warp);
    bool completed = false;
    for (LaneMask rest = arrived.waiting; rest != 0;) {
        const unsigned leader = first_lane(rest);
        const LaneMask group = arrived.group_of(leader);
        rest &= ~group;
        if (arrived.awaited_by(leader, warp) == 0) {
            complete(execution, warp, arrived, group);
            completed = true;
        }
    }
    return completed;
}

void report_stuck_collective(ExecutionState& execution, Warp& warp) {
    const auto stuck = std::ranges::find(warp.splits, State::at_collective, &WarpSplit::state);
    if (stuck == warp.splits.end()) return;
    const auto at_matrix = std::ranges::find_if(warp.splits, waits_for_matrix);
    if (at_matrix != warp.splits.end()) abandon_split_matrix(execution, warp, *at_matrix);
    const LaneMask awaited = gather(execution, warp).awaited_by(first_lane(stuck->lanes), warp);
    execution.focus(warp, *stuck);
    execution.abandon(stuck->op(), Stop::Reason::deadlock,
                      "lane " + std::to_string(first_lane(awaited)));
}

bool release_barriers(ExecutionState& execution, Block& block) {
    std::map<std::uint32_t, Arrivals> barriers;
    std::uint64_t live = 0;
    bool released = false;
    for (Warp& warp : block.warps) {
        live += std::popcount(warp.live);
        for (WarpSplit& split : warp.splits) {
            if (split.state != State::at_barrier) continue;
            execution.focus(warp, split);
            const Op& op = split.op();
            const unsigned lane = first_lane(split.lanes);
            const auto number = static_cast<std::uint32_t>(execution.input(op, 0)[lane]);
            Arrivals& arrivals = barriers[number];
            arrivals.awaited = static_cast<std::uint32_t>(execution.input(op, 1)[lane]);
            const unsigned counted =
                split.lanes == warp.live ? warp_size : std::popcount(split.lanes);
            if (op.collective == Collective::arrive) {
                execution.announce(&Observer::arrived, execution.actors(op, split.lanes),
                                   BarrierId{number}, false);
                block.barriers.arrived[number] += counted;
                split = {split.frame, split.pc + 1, split.lanes};
                released = true;
                continue;
            }
            arrivals.counted += counted;
            arrivals.threads += std::popcount(split.lanes);
            arrivals.votes += std::popcount(true_lanes(execution.input(op, 2)) & split.lanes);
            arrivals.splits.emplace_back(&warp, &split);
        }
    }
    for (const auto& [number, arrivals] : barriers) {
        const auto earlier = block.barriers.arrived.find(number);
        const std::uint64_t gone_on = earlier == block.barriers.arrived.end() ? 0 : earlier->second;
        if (arrivals.threads != live &&
            (arrivals.awaited == 0 || arrivals.counted + gone_on < arrivals.awaited))
            continue;
        if (gone_on != 0) complete_phase(execution, block, number, arrivals);
        if (!arrivals.splits.empty()) release(execution, arrivals);
        released = true;
    }
    return resume_polling(execution, block, released) || released;
}

}  // namespace cudalab::sim
