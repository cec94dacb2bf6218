// What the runtime says about kernels: their attributes, and how many blocks fit at once.
#include <fmt/format.h>

#include "simulator/runtime/api/call.hpp"

using namespace cudalab::sim;

namespace {

/// Registers are assigned after PTX, so the simulator cannot know. This many never limits a block.
constexpr int nominal_registers = 32;

cudaError_t on_kernel(const char* name, const void* stub,
                      const std::function<cudaError_t(Call&, Kernel&)>& body) {
    return run_call(name, Needs::context, [&](Call& call) {
        return call.with_kernel(stub, [&](Kernel& kernel) { return body(call, kernel); });
    });
}

cudaError_t occupancy(const char* name, int* blocks, const void* stub, int threads,
                      std::size_t dynamic_shared, unsigned flags) {
    return on_kernel(name, stub, [&](Call& call, Kernel& kernel) {
        if (flags > cudaOccupancyDisableCachingOverride) return call.bad_flags(flags);
        if (threads <= 0)
            return call.failure(cudaErrorInvalidValue, "a block needs at least one thread");
        const std::uint64_t padded_threads =
            (std::uint64_t{warp_size} - 1 + threads) / warp_size * warp_size;
        const std::uint64_t shared =
            std::max<std::uint64_t>(kernel.static_shared_bytes() + dynamic_shared, 1);
        if (shared > kernel.shared_limit) return call.give(blocks, 0);
        const Card& card = call.device().card;
        return call.give(blocks,
                         std::min<std::uint64_t>({card.blocks_per_multiprocessor,
                                                  card.threads_per_multiprocessor / padded_threads,
                                                  card.shared_bytes_per_multiprocessor / shared}));
    });
}

cudaError_t prefer(const Call& call, cudaFuncCache preference) {
    if (static_cast<unsigned>(preference) <= cudaFuncCachePreferEqual) return cudaSuccess;
    return call.failure(cudaErrorInvalidValue, "its preference is not a cudaFuncCache");
}

}  // namespace

cudaError_t cudaFuncGetAttributes(cudaFuncAttributes* attributes, const void* stub) {
    return on_kernel(__func__, stub, [&](Call& call, Kernel& kernel) {
        cudaFuncAttributes found{};
        found.sharedSizeBytes = kernel.static_shared_bytes();
        found.maxThreadsPerBlock = static_cast<int>(kernel.most_threads);
        found.maxDynamicSharedSizeBytes = static_cast<int>(
            kernel.shared_limit - std::min(kernel.shared_limit, kernel.static_shared_bytes()));
        found.numRegs = nominal_registers;
        found.ptxVersion = found.binaryVersion = call.device().card.architecture;
        found.preferredShmemCarveout = cudaSharedmemCarveoutDefault;
        return call.give(attributes, found);
    });
}

cudaError_t cudaFuncSetAttribute(const void* stub, cudaFuncAttribute attribute, int value) {
    return on_kernel(__func__, stub, [&](Call& call, Kernel& kernel) {
        if (attribute < cudaFuncAttributeMaxDynamicSharedMemorySize ||
            attribute >= cudaFuncAttributeMax)
            return call.failure(cudaErrorInvalidValue, "there is no such attribute");
        if (attribute == cudaFuncAttributePreferredSharedMemoryCarveout &&
            (value < cudaSharedmemCarveoutDefault || value > cudaSharedmemCarveoutMaxShared))
            return call.failure(cudaErrorInvalidValue, "the carveout is a percentage, or -1");
        if (attribute != cudaFuncAttributeMaxDynamicSharedMemorySize) return cudaSuccess;
        if (value < 0 || kernel.static_shared_bytes() + value >
                             call.device().card.opt_in_shared_bytes_per_block) {
            return call.failure(
                cudaErrorInvalidValue,
                fmt::format("a block of the simulated card has at most {} KiB of shared memory",
                            call.device().card.opt_in_shared_bytes_per_block >> 10));
        }
        kernel.shared_limit = kernel.static_shared_bytes() + value;
        return cudaSuccess;
    });
}

// How the caches are split changes only speed.
cudaError_t cudaFuncSetCacheConfig(const void* stub, cudaFuncCache preference) {
    return on_kernel(__func__, stub, [&](Call& call, Kernel&) { return prefer(call, preference); });
}

cudaError_t cudaDeviceSetCacheConfig(cudaFuncCache preference) {
    return run_call(__func__, Needs::driver, [&](Call& call) { return prefer(call, preference); });
}

cudaError_t cudaOccupancyMaxActiveBlocksPerMultiprocessor(int* blocks, const void* stub,
                                                          int threads, std::size_t dynamic_shared) {
    return occupancy(__func__, blocks, stub, threads, dynamic_shared, cudaOccupancyDefault);
}

cudaError_t cudaOccupancyMaxActiveBlocksPerMultiprocessorWithFlags(int* blocks, const void* stub,
                                                                   int threads,
                                                                   std::size_t dynamic_shared,
                                                                   unsigned flags) {
    return occupancy(__func__, blocks, stub, threads, dynamic_shared, flags);
}
