/// @file
/// Watches a launch whose traffic is counted, and keeps the costliest warp's access at each site.
#pragma once

#include "simulator/checkers/finding_log.hpp"
#include "simulator/recorder/recording.hpp"

namespace cudalab::sim::picture {

/// The requests of a run that have been kept.
struct KeptRequests {
    using Key = std::tuple<LineId, AccessKind, Address, std::uint32_t>;

    std::vector<Request> requests;  ///< In the order in which they were first made.
    std::map<Key, std::size_t> positions;
};

class RequestRecorder : public Observer {
public:
    RequestRecorder(const sim::Launch& launch, const SourceLines& lines, KeptRequests& kept)
        : launch_(launch), lines_(lines), kept_(kept) {}

    void accessed(const Access& access) override;

private:
    const sim::Launch& launch_;
    const SourceLines& lines_;
    KeptRequests& kept_;
};

}  // namespace cudalab::sim::picture
