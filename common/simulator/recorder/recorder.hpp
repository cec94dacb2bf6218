/// @file
/// Records a run for `cudalab view`. One exists only while a picture is wanted.
#pragma once

#include "simulator/machine/grid.hpp"
#include "simulator/recorder/launch_recorder.hpp"
#include "simulator/recorder/request_recorder.hpp"

namespace cudalab::sim::picture {

class Recorder {
public:
    Recorder(const FindingLog& findings, const Settings& settings)
        : findings_(findings), settings_(settings) {}

    /// Call it after the checkers have been added.
    void add_to(Grid& grid);

    /// AccessRecording as JSON, or TrafficRecording if traffic was counted. Call it before the
    /// findings are taken.
    std::string as_json(const Trace& trace) const;

private:
    const FindingLog& findings_;
    const Settings& settings_;
    KeptLaunches launches_;
    KeptRequests requests_;
};

}  // namespace cudalab::sim::picture
