// Finds a race's two accesses among the steps of its two threads.
#include "simulator/recorder/launch_log.hpp"

namespace cudalab::sim::picture {
namespace {

constexpr std::size_t steps_shown_before = 3;
constexpr std::size_t steps_shown_after = 2;

using Steps = std::vector<StepLog::ThreadStep>;

/// @param last_barrier The last Act that makes these two threads wait for each other, if any does.
bool holds_both(const Site& site, Act last_barrier) {
    return site.act >= Act::barrier && site.act <= last_barrier;
}

/// The first step that could be this side of the clash, by how many barriers came before it.
std::map<std::size_t, std::size_t> candidates(const Steps& steps, const Site& side,
                                              std::int64_t offset, Act last_barrier) {
    std::map<std::size_t, std::size_t> found;
    std::size_t barriers = 0;
    for (std::size_t at = 0; at < steps.size(); ++at) {
        const auto& [site, start, whole, position] = steps[at];
        if (holds_both(site, last_barrier)) ++barriers;
        const bool acts_alike = site.act == Act::atomic || site.act == side.act;
        if (site.array == side.array && site.line == side.line && acts_alike && start <= offset &&
            offset < start + site.size)
            found.try_emplace(barriers, at);
    }
    return found;
}

Act last_barrier_between(const Shape& shape, ThreadId a, ThreadId b) {
    const std::uint64_t size = shape.block.count();
    if (a / size != b / size) return Act::read;
    return a % size / warp_size == b % size / warp_size ? Act::warp_barrier : Act::barrier;
}

Racer racer_around(const LaunchLog& log, ThreadId thread, const Steps& steps, std::size_t clash,
                   Act last_barrier) {
    std::size_t start = clash;
    std::size_t end = clash;
    while (start > 0 && !holds_both(steps[start - 1].site, last_barrier)) --start;
    while (end < steps.size() && !holds_both(steps[end].site, last_barrier)) ++end;
    const std::size_t first = clash - std::min(clash - start, steps_shown_before);
    const std::size_t last = std::min(end, clash + steps_shown_after + 1);

    Racer racer{.thread = thread,
                .clash = clash - first,
                .complete = true,
                .steps_before = first - start,
                .steps_after = end - last,
                .barrier_before = start > 0 ? steps[start - 1].site.line : 0,
                .barrier_after = end < steps.size() ? steps[end].site.line : 0};
    for (const auto& [site, offset, whole, position] :
         std::span(steps).subspan(first, last - first))
        racer.steps.push_back({site, site.array < 0 ? 0 : log.arrays[site.array].element_at(offset),
                               whole->turns, whole->values, position});
    return racer;
}

}  // namespace

std::array<Racer, 2> racers_of(const LaunchLog& log, const ThreadRace& clash, int array,
                               const SourceLines& lines) {
    const auto offset = static_cast<std::int64_t>(clash.offset);
    const Act last_barrier =
        last_barrier_between(log.shape, clash.sides[0].thread, clash.sides[1].thread);
    std::array<Steps, 2> steps;
    std::array<Site, 2> sites;
    std::array<std::map<std::size_t, std::size_t>, 2> found;
    for (const std::size_t side : {0, 1}) {
        const auto& [thread, location, writes] = clash.sides[side];
        sites[side] = {lines.id_of(location), writes ? Act::write : Act::read, array};
        steps[side] = log.steps.steps_of(thread);
        found[side] = candidates(steps[side], sites[side], offset, last_barrier);
    }
    // In a loop, each line runs many times. Only steps between the same barriers can clash.
    const auto meeting = std::ranges::find_if(
        found[0], [&](const auto& entry) { return found[1].contains(entry.first); });

    std::array<Racer, 2> racers;
    for (const std::size_t side : {0, 1}) {
        const ThreadId thread = clash.sides[side].thread;
        if (meeting != found[0].end()) {
            racers[side] =
                racer_around(log, thread, steps[side], found[side][meeting->first], last_barrier);
        } else {
            racers[side] = {thread, {{sites[side], log.arrays[array].element_at(offset)}}};
        }
    }
    return racers;
}

}  // namespace cudalab::sim::picture
