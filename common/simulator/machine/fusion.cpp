#include "simulator/machine/fusion.hpp"

#include <ranges>
#include <set>

#include "simulator/machine/instructions/lanewise.hpp"

namespace cudalab::sim {
namespace {

using Registers = std::set<std::uint32_t>;

/// Keeps decoding quick for long unrolled code.
constexpr std::uint32_t longest_fused_block = 128;

bool is_arithmetic(const Op& op) {
    return op.compute != nullptr && !op.guarded && op.rounding == FE_TONEAREST &&
           op.inputs.size() <= FusedBlock::most_inputs;
}

bool only_goes_on(const Op& op, std::size_t pc) {
    return op.flow == Flow::branch && !op.guarded && op.target == pc + 1;
}

/// The Ops that lanes can jump to. Lanes may wait there, so no fused block runs across one.
std::vector<bool> jump_targets(const std::vector<Op>& code) {
    std::vector<bool> is_target(code.size());
    for (std::size_t pc = 0; pc < code.size(); ++pc) {
        if (only_goes_on(code[pc], pc)) continue;
        for (const std::uint32_t target : code[pc].targets()) is_target[target] = true;
    }
    return is_target;
}

/// The registers that some Ops read before they have written them.
Registers inputs_of(std::span<const Op> ops) {
    Registers inputs;
    for (const Op& op : ops | std::views::reverse) {
        if (is_arithmetic(op)) inputs.erase(op.outputs[0]);
        if (op.guarded) inputs.insert(op.guard.index);
        for (const Slot input : op.inputs) {
            if (input.bank == Slot::registers) inputs.insert(input.index);
        }
    }
    return inputs;
}

class Simplifier {
public:
    /// @param lasting The registers that carry a value out of any fused block.
    Simplifier(Routine& routine, Registers lasting)
        : constants_(routine.constants), lasting_(std::move(lasting)) {}

    FusedBlock fuse(std::span<const Op> ops) {
        const Registers inputs = inputs_of(ops);
        std::vector<FusedBlock::Step> steps = forwarded(ops);
        Registers wanted;
        for (const FusedBlock::Step& step : steps) {
            if (step.is_live_out) wanted.insert(step.output);
        }
        FusedBlock fused{.length = static_cast<std::uint32_t>(ops.size()),
                         .inputs = {inputs.begin(), inputs.end()},
                         .outputs = {wanted.begin(), wanted.end()}};
        for (const FusedBlock::Step& step : steps | std::views::reverse) {
            if (wanted.erase(step.output) == 0) continue;
            fused.steps.push_back(step);
            for (const Slot input : step.inputs) {
                if (input.bank == Slot::registers) wanted.insert(input.index);
            }
        }
        std::ranges::reverse(fused.steps);
        return fused;
    }

private:
    /// A step for each Op, which reads originals in place of their copies.
    std::vector<FusedBlock::Step> forwarded(std::span<const Op> ops) {
        std::vector<FusedBlock::Step> steps;
        std::map<std::uint32_t, Slot> originals;
        for (const Op& op : ops) {
            if (!is_arithmetic(op)) continue;
            FusedBlock::Step step{op.compute, {}, op.outputs[0], lasting_.contains(op.outputs[0])};
            step.inputs.fill({Slot::constants});
            for (std::size_t at = 0; at < op.inputs.size(); ++at) {
                const Slot input = op.inputs[at];
                const bool is_copy =
                    input.bank == Slot::registers && originals.contains(input.index);
                step.inputs[at] = is_copy ? originals.at(input.index) : input;
            }
            fold_constants(step);

            const Slot output{Slot::registers, step.output};
            std::erase_if(originals, [&](const auto& copy) {
                return copy.first == step.output || copy.second == output;
            });
            if (step.compute == plain_copy()) originals[step.output] = step.inputs[0];
            steps.push_back(step);
        }
        return steps;
    }

    /// Turns arithmetic on constants into a copy of its result.
    void fold_constants(FusedBlock::Step& step) {
        const auto is_constant = [](Slot input) { return input.bank == Slot::constants; };
        if (step.compute == plain_copy() || !std::ranges::all_of(step.inputs, is_constant)) return;
        WarpRegister result;
        step.compute(result, {nullptr, constants_.data(), nullptr}, step.inputs.data());
        const auto [entry, is_new] = folded_.try_emplace(result, constants_.size());
        if (is_new) constants_.push_back(result);
        step.compute = plain_copy();
        step.inputs[0].index = entry->second;
    }

    std::vector<WarpRegister>& constants_;
    const Registers lasting_;
    std::map<WarpRegister, std::uint32_t> folded_;
};

}  // namespace

void run_steps_in_some_lanes(const ExecutionState& execution, const FusedBlock& fused) {
    for (const FusedBlock::Step& step : fused.steps) {
        WarpRegister& output = execution.frame->registers[step.output];
        WarpRegister result;
        step.compute(step.is_live_out ? result : output, execution.banks(), step.inputs.data());
        if (step.is_live_out) copy_lanes(output, result, execution.lanes);
    }
}

void fuse_arithmetic(Routine& routine) {
    std::vector<Op>& code = routine.code;
    const std::vector<bool> is_target = jump_targets(code);
    const auto fits = [&](std::size_t pc) {
        return is_arithmetic(code[pc]) || only_goes_on(code[pc], pc);
    };

    std::vector<std::span<Op>> found;
    Registers lasting(routine.parameter_registers.begin(), routine.parameter_registers.end());
    for (std::size_t start = 0, end = 1; start < code.size(); start = end++) {
        if (fits(start)) {
            // The code ends with a return, which does not fit.
            while (fits(end) && !is_target[end] && end - start < longest_fused_block) ++end;
            found.emplace_back(&code[start], end - start);
        }
        lasting.merge(inputs_of({&code[start], end - start}));
    }

    Simplifier simplifier(routine, std::move(lasting));
    for (const std::span<Op> ops : found)
        ops.front().fused = std::make_unique<FusedBlock>(simplifier.fuse(ops));
}

}  // namespace cudalab::sim
