/// @file
/// Watches a checked launch, and keeps a picture of it if it is among the first, or goes wrong.
#pragma once

#include "simulator/control.hpp"
#include "simulator/recorder/launch_log.hpp"

namespace cudalab::sim::picture {

/// The launches of a run that have been kept.
struct KeptLaunches {
    std::vector<Launch> launches;
    std::uint64_t launch_count = 0;  ///< Kept or not.
    std::int64_t spent = 0;          ///< Of the budget for the whole page.
};

/// It must follow the checkers in the list of observers, since it reads what they found.
class LaunchRecorder : public Observer {
public:
    LaunchRecorder(const sim::Launch& launch, const FindingLog& findings,
                   const std::vector<WatchedArray>& watched, KeptLaunches& kept)
        : running_(launch), findings_(findings), watched_(watched), kept_(kept) {}

    void launch_finished() override;
    void accessed(const Access& access) override;
    void strayed(const StrayAccess& access) override;
    void passed_barrier(std::span<const Actors> groups, bool for_whole_block) override;
    void synced_warp(const Actors& actors) override;

private:
    /// The region's place among this launch's arrays, or -1 if there are too many.
    int number_of(const Region& region, std::uint32_t access_size);
    bool is_worth_keeping(const Launch& launch) const;
    std::int64_t add_arrays(Launch& launch) const;

    const sim::Launch& running_;
    const FindingLog& findings_;
    const std::vector<WatchedArray>& watched_;
    KeptLaunches& kept_;
    LaunchLog log_{running_.shape};
    const std::size_t findings_before_ = findings_.entries().size();
};

}  // namespace cudalab::sim::picture
