// Choosing, describing, waiting for and resetting the device.
#include <fmt/format.h>

#include "simulator/limits.hpp"
#include "simulator/runtime/call.hpp"
#include "simulator/runtime/device_limits.hpp"

using namespace cudalab::sim;

namespace {

cudaDeviceProp describe_card() {
    cudaDeviceProp card{};
    std::ranges::copy(std::string_view("cudalab simulator"), card.name);
    card.major = 7;
    card.minor = 5;
    card.totalGlobalMem = card_memory(Simulator::instance().settings.memory_limit);
    card.totalConstMem = card::constant_bytes;
    card.sharedMemPerBlock = card::shared_bytes_per_block;
    card.sharedMemPerMultiprocessor = card.sharedMemPerBlockOptin =
        card::shared_bytes_per_multiprocessor;
    card.regsPerBlock = card.regsPerMultiprocessor = 1 << 16;
    card.warpSize = warp_size;
    card.maxThreadsPerBlock = card.maxThreadsPerMultiProcessor = card::threads_per_block;
    std::ranges::copy(card::block_extent, card.maxThreadsDim);
    std::ranges::copy(card::grid_extent, card.maxGridSize);
    card.multiProcessorCount = 4;
    card.maxBlocksPerMultiProcessor = card::blocks_per_multiprocessor;
    card.l2CacheSize = 4 << 20;
    card.memPitch = INT32_MAX;
    card.memoryBusWidth = 256;
    card.asyncEngineCount = 2;
    card.unifiedAddressing = card.managedMemory = card.concurrentManagedAccess = 1;
    card.canMapHostMemory = card.concurrentKernels = card.memoryPoolsSupported = 1;
    return card;
}

std::uint64_t attribute_of(const cudaDeviceProp& card, cudaDeviceAttr attribute) {
    switch (attribute) {
        case cudaDevAttrMaxThreadsPerBlock: return card.maxThreadsPerBlock;
        case cudaDevAttrMaxBlockDimX:
        case cudaDevAttrMaxBlockDimY:
        case cudaDevAttrMaxBlockDimZ:
            return card.maxThreadsDim[attribute - cudaDevAttrMaxBlockDimX];
        case cudaDevAttrMaxGridDimX:
        case cudaDevAttrMaxGridDimY:
        case cudaDevAttrMaxGridDimZ: return card.maxGridSize[attribute - cudaDevAttrMaxGridDimX];
        case cudaDevAttrMaxSharedMemoryPerBlock: return card.sharedMemPerBlock;
        case cudaDevAttrWarpSize: return card.warpSize;
        case cudaDevAttrMultiProcessorCount: return card.multiProcessorCount;
        case cudaDevAttrMaxThreadsPerMultiProcessor: return card.maxThreadsPerMultiProcessor;
        case cudaDevAttrComputeCapabilityMajor: return card.major;
        case cudaDevAttrComputeCapabilityMinor: return card.minor;
        case cudaDevAttrTotalConstantMemory: return card.totalConstMem;
        case cudaDevAttrMaxRegistersPerBlock: return card.regsPerBlock;
        case cudaDevAttrMaxRegistersPerMultiprocessor: return card.regsPerMultiprocessor;
        case cudaDevAttrMaxSharedMemoryPerMultiprocessor: return card.sharedMemPerMultiprocessor;
        case cudaDevAttrMaxSharedMemoryPerBlockOptin: return card.sharedMemPerBlockOptin;
        case cudaDevAttrReservedSharedMemoryPerBlock: return card.reservedSharedMemPerBlock;
        case cudaDevAttrMaxBlocksPerMultiprocessor: return card.maxBlocksPerMultiProcessor;
        case cudaDevAttrL2CacheSize: return card.l2CacheSize;
        case cudaDevAttrGlobalMemoryBusWidth: return card.memoryBusWidth;
        case cudaDevAttrAsyncEngineCount: return card.asyncEngineCount;
        case cudaDevAttrUnifiedAddressing: return card.unifiedAddressing;
        case cudaDevAttrManagedMemory: return card.managedMemory;
        case cudaDevAttrConcurrentManagedAccess: return card.concurrentManagedAccess;
        case cudaDevAttrCanMapHostMemory: return card.canMapHostMemory;
        case cudaDevAttrConcurrentKernels: return card.concurrentKernels;
        case cudaDevAttrMemoryPoolsSupported: return card.memoryPoolsSupported;
        case cudaDevAttrCooperativeLaunch: return card.cooperativeLaunch;
        case cudaDevAttrIntegrated: return card.integrated;
        case cudaDevAttrEccEnabled: return card.ECCEnabled;
        // In kHz. A step of the simulated clock is one nanosecond.
        case cudaDevAttrClockRate:
        case cudaDevAttrMemoryClockRate: return 1'000'000;
        case cudaDevAttrGpuOverlap: return 1;
        case cudaDevAttrMaxPitch: return card.memPitch;
        // The rest describe features that this card lacks, or modes that it is not in.
        default: return 0;
    }
}

cudaError_t on_device(const char* name, int device, const std::function<cudaError_t(Call&)>& body) {
    return run_call(name, Needs::driver, [&](Call& call) {
        if (device == 0) return body(call);
        return call.failure(cudaErrorInvalidDevice,
                            fmt::format("there is no device {}, only device 0", device));
    });
}

cudaError_t reset(Call& call) {
    Simulator& simulator = call.simulator;
    // On an H100, a process that resets after a fault does not get the device back.
    if (simulator.synchronise() != cudaSuccess)
        simulator.sticky_error = cudaErrorDevicesUnavailable;
    simulator.timeline.reset();
    reset_limits(simulator);
    auto& regions = simulator.hardware.memory.regions();
    for (auto next = regions.begin(); next != regions.end();) {
        Region& region = (next++)->second;
        if (region.residence == Region::Residence::registered) {
            simulator.unregister(region);
        } else if (!region.is_variable && !region.freed && !region.is_stream_ordered) {
            simulator.free(region, call.line);
        }
    }
    simulator.hardware.heap_used = 0;
    for (Program* program : simulator.programs) program->set_initial_values();
    return cudaSuccess;
}

}  // namespace

