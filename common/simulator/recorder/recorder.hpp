/// @file
/// Records a run for `cudalab view`. One exists only while a picture is wanted.
#pragma once

#include "simulator/recorder/launch_recorder.hpp"
#include "simulator/recorder/request_recorder.hpp"

namespace cudalab::sim::picture {

class Recorder {
public:
    Recorder(const FindingLog& findings, const Settings& settings)
        : findings_(findings),
          counts_traffic_(settings.counts_traffic),
          launches_(findings, settings.arrays),
          requests_(findings) {}

    /// To be added after the checkers.
    Observer& observer() { return counts_traffic_ ? static_cast<Observer&>(requests_) : launches_; }

    /// AccessRecording as JSON, or TrafficRecording if traffic was counted. Call it before the
    /// findings are taken.
    std::string as_json(const Trace& trace) const;

private:
    const FindingLog& findings_;
    bool counts_traffic_;
    LaunchRecorder launches_;
    RequestRecorder requests_;
};

}  // namespace cudalab::sim::picture
