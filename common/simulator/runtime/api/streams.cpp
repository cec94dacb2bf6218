// Creating streams, waiting for them, and putting host functions in them.
#include "simulator/runtime/api/call.hpp"

using namespace cudalab::sim;

namespace {

cudaError_t create_stream(const char* name, cudaStream_t* handle, unsigned flags, int priority) {
    return run_call(name, Needs::context, [&](Call& call) {
        if ((flags & ~cudaStreamNonBlocking) != 0) return call.bad_flags(flags);
        Timeline& timeline = call.device().timeline;
        cudaStream_t created = timeline.create_stream(
            flags, std::clamp(priority, call.device().card.greatest_stream_priority, 0), call.line);
        call.traced.stream = static_cast<int>(timeline.find(created)->id);
        return call.give(handle, created);
    });
}

cudaError_t refuse_null_function(const Call& call) {
    return call.failure(cudaErrorInvalidValue, "its function is null");
}

cudaError_t submit_host_function(Call& call, Stream& stream,
                                 const std::function<void(cudaError_t)>& function) {
    // It may wait for a thread that needs the state, to touch a protected page.
    const auto unlocked = [function, &mutex = call.simulator.mutex](cudaError_t status) {
        mutex.unlock();
        const std::unique_ptr<std::recursive_mutex, void (*)(std::recursive_mutex*)> relock(
            &mutex, [](std::recursive_mutex* released) { released->lock(); });
        function(status);
    };
    return call.submit(stream, HostFunction{unlocked});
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
    return run_call(__func__, Needs::context, [&](Call& call) {
        if (least != nullptr) *least = 0;
        if (greatest != nullptr) *greatest = call.device().card.greatest_stream_priority;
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
        return call.device().wait_for(call.device().timeline.end_of(stream));
    });
}

cudaError_t cudaStreamQuery(cudaStream_t handle) {
    return on_stream(__func__, handle, [](Call& call, Stream& stream) {
        return call.query(call.device().timeline.end_of(stream));
    });
}

cudaError_t cudaLaunchHostFunc(cudaStream_t handle, cudaHostFn_t function, void* data) {
    return on_stream(__func__, handle, [&](Call& call, Stream& stream) {
        if (function == nullptr) return refuse_null_function(call);
        return submit_host_function(call, stream, [=](cudaError_t status) {
            if (status == cudaSuccess) function(data);
        });
    });
}

cudaError_t cudaStreamAddCallback(cudaStream_t handle, cudaStreamCallback_t function, void* data,
                                  unsigned flags) {
    return on_stream(__func__, handle, [&](Call& call, Stream& stream) {
        if (flags != 0) return call.bad_flags(flags);
        if (function == nullptr) return refuse_null_function(call);
        return submit_host_function(call, stream,
                                    [=](cudaError_t status) { function(handle, status, data); });
    });
}
