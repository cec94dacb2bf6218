#include "simulator/recorder/shuffles.hpp"

#include <cstring>

#include "simulator/machine/collectives.hpp"

namespace cudalab::sim::picture {
namespace {

/// The instruction moves 32 bits of no type. The call that the learner made has the whole value,
/// as its second parameter. Empty if there is no such call, or its type is not a plain number.
std::vector<std::string> values_passed(const ExecutionState& execution, LaneMask unset) {
    const Frame* call = nullptr;
    for (const Frame* frame = execution.frame; frame != nullptr; frame = frame->caller) {
        if (frame->routine->source->name.find("__shfl") != std::string::npos) call = frame;
    }
    if (call == nullptr || call->routine->source->parameters.size() < 3) return {};
    const ptx::Function& function = *call->routine->source;
    const std::string name = demangled(function.name);
    const std::size_t start = name.find(", ", name.rfind('(')) + 2;
    const variables::Type* type =
        variables::builtin_type(name.substr(start, name.find(',', start) - start));
    const ptx::Variable& parameter = function.variables[function.parameters[1]];
    if (type == nullptr || type->size() != parameter.size) return {};

    const std::uint32_t reg = call->routine->register_of(parameter);
    std::vector<std::string> texts;
    for (const unsigned lane : LanesOf{execution.lanes}) {
        std::uint64_t bits = 0;
        if (reg != no_register) {
            bits = call->registers[reg][lane];
        } else {
            std::memcpy(&bits, &call->bytes[call->place(lane, parameter.frame_offset)],
                        type->size());
        }
        texts.push_back(has_lane(unset, lane) ? unset_text : number_text(*type, bits));
    }
    return texts;
}

}  // namespace

std::optional<Shuffle> shuffle_of(const ExecutionState& execution, LaneMask mask,
                                  ValueTable& table) {
    const std::vector<WarpSplit>& splits = execution.warp->splits;
    const auto split = std::ranges::find_if(
        splits, [&](const WarpSplit& some) { return (some.lanes & execution.lanes) != 0; });
    if (split == splits.end()) return std::nullopt;
    const Op& op = split->op();
    if (op.collective < Collective::shuffle_up || op.collective > Collective::shuffle_index)
        return std::nullopt;

    std::vector<std::string> sources;
    for (const unsigned lane : LanesOf{execution.lanes}) {
        const auto [source, is_in_range] = shuffle_source(
            op.collective, lane, execution.input(op, 2)[lane], execution.input(op, 3)[lane]);
        sources.push_back(is_in_range ? std::to_string(source) : "-1");
    }
    return Shuffle{execution.lanes, mask & execution.warp->live, table.add(sources),
                   table.add(values_passed(execution, execution.unset_of(op.inputs[1]).lanes))};
}

}  // namespace cudalab::sim::picture
