/// @file
/// What CUDA's error codes mean for the program that meets them.
#pragma once

#include <cuda_runtime_api.h>

namespace cudalab {

/// Whether an error is sticky: a kernel faulted, and CUDA is unusable until the process ends.
/// After any other error, only the call that returned it has failed.
constexpr bool is_sticky(cudaError_t code) noexcept {
    switch (code) {
        case cudaErrorIllegalAddress:
        case cudaErrorLaunchTimeout:
        case cudaErrorAssert:
        case cudaErrorHardwareStackError:
        case cudaErrorIllegalInstruction:
        case cudaErrorMisalignedAddress:
        case cudaErrorInvalidAddressSpace:
        case cudaErrorInvalidPc:
        case cudaErrorLaunchFailure:
        case cudaErrorECCUncorrectable: return true;
        default: return false;
    }
}

/// Whether an error means that the machine or the build is unfit, so that trying again is futile.
constexpr bool is_setup_error(cudaError_t code) noexcept {
    switch (code) {
        case cudaErrorNoDevice:
        case cudaErrorInsufficientDriver:
        case cudaErrorStubLibrary:
        case cudaErrorSystemDriverMismatch:
        case cudaErrorDevicesUnavailable:
        case cudaErrorNoKernelImageForDevice:
        case cudaErrorUnsupportedPtxVersion: return true;
        default: return false;
    }
}

/// One sentence on what usually causes an error, or null if it is not a common one.
/// @param code The error.
/// @param from_launch Whether a kernel launch gave it, which changes what some codes mean.
constexpr const char* likely_cause(cudaError_t code, bool from_launch = false) noexcept {
    // CUDA 13 reports an impossible launch as an invalid value; older toolkits have a code for it.
    if (from_launch && code == cudaErrorInvalidValue) code = cudaErrorInvalidConfiguration;
    switch (code) {
        case cudaErrorInvalidValue:
            return "a size is larger than its allocation, a copy's direction does not match its "
                   "pointers, or a pointer is null or already freed.";
        case cudaErrorInvalidConfiguration:
            return "the launch asks for more than 1024 threads in a block, for zero blocks or "
                   "threads, or for too much shared memory.";
        case cudaErrorMemoryAllocation:
            return "the GPU has less free memory than was asked for; look for a negative or "
                   "overflowed size, or a missing cudaFree.";
        case cudaErrorInvalidMemcpyDirection:
            return "the last argument of the copy is not one of the cudaMemcpyKind values.";
        case cudaErrorInvalidSymbol:
            return "the symbol was passed with & or in quotes; pass the variable itself.";
        case cudaErrorInvalidDevice: return "there is no GPU with that number; they count from 0.";
        case cudaErrorInvalidResourceHandle:
            return "a stream or event was never created, is already destroyed, or was never "
                   "recorded.";
        case cudaErrorNotReady: return "the work has not finished yet; synchronise first.";
        case cudaErrorLaunchOutOfResources:
            return "the kernel needs too many registers for a block this large; use fewer "
                   "threads per block.";
        case cudaErrorNoDevice:
            return "the machine has no NVIDIA GPU, or CUDA_VISIBLE_DEVICES hides it.";
        case cudaErrorInsufficientDriver:
        case cudaErrorStubLibrary:
            return "the NVIDIA driver is missing, or older than this CUDA Toolkit needs.";
        case cudaErrorSystemDriverMismatch:
            return "the NVIDIA driver was updated and the machine has not restarted since.";
        case cudaErrorDevicesUnavailable:
            return "another process holds the GPU, or this one reset it after a kernel fault.";
        case cudaErrorNoKernelImageForDevice:
            return "the program was compiled for a different GPU; rebuild it with -arch=native.";
        case cudaErrorUnsupportedPtxVersion:
            return "nvcc is newer than the driver; rebuild with -arch=native, or update the "
                   "driver.";
        case cudaErrorIllegalAddress:
            return "a kernel used a null, freed or host pointer, or an index far out of range.";
        case cudaErrorMisalignedAddress:
            return "a kernel cast a pointer to a wider type at an address that is not a multiple "
                   "of that type's size.";
        case cudaErrorAssert:
            return "an assert failed in a kernel; its own message, above, names the thread.";
        case cudaErrorLaunchFailure:
            return "a kernel called __trap(), or used shared memory out of range.";
        case cudaErrorLaunchTimeout:
            return "a kernel ran for seconds on a GPU that also drives a display; look for an "
                   "endless loop.";
        default: return nullptr;
    }
}

}  // namespace cudalab
