#include "simulator/checkers/races/control_flow.hpp"

#include <algorithm>

#include "simulator/ptx/layout.hpp"

namespace cudalab::sim {
namespace {

using Indices = std::vector<std::uint32_t>;

/// The index one past the last instruction stands for the function's end.
Indices successors(const ptx::Function& function, std::uint32_t at) {
    const auto end = static_cast<std::uint32_t>(function.code.size());
    if (at == end) return {};
    const ptx::Instruction& instruction = function.code[at];
    Indices next = ptx::targets_of(instruction);
    if (instruction.opcode == "ret" || instruction.opcode == "exit") next.push_back(end);
    if (next.empty() || instruction.guard) next.push_back(at + 1);
    return next;
}

/// Marks what can be reached from `start`, going no further than where `stops`.
/// @param came_from For each instruction, the one before it, or UINT32_MAX until it is reached.
template <typename Stops>
void explore(const ptx::Function& function, std::uint32_t start, Indices& came_from, Stops stops) {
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
Indices way_out(const ptx::Function& function, std::uint32_t start) {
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

// The ways join at the first point of one way out that no detour goes round.
InstructionSet decided_by(const ptx::Function& function, std::uint32_t guarded) {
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

bool can_repeat(const ptx::Function& function, std::uint32_t start,
                const std::function<bool(const ptx::Instruction&)>& blocks) {
    Indices came_from(function.code.size() + 1, UINT32_MAX);
    explore(function, start, came_from, [&](std::uint32_t at) {
        return at < function.code.size() && blocks(function.code[at]);
    });
    return came_from[start] != UINT32_MAX;
}

}  // namespace cudalab::sim