cudaError_t cudaGetDeviceCount(int* count) {
    return run_call(__func__, Needs::driver, [&](Call& call) { return call.give(count, 1); });
}

cudaError_t cudaGetDevice(int* device) {
    return run_call(__func__, Needs::driver, [&](Call& call) { return call.give(device, 0); });
}

cudaError_t cudaSetDevice(int device) {
    return on_device(__func__, device, [](Call&) { return cudaSuccess; });
}

cudaError_t cudaGetDeviceProperties(cudaDeviceProp* properties, int device) {
    return on_device("cudaGetDeviceProperties", device,
                     [&](Call& call) { return call.give(properties, describe_card()); });
}

cudaError_t cudaDeviceGetAttribute(int* value, cudaDeviceAttr attribute, int device) {
    return on_device(__func__, device, [&](Call& call) {
        if (attribute <= 0 || attribute >= cudaDevAttrMax)
            return call.failure(cudaErrorInvalidValue, "there is no such attribute");
        if (attribute == cudaDevAttrConcurrentManagedAccess)
            call.simulator.pages.allow_concurrent_access();
        return call.give(value, attribute_of(describe_card(), attribute));
    });
}

cudaError_t cudaDeviceSynchronize() {
    return run_call(__func__, Needs::context,
                    [](Call& call) { return call.simulator.synchronise(); });
}

// These flags choose how the host waits, which changes only speed.
cudaError_t cudaSetDeviceFlags(unsigned flags) {
    return on_device(__func__, 0, [&](Call& call) {
        const bool is_valid =
            flags <= cudaDeviceMask && std::popcount(flags & cudaDeviceScheduleMask) <= 1;
        return is_valid ? cudaSuccess : call.bad_flags(flags);
    });
}

// No profiler is attached, so these do nothing, as they would on a GPU.
extern "C" cudaError_t cudaProfilerStart() {
    return cudaSuccess;
}
extern "C" cudaError_t cudaProfilerStop() {
    return cudaSuccess;
}

cudaError_t cudaRuntimeGetVersion(int* version) {
    return on_device(__func__, 0, [&](Call& call) { return call.give(version, CUDART_VERSION); });
}

cudaError_t cudaDriverGetVersion(int* version) {
    return on_device(__func__, 0, [&](Call& call) { return call.give(version, CUDART_VERSION); });
}

cudaError_t cudaDeviceReset() {
    return run_call(__func__, Needs::driver, reset);
}
