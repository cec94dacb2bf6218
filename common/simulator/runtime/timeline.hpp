/// @file
/// Streams, events, and what the host knows to be finished.
///
/// Work runs as soon as it is queued. These clocks say only what a GPU would have guaranteed.
#pragma once

#include <cuda_runtime_api.h>

#include "simulator/checkers/queued_work.hpp"

namespace cudalab::sim {

struct Stream {
    std::uint32_t id = 0;
    unsigned flags = cudaStreamDefault;
    int priority = 0;
    StreamClock clock;
    bool destroyed = false;
    LineId created_at = 0;
    cudaEvent_t last_awaited = nullptr;
    LineId last_waited_at = 0;
};

struct Event {
    unsigned flags = cudaEventDefault;
    bool recorded = false;
    StreamClock clock;
    std::uint64_t nanoseconds = 0;  ///< The simulated time at which it was recorded.
};

/// What the trace calls an event that exists.
inline int id_of(cudaEvent_t handle) {
    return static_cast<int>(reinterpret_cast<std::uintptr_t>(handle));
}

class Timeline {
public:
    cudaStream_t create_stream(unsigned flags, int priority, LineId line);
    /// Null for a handle that was never created, or was destroyed.
    Stream* find(cudaStream_t handle);

    cudaEvent_t create_event(unsigned flags, LineId line);
    /// Null for a handle that was never created, or was destroyed.
    Event* find(cudaEvent_t handle);
    void destroy(cudaEvent_t handle) { events_.erase(handle); }

    /// Destroys every stream and event, for `cudaDeviceReset`.
    void reset();
    /// Whether a handle is from before the last reset.
    /// @{
    bool was_reset(cudaStream_t handle) const;
    bool was_reset(cudaEvent_t handle) const;
    /// @}

    /// The line that created a stream or event, or 0. An event's id is its handle.
    /// @{
    LineId stream_created_at(int id) const { return id < 0 ? 0 : streams_.at(id).created_at; }
    LineId event_created_at(int id) const { return id < 0 ? 0 : event_lines_.at(id - 1); }
    /// @}

    /// Adds a step to a stream, after all that it must wait for, and returns the stream's clock.
    const StreamClock& advance(Stream& stream);
    /// A stream's latest wait for an event, if that event still exists.
    std::optional<EventWait> last_wait_of(const Stream& stream);
    /// What waiting for a stream waits for.
    StreamClock end_of(const Stream& stream) const;
    StreamClock everything() const;
    /// The clock of every stream and event.
    std::vector<const StreamClock*> clocks() const;

    bool is_finished(const StreamClock& clock) const {
        return std::ranges::all_of(
            clock, [&](const auto& entry) { return host.covers(entry.first, entry.second); });
    }

    /// The handle of the first stream that a program creates.
    static constexpr std::uint32_t first_created = 3;

    StreamClock host;

private:
    /// A handle is its stream's id. CUDA gives 0 and 1 to the default stream, and 2 to the
    /// thread's.
    std::deque<Stream> streams_{{.id = 0}, {.id = 1}, {.id = 2}};
    std::map<cudaEvent_t, Event> events_;
    std::vector<LineId> event_lines_;
    std::size_t streams_at_reset_ = 0;
    std::size_t events_at_reset_ = 0;
};

}  // namespace cudalab::sim
