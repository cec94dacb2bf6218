// The limits that a program can set on the device: its stacks, its heap and its printf buffer.
#include <fmt/format.h>

#include "simulator/runtime/api/call.hpp"

using namespace cudalab::sim;

namespace {

/// The defaults of the limits that change nothing here.
std::optional<std::size_t> default_of_other(cudaLimit limit) {
    switch (limit) {
        case cudaLimitDevRuntimeSyncDepth: return 2;
        case cudaLimitDevRuntimePendingLaunchCount: return 2048;
        case cudaLimitMaxL2FetchGranularity: return 64;
        case cudaLimitPersistingL2CacheSize: return 0;
        default: return std::nullopt;
    }
}

cudaError_t refuse_unknown(const Call& call) {
    return call.failure(cudaErrorInvalidValue, "there is no such limit");
}

std::uint64_t round_up(std::uint64_t bytes, std::uint64_t unit) {
    return (bytes + unit - 1) / unit * unit;
}

cudaError_t set_stack_size(const Call& call, std::size_t bytes) {
    if (bytes > call.device().card.stack_bytes_per_thread) {
        return call.failure(cudaErrorInvalidValue,
                            fmt::format("a thread's stack is at most {} bytes",
                                        call.device().card.stack_bytes_per_thread));
    }
    call.device().hardware.stack_limit = round_up(bytes, 16);
    return call.device().synchronise();
}

cudaError_t set_heap_size(const Call& call, std::size_t bytes) {
    if (call.device().has_launched_caller_of("malloc") ||
        call.device().has_launched_caller_of("free")) {
        return call.failure(cudaErrorInvalidValue,
                            "the heap cannot be resized after the launch of a kernel that uses it");
    }
    call.device().hardware.heap_limit = round_up(
        std::clamp<std::uint64_t>(bytes, 4 << 20, call.device().card.least_memory), 64 << 10);
    return cudaSuccess;
}

cudaError_t set_printf_size(const Call& call, std::size_t bytes) {
    if (call.device().has_launched_caller_of("vprintf")) {
        return call.failure(
            cudaErrorInvalidValue,
            "the printf buffer cannot be resized after the launch of a kernel that prints");
    }
    call.device().prints.resize(bytes);
    return cudaSuccess;
}

}  // namespace

cudaError_t cudaDeviceSetLimit(cudaLimit limit, std::size_t value) {
    return run_call(__func__, Needs::context, [&](Call& call) {
        call.traced.bytes = value;
        if (limit == cudaLimitStackSize) return set_stack_size(call, value);
        if (limit == cudaLimitMallocHeapSize) return set_heap_size(call, value);
        if (limit == cudaLimitPrintfFifoSize) return set_printf_size(call, value);
        if (!default_of_other(limit)) return refuse_unknown(call);
        call.device().other_limits[limit] = value;
        return cudaSuccess;
    });
}

cudaError_t cudaDeviceGetLimit(std::size_t* value, cudaLimit limit) {
    return run_call(__func__, Needs::context, [&](Call& call) {
        Device& device = call.device();
        if (limit == cudaLimitStackSize) return call.give(value, device.hardware.stack_limit);
        if (limit == cudaLimitMallocHeapSize) return call.give(value, device.hardware.heap_limit);
        if (limit == cudaLimitPrintfFifoSize) return call.give(value, device.prints.size());
        const std::optional<std::size_t> usual = default_of_other(limit);
        if (!usual) return refuse_unknown(call);
        return call.give(value, device.other_limits.try_emplace(limit, *usual).first->second);
    });
}
