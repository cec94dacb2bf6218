#include "simulator/ptx/control_flow.hpp"

#include <algorithm>
#include <set>

namespace cudalab::sim::ptx {
namespace {

using Indices = std::vector<std::uint32_t>;

/// The instructions that a branch can go to. Any other instruction has none.
Indices targets_of(const Instruction& instruction) {
    Indices targets;
    if ((instruction.opcode != "bra" && instruction.opcode != "brx") ||
        instruction.operands.empty())
        return targets;
    const Operand& last = instruction.operands.back();
    if (last.kind == Operand::Kind::label) targets.push_back(last.index);
    for (const Operand& element : last.elements) {
        if (element.kind == Operand::Kind::label) targets.push_back(element.index);
    }
    return targets;
}

bool ends_function(const Instruction& instruction) {
    return instruction.opcode == "ret" || instruction.opcode == "exit";
}

bool leaves(const Instruction& instruction) {
    return ends_function(instruction) || !targets_of(instruction).empty();
}

/// The index one past the last instruction stands for the function's end.
Indices successors(const Function& function, std::uint32_t at) {
    const auto end = static_cast<std::uint32_t>(function.code.size());
    if (at == end) return {};
    const Instruction& instruction = function.code[at];
    Indices next = targets_of(instruction);
    if (ends_function(instruction)) next.push_back(end);
    if (next.empty() || instruction.guard) next.push_back(at + 1);
    return next;
}

/// Marks what can be reached from `start`, going no further than where `stops`.
/// @param came_from For each instruction, the one before it, or UINT32_MAX until it is reached.
template <typename Stops>
void explore(const Function& function, std::uint32_t start, Indices& came_from, Stops stops) {
    for (Indices to_visit{start}; !to_visit.empty();) {
        const std::uint32_t at = to_visit.back();
        to_visit.pop_back();
        for (const std::uint32_t next : successors(function, at)) {
            if (came_from[next] != UINT32_MAX) continue;
            came_from[next] = at;
            if (!stops(next)) to_visit.push_back(next);
        }
    }
}

/// One way from an instruction to the function's end, or nothing if there is none.
Indices way_out(const Function& function, std::uint32_t start) {
    Indices came_from(function.code.size() + 1, UINT32_MAX);
    came_from[start] = start;
    explore(function, start, came_from, [](std::uint32_t) { return false; });
    if (came_from.back() == UINT32_MAX) return {};
    Indices way{static_cast<std::uint32_t>(function.code.size())};
    while (way.back() != start) way.push_back(came_from[way.back()]);
    std::ranges::reverse(way);
    return way;
}

}  // namespace

std::vector<BasicBlock> basic_blocks(const std::vector<Instruction>& code) {
    std::set<std::uint32_t> starts{0, static_cast<std::uint32_t>(code.size())};
    for (std::uint32_t at = 0; at < code.size(); ++at) {
        for (const std::uint32_t target : targets_of(code[at])) starts.insert(target);
        if (leaves(code[at])) starts.insert(at + 1);
    }
    const Indices edges(starts.begin(), starts.end());
    std::vector<BasicBlock> blocks;
    for (std::uint32_t index = 0; index + 1 < edges.size(); ++index) {
        const Instruction& last = code[edges[index + 1] - 1];
        BasicBlock& block = blocks.emplace_back(
            BasicBlock{edges[index], edges[index + 1], last.guard || !leaves(last)});
        if (block.falls_through) block.successors.push_back(index + 1);
        for (const std::uint32_t target : targets_of(last)) {
            block.successors.push_back(static_cast<std::uint32_t>(
                std::ranges::lower_bound(edges, target) - edges.begin()));
        }
    }
    return blocks;
}

CallOperands::CallOperands(const Instruction& call) {
    std::span<const Operand> rest = call.operands;
    if (!rest.empty() && rest.front().kind == Operand::Kind::list) {
        results = rest.front().elements;
        rest = rest.subspan(1);
    }
    if (!rest.empty()) callee = &rest.front();
    if (rest.size() > 1) arguments = rest[1].elements;
}

std::vector<const Instruction*> instructions_after(const Function& function, std::uint32_t start) {
    const std::vector<BasicBlock> blocks = basic_blocks(function.code);
    const auto home = std::ranges::upper_bound(blocks, start, {}, &BasicBlock::end);
    std::vector<const Instruction*> after;
    for (std::uint32_t at = start + 1; at < home->end; ++at) after.push_back(&function.code[at]);
    std::vector<std::uint32_t> reached = home->successors;
    for (std::size_t next = 0; next < reached.size(); ++next) {
        if (reached[next] == blocks.size()) continue;
        const BasicBlock& block = blocks[reached[next]];
        for (std::uint32_t at = block.begin; at < block.end; ++at)
            after.push_back(&function.code[at]);
        for (const std::uint32_t successor : block.successors) {
            if (std::ranges::count(reached, successor) == 0) reached.push_back(successor);
        }
    }
    return after;
}

// The ways join at the first point of one way out that no detour goes round.
InstructionSet decided_by(const Function& function, std::uint32_t guarded) {
    const Indices way = way_out(function, guarded);
    Indices place_on_way(function.code.size() + 1, 0);
    for (std::uint32_t place = 0; place < way.size(); ++place) place_on_way[way[place]] = place;

    Indices came_from(function.code.size() + 1, UINT32_MAX);
    std::uint32_t furthest = 0;
    const auto rejoins = [&](std::uint32_t at) {
        furthest = std::max(furthest, place_on_way[at]);
        return place_on_way[at] != 0;
    };
    explore(function, guarded, came_from, rejoins);
    for (std::uint32_t place = 1; place < furthest; ++place)
        explore(function, way[place], came_from, rejoins);

    InstructionSet decided(function.code.size());
    for (std::uint32_t at = 0; at < decided.size(); ++at)
        decided[at] = came_from[at] != UINT32_MAX && (furthest == 0 || at != way[furthest]);
    decided[guarded] = true;
    return decided;
}

bool can_repeat(const Function& function, std::uint32_t start,
                const std::function<bool(const Instruction&)>& blocks) {
    Indices came_from(function.code.size() + 1, UINT32_MAX);
    explore(function, start, came_from, [&](std::uint32_t at) {
        return at < function.code.size() && blocks(function.code[at]);
    });
    return came_from[start] != UINT32_MAX;
}

}  // namespace cudalab::sim::ptx
