/// @file
/// One call of the CUDA runtime as a trace keeps it, and what is ordered before what.
#pragma once

#include <map>

#include "simulator/finding.hpp"

namespace cudalab::sim {

/// For each stream, a number of its steps. A step is a call for which ApiCall::is_step holds.
using StreamSteps = std::map<int, std::uint64_t>;

/// The kinds of memory that a copy can join. Registered memory counts as pinned.
enum class Memory { none, pageable, pinned, managed, device, constant };

/// One end of a copy or fill, or what an allocation made.
struct Endpoint {
    Memory memory = Memory::none;
    std::string name;  ///< The learner's name for the buffer, or "" if it is not known.

    bool on_host() const { return memory == Memory::pageable || memory == Memory::pinned; }
};

/// One call of the CUDA runtime.
struct ApiCall {
    /// What a call did to a stream. `release` is `cudaFreeAsync`, and `wait` is
    /// `cudaStreamWaitEvent`.
    enum class Role { other, kernel, copy, fill, release, callback, record, wait };

    std::string name;
    int result = 0;           ///< A `cudaError_t`.
    bool injected = false;    ///< Whether the test made it fail.
    std::uint64_t bytes = 0;  ///< The size of an allocation, copy or fill.
    Location location;

    Role role = Role::other;
    int stream = -1;     ///< A key of Trace::stream_names. 0 is the default stream, and -1 none.
    int event = -1;      ///< A key of Trace::event_names, or -1. Of a timed pair, the stop event.
    std::string kernel;  ///< What a launch ran.
    Endpoint from;
    Endpoint to;

    int start_event = -1;    ///< For `cudaEventElapsedTime`.
    float milliseconds = 0;  ///< What `cudaEventElapsedTime` gave.

    /// For a step: all that is sure to have finished when it has, itself included.
    /// For Role::wait: all that the stream now waits for, which is nothing for a fresh event.
    StreamSteps after;
    /// All that the host knows to be finished, if this call added to that. Otherwise it is empty.
    StreamSteps waited_for;

    /// Whether it took a place in a stream's queue.
    bool is_step() const { return role != Role::other && role != Role::wait; }
    /// Whether it keeps the device busy.
    bool is_work() const {
        return role == Role::kernel || role == Role::copy || role == Role::fill;
    }
    bool is_upload() const { return role == Role::copy && from.on_host() && !to.on_host(); }
    bool is_download() const { return role == Role::copy && !from.on_host() && to.on_host(); }

    /// Whether this is a step, and one of those that `steps` counts.
    bool is_within(const StreamSteps& steps) const {
        return is_step() && steps.contains(stream) && steps.at(stream) >= after.at(stream);
    }
    /// Whether this step must finish before another can start.
    bool precedes(const ApiCall& later) const { return this != &later && is_within(later.after); }
    /// Whether nothing orders two steps, so that a GPU is free to run them at once.
    bool can_overlap(const ApiCall& other) const {
        return !is_within(other.after) && !other.is_within(after);
    }
};

}  // namespace cudalab::sim
