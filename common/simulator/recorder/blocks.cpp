// Chooses the blocks that a picture shows step by step, and packs their steps.
#include "simulator/recorder/launch_log.hpp"

namespace cudalab::sim::picture {
namespace {

/// What a new pattern adds to the page, in steps.
constexpr std::int64_t pattern_cost = 10;

class Packer {
public:
    Packer(Launch& launch, const LaunchLog& log) : launch_(launch), log_(log) {}

    /// Returns what it cost.
    std::int64_t add(std::uint64_t index, const std::vector<StepLog::Warp>& warps,
                     std::int64_t allowance) {
        Block& block = launch_.blocks.emplace_back(index);
        const std::int64_t start = cost_;
        for (const StepLog::Warp& warp : warps) {
            std::vector<std::int64_t>& packed = block.warps.emplace_back();
            const std::int64_t limit = cost_ + allowance / std::ssize(warps);
            auto step = warp.steps.begin();
            for (; step != warp.steps.end() && cost_ <= limit; ++step) pack(*step, packed);
            block.cut_short |= warp.cut_short || step != warp.steps.end();
        }
        return cost_ - start;
    }

private:
    using Pattern = std::array<std::int64_t, warp_size>;

    void pack(const StepLog::Step& step, std::vector<std::int64_t>& packed) {
        const auto element_at = [&](std::int64_t offset) {
            return step.site.array < 0 ? 0 : log_.arrays[step.site.array].element_at(offset);
        };
        const std::int64_t lowest = element_at(step.lowest);
        Pattern pattern;
        pattern.fill(-1);
        for (const unsigned lane : LanesOf{step.lanes})
            pattern[lane] = element_at(step.lowest + step.above[lane]) - lowest;

        const auto [site, site_is_new] = sites_.try_emplace(step.site, std::ssize(sites_));
        if (site_is_new) launch_.sites.push_back(step.site);
        const auto [known, is_new] = patterns_.try_emplace(pattern, std::ssize(patterns_));
        if (is_new) launch_.patterns.push_back(pattern);
        packed.insert(packed.end(), {site->second, known->second, lowest, step.values});
        cost_ += is_new ? pattern_cost : 1;
    }

    Launch& launch_;
    const LaunchLog& log_;
    std::map<Site, std::int64_t> sites_;
    std::map<Pattern, std::int64_t> patterns_;
    std::int64_t cost_ = 0;
};

}  // namespace

std::int64_t add_blocks(Launch& launch, const LaunchLog& log,
                        const std::vector<std::uint64_t>& culprits, std::int64_t budget) {
    const std::uint64_t blocks = log.shape.grid.count();
    std::vector<std::uint64_t> wanted = culprits;
    std::ranges::copy(log.steps.landmarks(), std::back_inserter(wanted));
    if (is_small_grid(log.shape)) {
        for (std::uint64_t block = 0; block < blocks; ++block) wanted.push_back(block);
    }

    Packer packer(launch, log);
    const std::int64_t allowance =
        budget / static_cast<std::int64_t>(std::min<std::uint64_t>(blocks, 4));
    std::int64_t used = 0;
    for (const std::uint64_t index : wanted) {
        const bool is_culprit = std::ranges::count(culprits, index) != 0;
        if (used >= budget && !is_culprit) break;
        if (std::ranges::count(launch.blocks, index, &Block::index) != 0) continue;
        const auto found = log.steps.blocks().find(index);
        if (found != log.steps.blocks().end() && used < budget) {
            used += packer.add(index, found->second, allowance);
        } else if (found == log.steps.blocks().end() && !log.steps.is_full()) {
            launch.blocks.emplace_back(index);  // It touched no memory at all.
        } else if (is_culprit) {
            launch.blocks.push_back({.index = index, .cut_short = true});
        }
    }
    std::ranges::sort(launch.blocks, {}, &Block::index);
    return used;
}

}  // namespace cudalab::sim::picture
