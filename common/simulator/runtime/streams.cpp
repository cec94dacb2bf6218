// The runtime's functions for streams and events.
#include "simulator/runtime/call.hpp"
#include "simulator/runtime/host_faults.hpp"
#include "simulator/runtime/host_time.hpp"
#include "simulator/runtime/tracing.hpp"

using namespace cudalab::sim;

namespace {

/// The clock that events read. A step of work counts as a nanosecond, which is not a GPU's time.
std::uint64_t nanoseconds_now(Simulator& simulator) {
    return ++simulator.hardware.steps + host_time().count();
}

/// The only flag of recording and of waiting is for graphs.
cudaError_t refuse_event_flags(const Call& call, unsigned flags) {
    if (flags != cudaEventRecordExternal) return call.bad_flags(flags);
    return call.failure(cudaErrorIllegalState,
                        "its flag is only for a stream that is being captured into a graph");
}

cudaError_t on_event(const char* name, cudaEvent_t handle,
                     const std::function<cudaError_t(Call&, Event&)>& body) {
    return run_call(name, Needs::context, [&](Call& call) {
        return call.with_event(handle, [&](Event& event) { return body(call, event); });
    });
}

cudaError_t create_stream(const char* name, cudaStream_t* handle, unsigned flags, int priority) {
    return run_call(name, Needs::context, [&](Call& call) {
        if ((flags & ~cudaStreamNonBlocking) != 0) return call.bad_flags(flags);
        Timeline& timeline = call.simulator.timeline;
        cudaStream_t created = timeline.create_stream(
            flags, std::clamp(priority, simulated_card.greatest_stream_priority, 0), call.line);
        call.traced.stream = static_cast<int>(timeline.find(created)->id);
        return call.give(handle, created);
    });
}

cudaError_t create_event(const char* name, cudaEvent_t* handle, unsigned flags) {
    return run_call(name, Needs::context, [&](Call& call) {
        const bool may_be_shared = (flags & cudaEventDisableTiming) != 0;
        const unsigned known = cudaEventBlockingSync | cudaEventDisableTiming |
                               (may_be_shared ? cudaEventInterprocess : 0);
        if ((flags & ~known) != 0) return call.bad_flags(flags);
        cudaEvent_t created = call.simulator.timeline.create_event(flags, call.line);
        call.traced.event = id_of(created);
        return call.give(handle, created);
    });
}

/// Unfinished work is not ready the first time that anyone asks, and is the second time.
cudaError_t query(Simulator& simulator, const StreamClock& clock) {
    static auto* const asked_about = new StreamClock;
    const bool asked_before = std::ranges::all_of(
        clock, [](const auto& entry) { return asked_about->covers(entry.first, entry.second); });
    asked_about->join(clock);
    return asked_before || simulator.timeline.is_finished(clock) ? simulator.wait_for(clock)
                                                                 : cudaErrorNotReady;
}

cudaError_t record(const char* name, cudaEvent_t handle, cudaStream_t stream_handle,
                   unsigned flags) {
    return on_stream(name, stream_handle, [&](Call& call, Stream& stream) {
        if (flags != 0) return refuse_event_flags(call, flags);
        return call.with_event(handle, [&](Event& event) {
            event = {event.flags, true, call.step(stream, Call::Role::record),
                     nanoseconds_now(call.simulator)};
            return cudaSuccess;
        });
    });
}

/// A host function runs at once. It may touch what the work before it in its stream has finished
/// with.
cudaError_t call_back(Call& call, Stream& stream,
                      const std::function<void(cudaError_t)>& function) {
    const cudaError_t status = call.simulator.wait_for(call.step(stream, Call::Role::callback));
    call.simulator.in_callback = true;
    leave_runtime();
    run_on_host_clock([&] { function(status); });
    enter_runtime();
    call.simulator.in_callback = false;
    return cudaSuccess;
}

cudaError_t refuse_null_function(const Call& call) {
    return call.failure(cudaErrorInvalidValue, "its function is null");
}

}  // namespace

cudaError_t cudaStreamCreate(cudaStream_t* handle) {
    return create_stream(__func__, handle, cudaStreamDefault, 0);
}

cudaError_t cudaStreamCreateWithFlags(cudaStream_t* handle, unsigned flags) {
    return create_stream(__func__, handle, flags, 0);
}

cudaError_t cudaStreamCreateWithPriority(cudaStream_t* handle, unsigned flags, int priority) {
    return create_stream(__func__, handle, flags, priority);
}

cudaError_t cudaStreamGetFlags(cudaStream_t handle, unsigned* flags) {
    return on_stream(__func__, handle,
                     [&](Call& call, Stream& stream) { return call.give(flags, stream.flags); });
}

cudaError_t cudaStreamGetPriority(cudaStream_t handle, int* priority) {
    return on_stream(__func__, handle, [&](Call& call, Stream& stream) {
        return call.give(priority, stream.priority);
    });
}

cudaError_t cudaDeviceGetStreamPriorityRange(int* least, int* greatest) {
    return run_call(__func__, Needs::context, [&](Call&) {
        if (least != nullptr) *least = 0;
        if (greatest != nullptr) *greatest = simulated_card.greatest_stream_priority;
        return cudaSuccess;
    });
}

