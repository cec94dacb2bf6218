#include "simulator/runtime/device_limits.hpp"

#include <fmt/format.h>

#include "simulator/runtime/call.hpp"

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

/// It is enough that a launched kernel could have called the function.
bool has_launched_caller_of(const Simulator& simulator, std::string_view function) {
    return std::ranges::any_of(simulator.kernels, [&](const auto& entry) {
        const Kernel& kernel = entry.second;
        return kernel.was_launched && kernel.program->calls(*kernel.function, function);
    });
}

cudaError_t set_stack_size(const Call& call, std::size_t bytes) {
    if (bytes > simulated_card.stack_bytes_per_thread) {
        return call.failure(cudaErrorInvalidValue,
                            fmt::format("a thread's stack is at most {} bytes",
                                        simulated_card.stack_bytes_per_thread));
    }
    call.simulator.hardware.stack_limit = round_up(bytes, 16);
    return call.simulator.synchronise();
}

cudaError_t set_heap_size(const Call& call, std::size_t bytes) {
    if (has_launched_caller_of(call.simulator, "malloc") ||
        has_launched_caller_of(call.simulator, "free")) {
        return call.failure(cudaErrorInvalidValue,
                            "the heap cannot be resized after the launch of a kernel that uses it");
    }
    call.simulator.hardware.heap_limit =
        round_up(std::clamp<std::uint64_t>(bytes, 4 << 20, simulated_card.least_memory), 64 << 10);
    return cudaSuccess;
}

cudaError_t set_printf_size(const Call& call, std::size_t bytes) {
    if (has_launched_caller_of(call.simulator, "vprintf")) {
        return call.failure(
            cudaErrorInvalidValue,
            "the printf buffer cannot be resized after the launch of a kernel that prints");
    }
    call.simulator.prints.resize(bytes);
    return cudaSuccess;
}

}  // namespace

void cudalab::sim::reset_limits(Simulator& simulator) {
    simulator.hardware.stack_limit = Hardware::default_stack_limit;
    simulator.hardware.heap_limit = Hardware::default_heap_limit;
    simulator.prints.reset();
    simulator.other_limits.clear();
    for (auto& [stub, kernel] : simulator.kernels) kernel.was_launched = false;
}

cudaError_t cudaDeviceSetLimit(cudaLimit limit, std::size_t value) {
    return run_call(__func__, Needs::context, [&](Call& call) {
        call.traced.bytes = value;
        if (limit == cudaLimitStackSize) return set_stack_size(call, value);
        if (limit == cudaLimitMallocHeapSize) return set_heap_size(call, value);
        if (limit == cudaLimitPrintfFifoSize) return set_printf_size(call, value);
        if (!default_of_other(limit)) return refuse_unknown(call);
        call.simulator.other_limits[limit] = value;
        return cudaSuccess;
    });
}

cudaError_t cudaDeviceGetLimit(std::size_t* value, cudaLimit limit) {
    return run_call(__func__, Needs::context, [&](Call& call) {
        Simulator& simulator = call.simulator;
        if (limit == cudaLimitStackSize) return call.give(value, simulator.hardware.stack_limit);
        if (limit == cudaLimitMallocHeapSize)
            return call.give(value, simulator.hardware.heap_limit);
        if (limit == cudaLimitPrintfFifoSize) return call.give(value, simulator.prints.size());
        const std::optional<std::size_t> usual = default_of_other(limit);
        if (!usual) return refuse_unknown(call);
        return call.give(value, simulator.other_limits.try_emplace(limit, *usual).first->second);
    });
}
