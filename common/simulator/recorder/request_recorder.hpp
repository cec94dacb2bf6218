/// @file
/// Watches a run whose traffic is counted, and keeps the costliest warp's access at each site.
#pragma once

#include "simulator/checkers/finding_log.hpp"
#include "simulator/recorder/recording.hpp"

namespace cudalab::sim::picture {

class RequestRecorder : public Observer {
public:
    explicit RequestRecorder(const FindingLog& findings) : findings_(findings) {}

    void accessed(const Access& access) override;

    /// In the order in which they were first made.
    const std::vector<Request>& requests() const { return requests_; }

private:
    using Key = std::tuple<LineId, AccessKind, Address, std::uint32_t>;

    const FindingLog& findings_;
    std::map<Key, std::size_t> positions_;
    std::vector<Request> requests_;
};

}  // namespace cudalab::sim::picture
