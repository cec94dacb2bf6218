#include "simulator/machine/interpreter.hpp"

#include "simulator/machine/addressing.hpp"
#include "simulator/machine/collectives.hpp"
#include "simulator/machine/parameters.hpp"
#include "simulator/machine/stack.hpp"
#include "simulator/machine/step_observer.hpp"
#include "simulator/machine/stretches.hpp"

namespace cudalab::sim {
namespace {

// A loop that polls may be waiting for another thread, so it yields soon. 40 turns are enough for
// 32 lanes to finish a compare-and-swap loop together. Any other loop yields eventually.
constexpr int patience = 1 << 15;
constexpr int cost_of_polling = patience / 40;
constexpr std::uint64_t call_steps = 8;

using State = Strand::State;

/// Whether `a` is earlier in the program than `b`. Running the earliest strand first lets the
/// others wait for it where their paths join.
bool is_behind(const Strand& a, const Strand& b) {
    auto [a_frame, a_pc] = std::pair(a.frame, a.pc);
    auto [b_frame, b_pc] = std::pair(b.frame, b.pc);
    while (a_frame != b_frame) {
        auto [frame, pc] =
            a_frame->depth >= b_frame->depth ? std::tie(a_frame, a_pc) : std::tie(b_frame, b_pc);
        pc = frame->call_pc;
        frame = frame->caller;
    }
    return a_pc < b_pc;
}

class Interpreter {
public:
    Interpreter(Execution& execution, Warp& warp) : execution_(execution), warp_(warp) {}

    void run() {
        for (Strand& strand : warp_.strands) {
            if (strand.state == State::yielded) strand.state = State::ready;
        }
        do {
            while (take_earliest_strand()) run_strand();
        } while (complete_collectives(execution_, warp_));
    }

private:
    bool take_earliest_strand() {
        next_meeting_ = UINT32_MAX;
        if (warp_.strands.size() == 1 && warp_.strands.front().state == State::ready) {
            const Strand& only = warp_.strands.front();
            strand_ = {only.frame, only.pc, only.lanes};
            warp_.strands.clear();
            return true;
        }

        const Strand* earliest = nullptr;
        for (const Strand& strand : warp_.strands) {
            if (strand.state != State::ready) continue;
            if (earliest == nullptr || is_behind(strand, *earliest)) earliest = &strand;
        }
        if (earliest == nullptr) return false;

        strand_ = *earliest;
        std::erase_if(warp_.strands, [this](const Strand& other) {
            if (other.state != State::ready || other.frame != strand_.frame) return false;
            if (other.pc != strand_.pc) {
                next_meeting_ = std::min(next_meeting_, other.pc);
                return false;
            }
            strand_.lanes |= other.lanes;
            return true;
        });
        return true;
    }

    /// Moves some lanes of the running strand into a strand of their own.
    [[gnu::always_inline]] void split_off(LaneMask lanes, Frame* frame, std::uint32_t pc,
                                          State state = State::ready) {
        strand_.lanes &= ~lanes;
        if (lanes != 0) warp_.strands.emplace_back() = {frame, pc, lanes, state};
    }

    void run_strand() {
        execution_.focus(warp_, strand_);
        if (execution_.hardware.steps > first_watched_step_) [[unlikely]]
            return run_watched_strand();
        const Op* code = strand_.frame->routine->code.data();
        while (strand_.pc < next_meeting_) {
            const Op& op = code[strand_.pc];
            execution_.lanes = strand_.lanes;
            if (op.stretch && run_stretch(execution_, *op.stretch)) {
                strand_.pc += op.stretch->length;
            } else if (!step(op)) {
                break;
            }
        }
        split_off(strand_.lanes, strand_.frame, strand_.pc);
    }

    /// The same without stretches, which skip the values that a StepObserver needs.
    [[gnu::noinline]] void run_watched_strand() {
        if (!is_watched_) {
            for (Observer* observer : execution_.hardware.observers) {
                if (auto* found = dynamic_cast<StepObserver*>(observer)) step_observer_ = found;
            }
            is_watched_ = true;
        }
        while (strand_.pc < next_meeting_) {
            const Op& op = strand_.op();
            execution_.lanes = strand_.lanes;
            if (step_observer_ != nullptr) step_observer_->stepping(execution_, op);
            if (!step(op)) break;
        }
        split_off(strand_.lanes, strand_.frame, strand_.pc);
    }

    /// Runs one Op, and returns whether the same lanes can simply go on.
    [[gnu::always_inline]] bool step(const Op& op) {
        ++execution_.hardware.steps;
        ++strand_.pc;
        if (op.guarded) {
            execution_.use(op, op.guard);
            const LaneMask set = true_lanes(execution_.row(op.guard));
            execution_.lanes &= op.guard_negated ? ~set : set;
            if (execution_.lanes == 0) return true;
        }
        for (unsigned input = 0; input < op.used_count; ++input) {
            execution_.use(op, op.inputs[input]);
        }
        if (op.flow == Flow::branch) {
            if (execution_.lanes != strand_.lanes)
                execution_.announce(&Observer::diverged, execution_.actors(op, strand_.lanes));
            return branch(op, execution_.lanes, op.target);
        }

        if (op.flow == Flow::next) {
            op.run(execution_, op);
            if (execution_.faulted == 0 && !execution_.stalls) return true;
        } else {
            change_flow(op);
        }
        exit_lanes(std::exchange(execution_.faulted, 0));
        if (std::exchange(execution_.stalls, false))
            split_off(strand_.lanes, strand_.frame, strand_.pc, State::yielded);
        return false;
    }

