#include "simulator/recorder/step_log.hpp"

#include <algorithm>

namespace cudalab::sim::picture {
namespace {

constexpr std::size_t most_steps = 200'000;
constexpr std::size_t most_steps_of_warp = 2048;

}  // namespace

std::array<std::uint64_t, 4> StepLog::landmarks() const {
    const std::uint64_t last = shape_.grid.count() - 1;
    return {0, std::min<std::uint64_t>(1, last), last, (last + 1) / 2};
}

bool StepLog::is_full() const {
    return size_ >= most_steps;
}

void StepLog::Step::place_at(const WarpRegister& offsets) {
    std::uint64_t least = UINT64_MAX;
    for (const unsigned lane : LanesOf{lanes}) least = std::min(least, offsets[lane]);
    lowest = static_cast<std::int64_t>(least);
    for (const unsigned lane : LanesOf{lanes})
        above[lane] = static_cast<std::uint32_t>(offsets[lane] - least);
}

StepLog::Step* StepLog::add(const Actors& actors, const Site& site) {
    const bool has_room = !is_full() || std::ranges::count(landmarks(), actors.block) != 0;
    if (!has_room && !blocks_.contains(actors.block)) return nullptr;

    const std::uint64_t threads = shape_.block.count();
    std::vector<Warp>& warps = blocks_[actors.block];
    warps.resize((threads + warp_size - 1) / warp_size);
    Warp& warp = warps[actors.first_thread % threads / warp_size];
    warp.cut_short |= !has_room || warp.steps.size() == most_steps_of_warp;
    if (warp.cut_short) return nullptr;

    ++size_;
    return &warp.steps.emplace_back(Step{.site = site,
                                         .lanes = actors.lanes,
                                         .number = static_cast<std::uint32_t>(warp.steps.size())});
}

std::vector<StepLog::ThreadStep> StepLog::steps_of(ThreadId thread) const {
    const auto block = blocks_.find(thread / shape_.block.count());
    if (block == blocks_.end()) return {};
    const std::uint64_t in_block = thread % shape_.block.count();
    const unsigned lane = in_block % warp_size;
    std::vector<ThreadStep> steps;
    for (const Step& step : block->second[in_block / warp_size].steps) {
        if (has_lane(step.lanes, lane))
            steps.push_back({step.site, step.lowest + step.above[lane], &step,
                             std::popcount(step.lanes & (lane_bit(lane) - 1))});
    }
    return steps;
}

}  // namespace cudalab::sim::picture
