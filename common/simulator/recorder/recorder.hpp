/// @file
/// Records a run for `cudalab view`. The recorder is a shared library of its own, which is loaded
/// only when a picture is wanted.
#pragma once

#include "simulator/checkers/finding_log.hpp"
#include "simulator/control.hpp"
#include "simulator/machine/grid.hpp"

namespace cudalab::sim::picture {

class Recorder {
public:
    virtual ~Recorder() = default;

    /// Call it after the checkers have been added.
    virtual void add_to(Grid& grid) = 0;

    /// AccessRecording as JSON, or TrafficRecording if traffic was counted. Call it before the
    /// findings are taken.
    virtual std::string as_json(const Trace& trace) const = 0;
};

/// The library's one entry. The caller owns the result.
extern "C" Recorder* cudalab_new_recorder(const FindingLog& findings, SourceLines& lines,
                                          const Settings& settings);

}  // namespace cudalab::sim::picture
