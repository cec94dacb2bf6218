/// @file
/// Counts each launch's traffic, in all and by line.
#pragma once

#include "simulator/machine/events.hpp"
#include "simulator/trace.hpp"

namespace cudalab::sim {

class TrafficCounter : public Observer {
public:
    /// Counts go to the trace's latest launch.
    explicit TrafficCounter(Trace& trace) : trace_(trace) {}

    void accessed(const Access& access) override;
    void diverged(const Actors& actors) override { add(actors, divergent_branches, 1); }

private:
    void add(const Actors& actors, Counter counter, std::uint64_t amount);

    Trace& trace_;
};

}  // namespace cudalab::sim
