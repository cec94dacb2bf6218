/// @file
/// Lets a driver tell its tests which error an answer threw.
#pragma once

#include <cudalab/check.hpp>

namespace labkit {

/// The code of the cudalab::CudaError that `work` throws, or `cudaSuccess`.
template <typename Work>
cudaError_t error_thrown_by(Work work) {
    try {
        work();
    } catch (const cudalab::CudaError& error) {
        return error.code();
    }
    return cudaSuccess;
}

}  // namespace labkit
