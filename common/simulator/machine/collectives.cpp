#include "simulator/machine/collectives.hpp"

namespace cudalab::sim {
namespace {

using State = Strand::State;

/// What the waiting lanes of a warp brought. They may wait in different calls and instructions.
struct Meeting {
    LaneMask waiting = 0;
    std::array<LaneMask, warp_size> members{};
    std::array<Collective, warp_size> operations{};
    Row values{};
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

Meeting gather(Execution& execution, Warp& warp) {
    Meeting meeting;
    for (const Strand& strand : warp.strands) {
        if (strand.state != State::at_collective) continue;
        execution.focus(warp, strand);
        const Op& op = strand.op();
        meeting.waiting |= strand.lanes;
        const std::uint64_t width = UINT64_MAX >> (64 - op.type.bits);
        for (const unsigned lane : LanesOf{strand.lanes}) {
            meeting.members[lane] = static_cast<LaneMask>(execution.input(op, 0)[lane]);
            meeting.operations[lane] = op.collective;
            meeting.values[lane] = execution.input(op, 1)[lane] & width;
        }
        if (const Unset unset = execution.unset_of(op.inputs[1]); unset.lanes != 0) {
            meeting.unset = {meeting.unset.lanes | unset.lanes, unset.origin};
        }
    }
    return meeting;
}

/// The lane that a shuffle reads, and whether that was in range.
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

void shuffle(Execution& execution, const Op& op, const Meeting& meeting, LaneMask group) {
    Row values{};
    Row in_range{};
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
        values[lane] = meeting.values[source];
        if (has_lane(meeting.unset.lanes, source)) {
            unset = {unset.lanes | lane_bit(lane), meeting.unset.origin};
        }
    }
    execution.write(op.outputs[0], values, unset);
    execution.write(op.outputs[1], in_range);
}

void vote_or_match(Execution& execution, const Op& op, const Meeting& meeting, LaneMask group) {
    const LaneMask ballot = true_lanes(meeting.values) & group;
    Row results{};
    Row unanimous{};
    for (const unsigned lane : LanesOf{execution.lanes}) {
        LaneMask same = 0;
        for (const unsigned other : LanesOf{group}) {
            if (meeting.values[other] == meeting.values[lane]) same |= lane_bit(other);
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

void complete(Execution& execution, Warp& warp, const Meeting& meeting, LaneMask group) {
    for (std::size_t at = 0, count = warp.strands.size(); at < count; ++at) {
        Strand strand = warp.strands[at];
        strand.lanes &= group;
        if (strand.lanes == 0) continue;
        execution.focus(warp, strand);
        const Op& op = strand.op();
        execution.announce(&Observer::met_in_warp, execution.actors(op, strand.lanes),
                           meeting.members[first_lane(group)]);
        if (op.collective == Collective::sync) {
            if (has_lane(strand.lanes, first_lane(group))) {
                execution.announce(&Observer::synced_warp, execution.actors(op, group));
            }
        } else if (op.collective <= Collective::shuffle_index) {
            shuffle(execution, op, meeting, group);
        } else {
            vote_or_match(execution, op, meeting, group);
        }
        warp.strands[at].lanes &= ~group;
        warp.strands.push_back({strand.frame, strand.pc + 1, strand.lanes});
    }
    std::erase_if(warp.strands, [](const Strand& strand) { return strand.lanes == 0; });
}

/// The threads that wait at one of a block's barriers.
struct Arrivals {
    std::uint64_t threads = 0;
    std::uint64_t votes = 0;
    std::uint64_t awaited = 0;
    std::vector<std::pair<Warp*, Strand*>> strands;
};

/// The learner's line at which two strands took different calls or instructions, for the first of
/// them, or nothing if they are at the same place.
std::optional<LineId> parting_line(const Strand& own, const Strand& other) {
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

void announce_if_apart(Execution& execution, const Arrivals& arrivals) {
    const auto& [first_warp, first] = arrivals.strands.front();
    for (const auto& [warp, strand] : arrivals.strands) {
        const std::optional<LineId> line = parting_line(*strand, *first);
        if (!line) continue;
        const std::uint64_t block = warp->block->index;
        return execution.announce(&Observer::waited_apart,
                                  Actors{first_warp->first_thread, block, first->lanes,
                                         parting_line(*first, *strand).value_or(*line)},
                                  Actors{warp->first_thread, block, strand->lanes, *line});
    }
}

void release(Execution& execution, const Arrivals& arrivals) {
    if (arrivals.awaited == 0) announce_if_apart(execution, arrivals);
    std::vector<Actors> groups;
    for (const auto& [warp, strand] : arrivals.strands) {
        execution.focus(*warp, *strand);
        const Op& op = strand->op();
        groups.push_back(execution.actors(op, strand->lanes));
        if (op.collective != Collective::sync) {
            const bool agreed = op.collective == Collective::all
                                    ? arrivals.votes == arrivals.threads
                                    : arrivals.votes != 0;
            Row result;
            result.fill(op.collective == Collective::count ? arrivals.votes
                                                           : std::uint64_t{agreed});
            execution.write(op.outputs[0], result);
        }
        strand->state = State::ready;
        ++strand->pc;
    }
    execution.announce(&Observer::passed_barrier, std::span<const Actors>(groups),
                       arrivals.awaited == 0);
}

}  // namespace

bool complete_collectives(Execution& execution, Warp& warp) {
    if (std::ranges::count(warp.strands, State::at_collective, &Strand::state) == 0) return false;
    const Meeting meeting = gather(execution, warp);
    bool completed = false;
    for (LaneMask rest = meeting.waiting; rest != 0;) {
        const unsigned leader = first_lane(rest);
        const LaneMask group = meeting.group_of(leader);
        rest &= ~group;
        if (meeting.awaited_by(leader, warp) == 0) {
            complete(execution, warp, meeting, group);
            completed = true;
        }
    }
    return completed;
}

void report_stuck_collective(Execution& execution, Warp& warp) {
    const auto stuck = std::ranges::find(warp.strands, State::at_collective, &Strand::state);
    if (stuck == warp.strands.end()) return;
    const LaneMask awaited = gather(execution, warp).awaited_by(first_lane(stuck->lanes), warp);
    execution.focus(warp, *stuck);
    execution.abandon(stuck->op(), Stop::Reason::deadlock,
                      "lane " + std::to_string(first_lane(awaited)));
}

bool release_barriers(Execution& execution, Block& block) {
    std::map<std::uint32_t, Arrivals> barriers;
    std::uint64_t live = 0;
    for (Warp& warp : block.warps) {
        live += std::popcount(warp.live);
        for (Strand& strand : warp.strands) {
            if (strand.state != State::at_barrier) continue;
            execution.focus(warp, strand);
            const Op& op = strand.op();
            const unsigned lane = first_lane(strand.lanes);
            Arrivals& arrivals = barriers[static_cast<std::uint32_t>(execution.input(op, 0)[lane])];
            arrivals.awaited = static_cast<std::uint32_t>(execution.input(op, 1)[lane]);
            arrivals.threads += std::popcount(strand.lanes);
            arrivals.votes += std::popcount(true_lanes(execution.input(op, 2)) & strand.lanes);
            arrivals.strands.emplace_back(&warp, &strand);
        }
    }
    bool released = false;
    for (const auto& [number, arrivals] : barriers) {
        if (arrivals.threads == live ||
            (arrivals.awaited != 0 && arrivals.threads >= arrivals.awaited)) {
            release(execution, arrivals);
            released = true;
        }
    }
    return released;
}

}  // namespace cudalab::sim