    void change_flow(const Op& op) {
        const LaneMask lanes = execution_.lanes;
        switch (op.flow) {
            case Flow::branch_table: return branch_by_table(op);
            case Flow::call: return call(op);
            case Flow::ret: return return_lanes(lanes);
            case Flow::barrier:
                return split_off(lanes, strand_.frame, strand_.pc - 1, State::at_barrier);
            case Flow::collective:
                split_off(lanes, strand_.frame, strand_.pc - 1, State::at_collective);
                complete_collectives(execution_, warp_);
                return;
            default: return exit_lanes(lanes);
        }
    }

    void check_step_limit(const Op& op) const {
        if (execution_.hardware.steps > execution_.hardware.step_limit) {
            execution_.abandon(op, Stop::Reason::step_limit);
        }
    }

    [[gnu::always_inline]] bool branch(const Op& op, LaneMask lanes, std::uint32_t target) {
        if (target < strand_.pc) {
            const bool is_near_limit = execution_.hardware.steps > first_watched_step_;
            if (is_near_limit) check_step_limit(op);
            impatience_ += std::exchange(execution_.polled, false) ? cost_of_polling : 1;
            if (impatience_ > patience) {
                impatience_ = 0;
                split_off(lanes, strand_.frame, target, State::yielded);
                return false;
            }
            if (is_near_limit && !is_watched_) {
                split_off(lanes, strand_.frame, target);
                return false;
            }
        }
        if (lanes != strand_.lanes) {
            split_off(lanes, strand_.frame, target);
            return false;
        }
        strand_.pc = target;
        return true;
    }

    /// Calls `visit(lanes, value)` for each group of active lanes that agree on an operand.
    template <typename Visit>
    void for_each_value(const Row& values, Visit visit) const {
        for (LaneMask rest = execution_.lanes; rest != 0;) {
            const std::uint64_t value = values[first_lane(rest)];
            const LaneMask same = lanes_equal_to(values, value) & rest;
            rest &= ~same;
            visit(same, value);
        }
    }

    void branch_by_table(const Op& op) {
        check_step_limit(op);
        const std::vector<std::uint32_t>& targets = op.detail->targets;
        for_each_value(execution_.input(op, 0), [&](LaneMask lanes, std::uint32_t index) {
            if (index < targets.size()) return split_off(lanes, strand_.frame, targets[index]);
            execution_.fault(lanes, Outcome::trap);
        });
    }

    void call(const Op& op) {
        execution_.hardware.steps += call_steps;
        check_step_limit(op);
        for_each_value(execution_.input(op, 0), [&](LaneMask lanes, Address address) {
            const ptx::Function* callee = execution_.program.function_at(address);
            if (callee == nullptr) {
                for (const unsigned lane : LanesOf{lanes}) {
                    stray(execution_, op, lane, AccessKind::read, address, 1);
                }
                execution_.fault(lanes, Outcome::illegal_address);
            } else if (strand_.frame->depth == Frame::deepest) {
                execution_.abandon(op, Stop::Reason::stack_overflow);
            } else {
                enter(op, *callee, lanes);
            }
        });
    }

    void enter(const Op& op, const ptx::Function& callee, LaneMask lanes) {
        Frame& caller = *strand_.frame;
        Frame& frame = execution_.frames.enter(execution_.program.routine(callee), lanes);
        frame.caller = &caller;
        frame.call_pc = strand_.pc - 1;
        frame.depth = caller.depth + 1;
        frame.call_line = execution_.actors(op, lanes).line;
        if (!reserve_stack(execution_, op, frame)) return execution_.frames.leave(frame, lanes);

        const auto& arguments = op.detail->arguments;
        for (std::size_t at = 0; at < std::min(arguments.size(), callee.parameters.size()); ++at) {
            pass_value(caller, *arguments[at], frame, callee.variables[callee.parameters[at]],
                       lanes);
        }
        split_off(lanes, &frame, 0);
    }

    void return_lanes(LaneMask lanes) {
        Frame& frame = *strand_.frame;
        if (frame.caller == nullptr) return exit_lanes(lanes);

        const ptx::Function& callee = *frame.routine->source;
        const auto& results = frame.caller->routine->code[frame.call_pc].detail->results;
        for (std::size_t at = 0; at < std::min(results.size(), callee.results.size()); ++at) {
            pass_value(frame, callee.variables[callee.results[at]], *frame.caller, *results[at],
                       lanes);
        }
        split_off(lanes, frame.caller, frame.call_pc + 1);
        execution_.frames.leave(frame, lanes);
    }

    void exit_lanes(LaneMask lanes) {
        if (lanes == 0) return;
        strand_.lanes &= ~lanes;
        warp_.live &= ~lanes;
        for (Frame* frame = strand_.frame; frame != nullptr; frame = frame->caller) {
            execution_.frames.leave(*frame, lanes);
        }
    }

    Execution& execution_;
    Warp& warp_;
    Strand strand_;
    std::uint32_t next_meeting_ = 0;  ///< Where another strand of this frame waits.
    int impatience_ = 0;
    const std::uint64_t first_watched_step_ = first_watched_step(execution_.hardware);
    bool is_watched_ = false;
    StepObserver* step_observer_ = nullptr;
};

}  // namespace

void run_warp(Execution& execution, Warp& warp) {
    Interpreter(execution, warp).run();
}

}  // namespace cudalab::sim
