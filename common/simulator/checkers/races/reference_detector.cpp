// The race detector of the reference mode. It takes no short cut, so that tests can hold the fast
// one to it.
#include "simulator/checkers/races/detector.hpp"

namespace cudalab::sim {
namespace {

class ReferenceDetector final : public RaceDetector {
public:
    using RaceDetector::RaceDetector;

    void block_finished(std::uint64_t block, std::span<const Region> shared) override {
        for (const Region& region : shared) records_.erase(&region);
        RaceDetector::block_finished(block, shared);
    }

private:
    /// All of a byte's reads, and all of its writes.
    using History = std::array<std::vector<AccessRecord>, 2>;

    void examine(const Access& access) override {
        std::unordered_map<std::uint64_t, History>& bytes = records_[access.region];
        const auto check = [&](const LaneAccess& turn) {
            for (std::uint64_t at = turn.offset(); at < turn.offset() + access.size; ++at) {
                const auto& [reads, writes] = bytes[at];
                compare(writes, turn, at);
                if (turn.site.writes) compare(reads, turn, at);
            }
        };
        const auto remember = [&](const LaneAccess& turn) {
            for (std::uint64_t at = turn.offset(); at < turn.offset() + access.size; ++at)
                bytes[at][turn.site.writes ? 1 : 0].push_back(turn.record());
        };
        take_turns(access, check, remember);
    }

    void compare(const std::vector<AccessRecord>& records, const LaneAccess& turn,
                 std::uint64_t offset) {
        for (const AccessRecord& earlier : records) {
            if (!is_ordered(earlier, turn, offset)) judge(earlier, turn, offset);
        }
    }

    std::map<const Region*, std::unordered_map<std::uint64_t, History>> records_;
};

}  // namespace

std::unique_ptr<Observer> make_reference_race_detector(const Shape& shape, Sites& sites,
                                                       std::unique_ptr<RaceListener> listener) {
    return std::make_unique<ReferenceDetector>(shape, sites, std::move(listener));
}

}  // namespace cudalab::sim
