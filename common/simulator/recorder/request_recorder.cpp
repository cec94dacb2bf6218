#include "simulator/recorder/request_recorder.hpp"

#include "simulator/checkers/naming.hpp"
#include "simulator/checkers/traffic_counter.hpp"

namespace cudalab::sim::picture {
namespace {

constexpr std::size_t most_sites = 100;

/// Among accesses that cost the same, one by a whole warp shows most, and then the first warp's.
bool shows_more(const Access& access, std::uint64_t cost, const Request& kept) {
    const auto kept_lanes = warp_size - std::ranges::count(kept.offsets, -1);
    return std::tuple(cost, std::popcount(access.actors.lanes), kept.first_thread) >
           std::tuple(kept.cost, kept_lanes, access.actors.first_thread);
}

}  // namespace

void RequestRecorder::accessed(const Access& access) {
    const Region& region = *access.region;
    if (access.kind == AccessKind::atomic || region.space == ptx::Space::constant ||
        access.actors.line == 0)
        return;
    const KeptRequests::Key key{access.actors.line, access.kind, region.base, access.size};
    if (kept_.requests.size() == most_sites && !kept_.positions.contains(key)) return;
    const auto [position, is_new] = kept_.positions.try_emplace(key, kept_.requests.size());
    const bool shared = region.space == ptx::Space::shared;
    if (is_new) {
        kept_.requests.push_back({.line = access.actors.line,
                                  .writes = access.kind == AccessKind::write,
                                  .shared = shared,
                                  .array = buffer_name(region, lines_).text(),
                                  .dimensions = region.dimensions,
                                  .size = access.size,
                                  .element_size = element_size(region, access.size)});
    }

    Request& request = kept_.requests[position->second];
    const std::uint64_t cost = shared ? conflicts_in(access) : sectors_in(access);
    ++request.requests;
    request.total_cost += cost;
    if (!is_new && !shows_more(access, cost, request)) return;
    request.kernel = launch_.kernel;
    request.shape = launch_.shape;
    request.first_thread = access.actors.first_thread;
    request.cost = cost;
    request.offsets.fill(-1);
    for (const unsigned lane : LanesOf{access.actors.lanes})
        request.offsets[lane] = static_cast<std::int64_t>((*access.offsets)[lane]);
}

}  // namespace cudalab::sim::picture
