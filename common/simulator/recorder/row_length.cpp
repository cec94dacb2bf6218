// An allocation has no shape. Its rows show in how far apart neighbouring threads' elements lie.
#include "simulator/recorder/launch_log.hpp"

namespace cudalab::sim::picture {
namespace {

/// The elements that a thread reached at a site, in order.
std::vector<std::int64_t> elements_of(const LaunchLog& log, ThreadId thread, const Site& site) {
    std::vector<std::int64_t> elements;
    for (const StepLog::ThreadStep& step : log.steps.steps_of(thread)) {
        if (step.site == site) elements.push_back(log.arrays[site.array].element_at(step.offset));
    }
    return elements;
}

std::uint64_t row_length_around(const LaunchLog& log, int array, ThreadId thread) {
    const std::vector<StepLog::ThreadStep> steps = log.steps.steps_of(thread);
    const auto first =
        std::ranges::find(steps, array, [](const auto& step) { return step.site.array; });
    if (first == steps.end()) return 0;
    const auto& [grid, block, shared_bytes] = log.shape;
    const ThreadId down = block.y > 1 ? block.x : grid.x * block.count();
    const auto own = elements_of(log, thread, first->site);
    const auto beside = elements_of(log, thread + 1, first->site);
    const auto below = elements_of(log, thread + down, first->site);
    if (beside.empty() || below.empty()) return 0;

    // A block of one row that works on a tile lies many rows from the block below it.
    if (block.y == 1) {
        for (ThreadId other = 0; other < block.x; ++other) {
            const auto further = elements_of(log, other, first->site);
            const auto distance = static_cast<std::int64_t>(other - thread);
            if (!further.empty() && further[0] != own[0] + distance * (beside[0] - own[0]))
                return 0;
        }
    }

    // Threads that share a column, as in a matrix product, walk down it in a loop.
    const bool walks_down = below[0] == own[0] && own.size() > 1;
    const auto [near, far] = std::minmax(
        {std::abs(beside[0] - own[0]), std::abs((walks_down ? own[1] : below[0]) - own[0])});
    const auto length = static_cast<std::uint64_t>(far);
    const std::uint64_t elements = log.arrays[array].elements();
    return near <= 1 && length > 1 && length < elements && elements % length == 0 ? length : 0;
}

}  // namespace

std::uint64_t row_length_of(const LaunchLog& log, int array) {
    const auto& [grid, block, shared_bytes] = log.shape;
    if (block.y == 1 && grid.y == 1) return 0;
    // A stencil leaves the corner alone, so a thread further in is asked too.
    const std::uint64_t length = row_length_around(log, array, 0);
    return length != 0 ? length
                       : row_length_around(log, array, block.y / 2 * block.x + block.x / 2);
}

}  // namespace cudalab::sim::picture