cudaError_t cudaStreamDestroy(cudaStream_t handle) {
    return on_stream(__func__, handle, [](Call& call, Stream& stream) {
        if (stream.id < Timeline::first_created)
            return call.failure(cudaErrorInvalidResourceHandle,
                                "a default stream cannot be destroyed");
        stream.destroyed = true;
        return cudaSuccess;
    });
}

cudaError_t cudaStreamSynchronize(cudaStream_t handle) {
    return on_stream(__func__, handle, [](Call& call, Stream& stream) {
        return call.simulator.wait_for(call.simulator.timeline.end_of(stream));
    });
}

cudaError_t cudaStreamQuery(cudaStream_t handle) {
    return on_stream(__func__, handle, [](Call& call, Stream& stream) {
        return query(call.simulator, call.simulator.timeline.end_of(stream));
    });
}

cudaError_t cudaStreamWaitEvent(cudaStream_t handle, cudaEvent_t event_handle, unsigned flags) {
    return on_stream(__func__, handle, [&](Call& call, Stream& stream) {
        if (flags != 0) return refuse_event_flags(call, flags);
        // The wait is for the event's latest recording so far. With none, it waits for nothing.
        return call.with_event(event_handle, [&](const Event& event) {
            stream.clock.join(event.clock);
            stream.last_awaited = event_handle;
            stream.last_waited_at = call.line;
            call.traced.role = Call::Role::wait;
            call.traced.after = steps_of(event.clock);
            return cudaSuccess;
        });
    });
}

cudaError_t cudaLaunchHostFunc(cudaStream_t handle, cudaHostFn_t function, void* data) {
    return on_stream(__func__, handle, [&](Call& call, Stream& stream) {
        if (function == nullptr) return refuse_null_function(call);
        return call_back(call, stream, [&](cudaError_t status) {
            if (status == cudaSuccess) function(data);
        });
    });
}

cudaError_t cudaStreamAddCallback(cudaStream_t handle, cudaStreamCallback_t function, void* data,
                                  unsigned flags) {
    return on_stream(__func__, handle, [&](Call& call, Stream& stream) {
        if (flags != 0) return call.bad_flags(flags);
        if (function == nullptr) return refuse_null_function(call);
        return call_back(call, stream, [&](cudaError_t status) { function(handle, status, data); });
    });
}

cudaError_t cudaEventCreate(cudaEvent_t* handle) {
    return create_event(__func__, handle, cudaEventDefault);
}

cudaError_t cudaEventCreateWithFlags(cudaEvent_t* handle, unsigned flags) {
    return create_event(__func__, handle, flags);
}

cudaError_t cudaEventRecord(cudaEvent_t handle, cudaStream_t stream) {
    return record(__func__, handle, stream, cudaEventRecordDefault);
}

cudaError_t cudaEventRecordWithFlags(cudaEvent_t handle, cudaStream_t stream, unsigned flags) {
    return record(__func__, handle, stream, flags);
}

cudaError_t cudaEventSynchronize(cudaEvent_t handle) {
    return on_event(__func__, handle,
                    [](Call& call, Event& event) { return call.simulator.wait_for(event.clock); });
}

cudaError_t cudaEventQuery(cudaEvent_t handle) {
    return on_event(__func__, handle,
                    [](Call& call, Event& event) { return query(call.simulator, event.clock); });
}

cudaError_t cudaEventDestroy(cudaEvent_t handle) {
    return on_event(__func__, handle, [&](Call& call, Event&) {
        call.simulator.timeline.destroy(handle);
        return cudaSuccess;
    });
}

cudaError_t cudaEventElapsedTime(float* milliseconds, cudaEvent_t start_handle,
                                 cudaEvent_t stop_handle) {
    return on_event("cudaEventElapsedTime", start_handle, [&](Call& call, const Event& start) {
        return call.with_event(stop_handle, [&](const Event& stop) {
            if (!start.recorded || !stop.recorded)
                return call.failure(cudaErrorInvalidResourceHandle, "an event was never recorded");
            if (((start.flags | stop.flags) & cudaEventDisableTiming) != 0) {
                return call.failure(cudaErrorInvalidResourceHandle,
                                    "an event was created with cudaEventDisableTiming");
            }
            // A start event in an idle stream has long passed, so only the stop event is held to
            // this.
            if (!call.simulator.timeline.is_finished(stop.clock)) {
                return call.mistake(cudaErrorNotReady, Kind::missing_sync,
                                    {.message = "cudaEventElapsedTime was called before anything "
                                                "had waited for the stop event.",
                                     .advice = "Recording only queues an event. Until the GPU "
                                               "reaches it, the call fails and gives no time."});
            }
            const double nanoseconds =
                static_cast<double>(stop.nanoseconds) - static_cast<double>(start.nanoseconds);
            call.traced.start_event = id_of(start_handle);
            call.traced.milliseconds = static_cast<float>(nanoseconds / 1e6);
            return call.give(milliseconds, call.traced.milliseconds);
        });
    });
}
