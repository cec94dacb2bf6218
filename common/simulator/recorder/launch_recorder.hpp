/// @file
/// Watches a checked run, and keeps a picture of its first launches and of those that go wrong.
#pragma once

#include "simulator/control.hpp"
#include "simulator/recorder/launch_log.hpp"

namespace cudalab::sim::picture {

/// It must follow the checkers in the list of observers, since it reads what they found.
class LaunchRecorder : public Observer {
public:
    LaunchRecorder(const FindingLog& findings, const std::vector<WatchedArray>& watched)
        : findings_(findings), watched_(watched) {}

    void launch_started(const sim::Launch& launch) override;
    void launch_finished() override;
    void accessed(const Access& access) override;
    void strayed(const StrayAccess& access) override;
    void passed_barrier(std::span<const Actors> groups, bool for_whole_block) override;
    void synced_warp(const Actors& actors) override;

    std::uint64_t launch_count() const { return launch_count_; }
    const std::vector<Launch>& launches() const { return launches_; }

private:
    /// The region's place among this launch's arrays, or -1 if there are too many.
    int number_of(const Region& region, std::uint32_t access_size);
    bool is_worth_keeping(const Launch& launch) const;
    std::int64_t add_arrays(Launch& launch) const;

    const FindingLog& findings_;
    const std::vector<WatchedArray>& watched_;
    LaunchLog log_{Shape{}};
    std::size_t findings_before_ = 0;
    std::uint64_t launch_count_ = 0;
    std::int64_t spent_ = 0;
    std::vector<Launch> launches_;
};

}  // namespace cudalab::sim::picture
