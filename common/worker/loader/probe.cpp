#include <dlfcn.h>

#include <cudalab/check/causes.hpp>

#include "worker/loader/runtime.hpp"

namespace cudalab::worker {

Gpu probe_gpu(const std::string& runtime_library) {
    constexpr const char* driver_library = "libcuda.so.1";
    if (dlopen(driver_library, RTLD_NOW) == nullptr)
        return {.problem = "this machine has no NVIDIA driver"};
    try {
        const Runtime runtime(runtime_library);
        // Freeing nothing makes the runtime start up, which is where a bad set-up shows.
        if (const cudaError_t error = LOADED_CUDA(runtime, cudaFree)(nullptr);
            error != cudaSuccess) {
            std::string cause = is_setup_error(error)
                                    ? likely_cause(error)
                                    : LOADED_CUDA(runtime, cudaGetErrorString)(error);
            if (cause.ends_with('.')) cause.pop_back();
            return {.problem = cause + " (" + LOADED_CUDA(runtime, cudaGetErrorName)(error) + ")"};
        }
        int major = 0;
        int minor = 0;
        LOADED_CUDA(runtime, cudaDeviceGetAttribute)(&major, cudaDevAttrComputeCapabilityMajor, 0);
        LOADED_CUDA(runtime, cudaDeviceGetAttribute)(&minor, cudaDevAttrComputeCapabilityMinor, 0);
        // The driver is asked for the name, because cudaDeviceProp differs between toolkits.
        std::array<char, 256> name{};
        Runtime(driver_library)
            .find<int(char*, int, int)>("cuDeviceGetName")(name.data(), name.size(), 0);
        return {name.data(), major * 10 + minor, ""};
    } catch (const std::runtime_error& error) {
        return {.problem = std::string("the CUDA runtime could not be loaded: ") + error.what()};
    }
}

}  // namespace cudalab::worker
