#include "simulator/variables/tracker.hpp"

namespace cudalab::sim::variables {

const Tracker::FrameState* Tracker::state_of(const Frame& frame) const {
    const auto found = states_.find(&frame);
    return found == states_.end() ? nullptr : &found->second;
}

void Tracker::change_frame(const ExecutionState& execution) {
    frame_ = execution.frame;
    state_ = &states_[frame_];
    if (state_->source != nullptr) return;
    const FunctionSource& source = symbols.of(*frame_->routine, execution.program);
    state_->source = &source;
    state_->copies.resize(source.variables.size());
    if (source.is_own)
        state_->lines.resize(std::ranges::max(source.scopes, {}, &Scope::calls).calls + 2);
}

const LineStop* Tracker::starting(const ExecutionState& execution, const Op& op) {
    constexpr std::uint32_t levels_in_frame = 256;
    op_ = &op;
    op_source_ = nullptr;
    if (execution.frame != frame_) change_frame(execution);
    FrameState& state = *state_;
    if (!state.source->is_own) return nullptr;

    const LaneMask lanes = execution.lanes;
    const std::size_t pc = &op - frame_->routine->code.data();
    const OpSource& source = *(op_source_ = &state.source->ops[pc]);
    if (pc == 0) {
        for (Copy& copy : state.copies) copy.set = 0;
        for (auto& row : state.lines) row.fill(0);
        state.latest = {};
    }
    for (const std::uint32_t variable : source.renewed) state.copies[variable].set &= ~lanes;
    for (const Assignment& assignment : source.assignments) {
        Copy& copy = state.copies[assignment.variable];
        copy.set |= lanes;
        if (assignment.reg == no_register) {
            for (const unsigned lane : LanesOf{lanes}) copy.values[lane] = assignment.constant;
        } else {
            copy_lanes(copy.values, frame_->registers[assignment.reg], lanes);
            copy.set &= ~(frame_->unset[assignment.reg].lanes & lanes);
        }
    }

    if (source.line == 0) return nullptr;
    const std::uint32_t calls = state.source->scopes[source.scope].calls;
    const LineStop here{source.line, lanes, 0, 0, frame_->depth * levels_in_frame + calls};
    if (here.line == state.latest.line && lanes == state.latest.lanes &&
        here.level == state.latest.level)
        return nullptr;
    state.latest = here;
    return reach_line(here, calls);
}

const LineStop* Tracker::reach_line(const LineStop& here, std::uint32_t calls) {
    auto& rows = state_->lines;
    stop_ = {here.line, 0, 0, 0, here.level};
    for (const unsigned lane : LanesOf{here.lanes}) {
        bool was_deeper = false;
        for (std::size_t deeper = calls + 1; deeper < rows.size(); ++deeper)
            was_deeper |= std::exchange(rows[deeper][lane], 0) != 0;
        const LineId before = std::exchange(rows[calls][lane], here.line);
        if (before == here.line && !was_deeper) continue;
        stop_.lanes |= lane_bit(lane);
        if (before == here.line) stop_.returned |= lane_bit(lane);
        if (before == 0) stop_.entered |= lane_bit(lane);
    }
    for (const Frame* caller = frame_->caller; caller != nullptr && stop_.entered != 0;
         caller = caller->caller) {
        FrameState& waiting = states_[caller];
        if (waiting.lines.empty()) continue;
        for (const unsigned lane : LanesOf{stop_.entered}) waiting.lines.back()[lane] = here.line;
        waiting.latest = {};
        break;
    }
    return stop_.lanes != 0 ? &stop_ : nullptr;
}

}  // namespace cudalab::sim::variables
